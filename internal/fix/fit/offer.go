package fit

import (
	"bytes"
	"slices"
	"sync"

	"github.com/fscan-dev/fscan/internal/code/resolve"
	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/code/syntax"
	"github.com/fscan-dev/fscan/internal/code/values"
	"github.com/fscan-dev/fscan/internal/lists"
)

// offer is what one file of an installed package gives to those who import it.
type offer struct {
	name     string
	resolver *resolve.Resolver
	// read has the file and all that it loads, since a package may pass on another's exports.
	read func() code
}

func (in *install) offersAt(p *resolve.Package, subpath string, how style) []*offer {
	return lists.Map(in.resolver.LoadExactly(p.Dir, subpath, how.conditions()), func(name string) *offer {
		if in.offers[name] == nil {
			in.offers[name] = &offer{name, in.resolver, sync.OnceValue(func() code {
				return loadedCode(in.ctx, in.fsys, []string{name}, func(string) bool { return true })
			})}
		}
		return in.offers[name]
	})
}

func (o *offer) module() *syntax.Module { return o.read().Module(o.read().tree.Named(o.name)) }

// outcome is what taking a route comes to.
type outcome struct {
	works  values.Truth
	values []values.Value
	// fault completes "which" where it does not work.
	fault string
	// isEarlier is set if a step before the last decided it.
	isEarlier bool
}

func found(all []values.Value) outcome { return outcome{works: values.Yes, values: all} }

func failed(fault string) outcome { return outcome{works: values.No, fault: fault} }

// take follows a route from the import.
func (o *offer) take(r route, how style) outcome {
	now, taken := o.enter(r, how)
	for _, step := range r[taken:] {
		switch {
		case now.works == values.No:
			now.isEarlier = true
			return now
		case isCall(step):
			now = o.call(now.values, step == newStep)
		case step == syntax.HasInstance:
			now = o.testsInstances(now.values)
		default:
			now = o.member(now.values, step)
		}
	}
	return now
}

// enter gives what an import starts with, and counts the steps that this has taken.
func (o *offer) enter(r route, how style) (start outcome, taken int) {
	exports := o.exports(how)
	switch {
	case len(r) == 0 || isCall(r[0]) || r[0] == syntax.HasInstance || how == required:
	case r[0] == "default":
		return o.defaultOf(exports, how), 1
	case how == native && !o.isModule() && o.module().Problem == "" && !o.lexerSees(o.module().File, r[0], map[*source.File]bool{}):
		if inExports := o.member(exports, r[0]); inExports.works == values.No {
			return inExports, 1
		}
		return failed("Node.js cannot see in what is now CommonJS"), 1
	}
	return found(exports), 0
}

func (o *offer) exports(how style) []values.Value {
	module := o.module()
	if module.Problem != "" {
		return []values.Value{{Kind: values.Unknown, Node: module.Top}}
	}
	exports := o.read().Of(module.Exports)
	if how.isRequire() && o.isModule() {
		if chosen := o.member(exports, "module.exports"); chosen.works == values.Yes {
			return chosen.values
		}
	}
	return exports
}

func (o *offer) defaultOf(exports []values.Value, how style) outcome {
	named := o.member(exports, "default")
	switch {
	case how == compiledAsNative, how == native && !o.isModule():
		return found(exports)
	case o.isModule() && how == compiled && named.works == values.No:
		// Node marks a required module as __esModule only if it has a default.
		return found(exports)
	case o.isModule():
		return named
	}
	switch marked := o.isMarked(exports); {
	case marked == values.No:
		return found(exports)
	case marked == values.Yes && (how == compiled || named.works == values.No && !slices.ContainsFunc(exports, isFunction)):
		return named
	}
	return found(slices.Concat(exports, named.values))
}

// isMarked says whether exports have __esModule, by which compilers know an ES module of their own making.
func (o *offer) isMarked(exports []values.Value) values.Truth {
	byEsbuild := func(v values.Value) bool {
		return v.Is(syntax.Object) && bytes.Contains(v.Node.Module.File.Text, []byte("module.exports = __toCommonJS("))
	}
	if slices.ContainsFunc(exports, byEsbuild) {
		return values.Yes
	}
	return o.member(exports, "__esModule").works
}
