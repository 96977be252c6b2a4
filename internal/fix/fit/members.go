package fit

import (
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/code/syntax"
	"github.com/fscan-dev/fscan/internal/code/values"
)

var (
	ofEveryObject   = []string{"constructor", "hasOwnProperty", "toString", "valueOf", "__proto__"}
	ofEveryFunction = []string{"call", "apply", "bind", "name", "length", "prototype"}
	// ofEmitters are the members of EventEmitter and of its instances. So many classes extend it that it is worth knowing.
	ofEmitters = strings.Fields(`on once off emit addListener removeListener removeAllListeners prependListener prependOnceListener
		listeners rawListeners listenerCount eventNames setMaxListeners getMaxListeners defaultMaxListeners getEventListeners
		addAbortListener captureRejections captureRejectionSymbol errorMonitor usingDomains init domain
		EventEmitter EventEmitterAsyncResource _events _eventsCount _maxListeners`)
	ofStreams = strings.Fields(`pipe unpipe read write end push unshift pause resume destroy cork uncork setEncoding
		readable writable destroyed`)
)

func isFunction(v values.Value) bool { return v.Is(syntax.Function) }

// member says whether one of objects has a name.
func (o *offer) member(objects []values.Value, name string) outcome {
	c := o.read()
	var sure, possible []values.Value
	isOpen := len(objects) == 0
	for _, object := range objects {
		switch {
		case object.IsUndefined(), isEmitterWithout(object, "", name):
			continue
		case object.Kind != values.Own:
			possible = append(possible, object)
			continue
		case slices.Contains(ofEveryObject, name), isFunction(object) && slices.Contains(ofEveryFunction, name):
			return found([]values.Value{{Kind: values.Foreign, Package: values.Globals, Text: builtIn, Node: object.Node}})
		}
		for _, v := range c.Property(object, name) {
			switch {
			case v.Type == syntax.Absent, isEmitterWithout(v, "."+name, name):
			case v.IsUndefined(), isGuess(v):
				isOpen = true
			case !v.IsOpen() || (v.Kind != values.Changed && object.Node.Module.Keys[name]):
				sure = append(sure, v)
			default:
				possible = append(possible, v)
			}
		}
		isOpen = isOpen || (len(sure) == 0 && o.mayGain(object.Node, name))
	}
	switch {
	case len(sure) > 0:
		return found(slices.Concat(sure, possible))
	case c.Exhausted(), slices.ContainsFunc(possible, isUnread), (isOpen || len(possible) > 0) && o.maySpell(name):
		return outcome{works: values.Maybe, values: possible}
	case o.isExports(objects):
		return failed("it no longer exports")
	}
	return failed("is no longer there")
}

// builtIn is the Text of a member that the language gives.
const builtIn = ".builtIn"

// isEmitterWithout reports whether v, less the end of its path, is EventEmitter or an instance, and name is none of its members.
func isEmitterWithout(v values.Value, end, name string) bool {
	from, hasEnd := strings.CutSuffix(v.Text, end)
	isEmitter := hasEnd && v.Package == "node:events" && slices.Contains([]string{"", "()", ".EventEmitter", ".EventEmitter()"}, from)
	return isEmitter && !slices.Contains(slices.Concat(ofEmitters, ofEveryObject, ofEveryFunction), name)
}

// isUnread reports whether a value has members that no text of the package names: it is a primitive, Node's own, or an addon.
func isUnread(v values.Value) bool {
	if v.Kind == values.Foreign {
		// Minified helpers pass exports through the methods of Object.
		return v.Package != values.Globals || !strings.HasPrefix(v.Text, ".Object.")
	}
	return v.Type != syntax.Any || v.Node.Op == syntax.Import
}

// isGuess reports whether a value stands for what unseen code, or a write under a computed name, may have put there.
func isGuess(v values.Value) bool {
	isComputed := v.Kind == values.Unknown && (v.Node.Op == syntax.Store || v.Node.Op == syntax.Entry)
	return isComputed || (v.Kind == values.Changed && v.Text == "")
}

// mayGain reports whether an object may be given a name in a way that the engine does not tie to it.
func (o *offer) mayGain(object *syntax.Node, name string) bool {
	c := o.read()
	if object == object.Module.Namespace {
		return false
	}
	onUnknown := func(store *syntax.Node) bool { return c.IsUnknown(store.In[0]) }
	return slices.ContainsFunc(object.Module.Stores[name], onUnknown) || (object.Op == syntax.Function && c.IsLost(object))
}

// maySpell reports whether any code that the file loads has name as a key, a string or a word in a list. If none has, no loop can copy it.
func (o *offer) maySpell(name string) bool {
	c := o.read()
	// util.inherits and its kin bring these names from Node itself.
	if o.module().File.LoadsByName || slices.Contains(ofEmitters, name) || slices.Contains(ofStreams, name) {
		return true
	}
	files := c.tree.Mentioning(name)
	for _, file := range c.tree.Files {
		for _, imported := range file.Imports {
			if data := imported.Target.File; data != nil && data.IsJSON() {
				files = append(files, data)
			}
		}
	}
	isName := func(literal *syntax.Node) bool { return literal.Text == name }
	splitsIt := func(split *syntax.Node) bool {
		return slices.ContainsFunc(c.Of(split.In[0]), func(list values.Value) bool {
			return list.Type == syntax.String && strings.Contains(list.Text, name)
		})
	}
	return slices.ContainsFunc(files, func(file *source.File) bool {
		module := c.Module(file)
		return module.Problem != "" || module.Keys[name] || slices.ContainsFunc(module.Strings, isName) ||
			slices.ContainsFunc(module.Members["split"], splitsIt)
	})
}

func (o *offer) isExports(objects []values.Value) bool {
	return slices.Equal(objects, o.exports(native))
}

// call says whether one of callees can be called, and what it gives.
func (o *offer) call(callees []values.Value, withNew bool) outcome {
	result := failed("is no longer a function")
	isOpen := len(callees) == 0 || o.read().Exhausted()
	var given []values.Value
	works := false
	for _, callee := range callees {
		switch {
		case callee.Text == builtIn:
			return found(nil)
		case callee.MayBeObject():
			isOpen = true
			given = append(given, callee)
		case !isFunction(callee):
		case callee.Node.Is(syntax.Throws):
			result = failed("now only throws an error")
		case callee.Node.Is(syntax.NeedsNew) && !withNew:
			result = failed("is now a class, and needs 'new'")
		case callee.Node.Is(syntax.RefusesNew) && withNew:
			result = failed("is no longer a constructor")
		default:
			works = true
			given = append(given, o.resultOf(callee.Node, withNew)...)
		}
	}
	switch {
	case works:
		return found(given)
	case isOpen:
		return outcome{works: values.Maybe, values: given}
	}
	return result
}

// testsInstances says whether one of classes can stand on the right of instanceof.
func (o *offer) testsInstances(classes []values.Value) outcome {
	switch {
	case slices.ContainsFunc(classes, isFunction):
		return found(nil)
	case o.call(classes, true).works != values.No, len(o.read().tree.Mentioning("hasInstance")) > 0:
		return outcome{works: values.Maybe}
	}
	return failed("is no longer a class")
}

func (o *offer) resultOf(function *syntax.Node, withNew bool) []values.Value {
	if withNew && !function.Is(syntax.Constructs) {
		return []values.Value{{Kind: values.Unknown, Node: function}}
	}
	return o.read().Of(function.In[0])
}
