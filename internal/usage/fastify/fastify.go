// Package fastify says what Fastify and its own packages do with a project's code. They load
// and call it, so no rule could stand in for them. It plugs into package values as a Framework.
package fastify

import (
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/code/syntax"
	"github.com/fscan-dev/fscan/internal/code/values"
)

// name is what evidence calls the framework.
const name = "Fastify"

// RouteHook is the hook that may change the options of any route.
const RouteHook = "onRoute"

// Framework implements values.Framework.
type Framework struct {
	// SchemaBuilders names the packages, such as TypeBox and Zod, whose functions build schemas.
	SchemaBuilders map[string]bool
}

var decorators = []string{"decorate", "decorateRequest", "decorateReply"}

// Expand implements values.Framework.
func (Framework) Expand(b *syntax.Builder, receiver *syntax.Node, method string, argument func(int) *syntax.Node) bool {
	switch {
	case method == "register":
		b.Node(syntax.Register, name, argument(0), settled(b, argument(1)), receiver)
	case slices.Contains(decorators, method):
		b.Store(receiver, argument(0), argument(1)).Flags |= syntax.Kept
	default:
		return false
	}
	return true
}

// settled makes the value of options that may be given as a function that returns them.
func settled(b *syntax.Builder, options *syntax.Node) *syntax.Node {
	return b.Node(syntax.Settle, "", options, b.Node(syntax.Call, "", options, b.Opaque(syntax.Any, "the server")))
}

// Result implements values.Framework.
func (f Framework) Result(s *values.Solver, call *syntax.Node, callee values.Value, see func(values.Value)) bool {
	switch {
	case callee.Kind == values.Instance && isChained(callee.Text):
		see(values.Value{Kind: values.Instance, Node: callee.Node})
	case wrapsPlugin(callee) && len(call.In) > 1:
		s.Watch(call.In[1], see)
	case f.buildsSchema(callee):
		see(schemaFrom(call, callee))
	default:
		return false
	}
	return true
}

// isChained reports whether a method of a Fastify instance returns the instance.
func isChained(method string) bool {
	return slices.Contains(routeMethods, method) || strings.HasPrefix(method, "set") || strings.HasPrefix(method, "decorate") ||
		slices.Contains([]string{"register", "route", "withTypeProvider", "addHook", "addSchema", "after", "use"}, method)
}

func wrapsPlugin(callee values.Value) bool {
	return callee.Package == "fastify-plugin" && (callee.Text == "" || callee.Text == ".fastifyPlugin")
}

// Property implements values.Framework.
func (Framework) Property(s *values.Solver, object values.Value, key string, at *syntax.Node, see func(values.Value)) bool {
	switch {
	case key == "autoConfig" && !object.IsResult():
		autoConfigOf(s, object, see)
	case object.IsObject && at.Op != syntax.Member && !strings.Contains(key, values.Gap):
		schemaKeyword(s, object, key, see)
	default:
		return false
	}
	return true
}

// readingMethods are those of servers, besides routeMethods, that leave their arguments as they are.
// They are known by name, since their receiver is often a parameter.
var readingMethods = []string{
	"route", "listen", "send", "json", "addSchema", "addHook", "addContentTypeParser", "enableCors", "useStaticAssets",
}

// Treats implements values.Framework.
func (f Framework) Treats(call *syntax.Node, callee values.Value, i int) values.Treatment {
	method := ""
	if call.In[0].Op == syntax.Member {
		method = call.In[0].Text
	}
	mayBeOfServer := callee.Kind != values.Foreign || callee.IsResult()
	switch {
	case call.Is(syntax.Expanded) && i < 2 && (method == "register" || slices.Contains(decorators, method)):
		return values.SpelledOut
	case wrapsPlugin(callee) && i == 0:
		return values.Returns
	case f.SchemaBuilders[callee.Package]:
		return values.OnlyReads
	case mayBeOfServer && (slices.Contains(routeMethods, method) || slices.Contains(readingMethods, method)):
		return values.OnlyReads
	}
	return values.MayChange
}

// Link implements values.Framework.
func (Framework) Link(s *values.Solver) {
	linked := map[*source.File]bool{}
	for _, file := range startedByCLI(s.Program) {
		if !linked[file] {
			linked[file] = true
			linkCLI(s.Program, file)
		}
	}
	linkAutoloads(s)
}

// Place returns the node to show for n. One that Link made has no line of its own.
func Place(s *values.Solver, n *syntax.Node) *syntax.Node {
	if n.Module.Namespace != nil || n.Module.Problem != "" {
		return n
	}
	module := s.Module(n.Module.File)
	if n.Op != syntax.Register && module.Exported("options") != module.Top {
		return module.Exported("options")
	}
	return module.Exported("default")
}
