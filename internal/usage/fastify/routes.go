package fastify

import (
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/syntax"
	"github.com/fscan-dev/fscan/internal/code/values"
)

var routeMethods = []string{
	"get", "post", "put", "patch", "delete", "head", "options", "all", "trace",
	"search", "query", "propfind", "proppatch", "mkcol", "mkcalendar", "copy", "move", "lock", "unlock", "report",
}

// routeDeclarers are all the methods that declare a route.
var routeDeclarers = append([]string{"route"}, routeMethods...)

// Route is a call that may declare one. Options is nil if they are among spread arguments.
type Route struct{ Call, Options, Path *syntax.Node }

// RouteFinder finds the declarations of routes.
type RouteFinder struct {
	Solver *values.Solver
	// MayComeFrom reports whether n may be a server, or an object of one of the packages.
	MayComeFrom func(n *syntax.Node, packages []string) bool
	// KeyIsNamed is set if some file spells an option that is looked for.
	KeyIsNamed bool
}

// In returns those of one module.
func (f RouteFinder) In(module *syntax.Module) []Route {
	var routes []Route
	for _, method := range slices.Concat(routeDeclarers, []string{syntax.AnyKey}) {
		for _, member := range module.Members[method] {
			for _, edge := range member.Users {
				if edge.Index == 0 && edge.User.Op == syntax.Call && len(edge.User.In) > 1 {
					routes = append(routes, f.route(edge.User)...)
				}
			}
		}
	}
	return routes
}

// route returns the route that a call may declare. HTTP clients, maps and other
// routers have methods of the same names, so an unknown receiver is told by the arguments.
func (f RouteFinder) route(call *syntax.Node) []Route {
	member, arguments := call.In[0], call.In[1:]
	some := func(n *syntax.Node, is func(values.Value) bool) bool { return slices.ContainsFunc(f.Solver.Of(n), is) }
	isServer := some(member.In[0], isInstance)
	if !isServer && !f.MayComeFrom(member.In[0], []string{"@nestjs/core"}) {
		return nil
	}
	hasHandler := func(v values.Value) bool {
		return v.Is(syntax.Object) && slices.ContainsFunc(f.Solver.Property(v, "handler"), func(h values.Value) bool {
			return h.Kind == values.Own || (h.IsOpen() && (isServer || h.Kind != values.Changed))
		})
	}
	path := arguments[0]
	var options *syntax.Node
	isRoute := isServer
	switch {
	case member.Text == "route":
		options = arguments[0]
		path = syntax.At(call).Detached("url", options)
		isRoute = isServer || some(options, hasHandler) || (some(options, values.Value.MayBeObject) && f.Solver.IsUnknown(member.In[0]))
	case call.Is(syntax.Rest) && call.Index < 2:
		// The options are among the spread arguments.
	case call.Is(syntax.Rest):
		options = arguments[1]
		isRoute = isServer || some(path, isPath)
	case len(arguments) == 2:
		// What cannot be worked out here is nearly always a handler.
		mayBeOptions := func(v values.Value) bool { return v.IsResult() || (v.MayBeObject() && f.KeyIsNamed) }
		options = arguments[1]
		hasOptions := some(options, hasHandler) || (isServer && some(options, mayBeOptions))
		isRoute = isServer || (some(path, isPath) && (hasOptions || some(options, isFunction)))
		if !hasOptions {
			options = syntax.At(call).Literal(syntax.Undefined, "undefined")
		}
	case len(arguments) == 3:
		mayBePath := func(v values.Value) bool { return isPath(v) || (v.Kind != values.Constant && v.Kind != values.Own) }
		hasPath := some(path, isPath) && some(arguments[2], values.Value.MayBeObject)
		options = arguments[1]
		isRoute = isServer || hasPath || (some(path, mayBePath) && some(arguments[2], isFunction))
	default:
		return nil
	}
	if !isRoute {
		return nil
	}
	return []Route{{Call: call, Options: options, Path: path}}
}

func isFunction(v values.Value) bool { return v.Is(syntax.Function) }

func isPath(v values.Value) bool {
	return v.Type == syntax.String && (strings.HasPrefix(v.Text, "/") || v.Text == "*")
}

func isInstance(v values.Value) bool {
	return (v.Kind == values.Instance && v.Text == "") || (v.IsResult() && isServerPath(v))
}

// isServerPath reports whether a foreign value is Fastify's instance, and not something that it is decorated with.
func isServerPath(v values.Value) bool {
	if v.Package == "fastify" {
		return strings.HasSuffix(v.Text, ")") || strings.HasSuffix(v.Text, "…")
	}
	return strings.HasPrefix(v.Package, "@nestjs/") && strings.HasSuffix(v.Text, ".getInstance()")
}

// IsUnrelated reports whether a package has nothing to do with routes.
func IsUnrelated(pkg string) bool {
	return !strings.Contains(pkg, "fastify") && !strings.HasPrefix(pkg, "@nestjs/")
}

// Prefixes returns the prefixes under which a registration, or a call of an instance's
// method, takes effect: its own, and those of the plugins that enclose it.
func Prefixes(s *values.Solver, n *syntax.Node) []values.Value {
	var prefixes []values.Value
	nested := []*syntax.Node{n}
	for i := 0; i < len(nested); i++ {
		var receivers []values.Value
		switch n := nested[i]; {
		case n.Op == syntax.Register:
			options := s.Of(n.In[1])
			if len(options) == 0 {
				options = []values.Value{{Kind: values.Unknown, Text: "code that nothing was seen to call", Node: n}}
			}
			for _, v := range options {
				prefixes = append(prefixes, s.Property(v, "prefix")...)
			}
			if len(n.In) > 3 {
				prefixes = append(prefixes, s.Of(n.In[3])...)
			}
			receivers = s.Of(n.In[2])
		case n.Op == syntax.Call && n.In[0].Op == syntax.Member:
			receivers = s.Of(n.In[0].In[0])
		}
		isLost := len(receivers) == 0
		for _, receiver := range receivers {
			if receiver.Kind == values.Instance && !slices.Contains(nested, receiver.Node) {
				nested = append(nested, receiver.Node)
			}
			isRoot := receiver.Package == "fastify" || strings.HasPrefix(receiver.Package, "@nestjs/")
			isLost = isLost || (receiver.Kind != values.Instance && receiver.IsOpen() && !isRoot)
		}
		if isLost {
			prefixes = append(prefixes, values.Value{Kind: values.Unknown, Text: "an enclosing plugin that is not known", Node: nested[i]})
		}
	}
	return prefixes
}
