package match

import (
	"bytes"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/code/syntax"
	"github.com/fscan-dev/fscan/internal/code/values"
	"github.com/fscan-dev/fscan/internal/usage/rules"
)

// routes finds the declarations of Fastify routes. Each site has the options as
// argument 0, and the path as argument 1.
func (m *Matcher) routes(tests []*rules.Test, outcome *Outcome) []site {
	keys, needsOptions := keysOf(tests)
	methods := append([]string{"route"}, values.RouteMethods()...)
	files := slices.DeleteFunc(slices.Clone(m.Program.Tree.Files), func(file *source.File) bool {
		return !m.Scope.Has(file) || !m.mayHaveRoute(file, methods, keys, needsOptions)
	})
	isNamed := !needsOptions || slices.ContainsFunc(keys, func(key string) bool { return len(m.Program.Tree.Containing(key)) > 0 })
	var sites []site
	for _, module := range m.parse(files, outcome) {
		for _, method := range append(methods, syntax.AnyKey) {
			for _, member := range module.Members[method] {
				for _, edge := range member.Users {
					if edge.Index == 0 && edge.User.Op == syntax.Call && len(edge.User.In) > 1 {
						sites = append(sites, m.route(edge.User, isNamed)...)
					}
				}
			}
		}
	}
	if needsOptions {
		sites = append(sites, m.strayRouteOptions(tests, keys, outcome)...)
	}
	return sites
}

func (m *Matcher) mayHaveRoute(file *source.File, methods, keys []string, needsOptions bool) bool {
	calls, ok := m.Memory.routeCalls[file]
	if !ok {
		if calls = routeCallsIn(file.Text, methods); m.Memory.routeCalls == nil {
			m.Memory.routeCalls = map[*source.File]routeCalls{}
		}
		m.Memory.routeCalls[file] = calls
	}
	hasKey := func(key string) bool { return bytes.Contains(file.Text, []byte(key)) }
	switch {
	case file.Problem != "" || calls == otherCalls:
		return true
	case needsOptions:
		return calls == plainOptions && slices.ContainsFunc(keys, hasKey)
	}
	return calls != noCalls
}

// strayRouteOptions is a safety net. Decorators, autoload and other helpers declare routes from
// objects, so a literal that would pass the tests is a doubt, unless it plainly goes elsewhere.
func (m *Matcher) strayRouteOptions(tests []*rules.Test, keys []string, outcome *Outcome) []site {
	var files []*source.File
	for _, test := range tests {
		for _, option := range test.Option {
			steps := namedSteps(option)
			if len(steps) == 0 {
				continue
			}
			files = append(files, slices.DeleteFunc(m.Program.Tree.Mentioning(steps[0]), func(file *source.File) bool {
				return file.Test || slices.ContainsFunc(steps, func(step string) bool { return !bytes.Contains(file.Text, []byte(step)) })
			})...)
		}
	}
	isUnrelated := func(name string) bool {
		return !strings.Contains(name, "fastify") && !strings.HasPrefix(name, "@nestjs/")
	}
	var sites []site
	for _, module := range m.parse(files, outcome) {
		for _, entry := range module.Entries {
			if object := entry.Users[0].User; slices.Contains(keys, entry.Text) {
				sites = append(sites, site{
					node: entry, what: "may set the options of a route", arguments: []*syntax.Node{object}, farFetched: true,
					unsure:     "An object that meets the trigger is handed to code that is not followed.",
					isRuledOut: func() bool { return !m.Solver.MayReach(object, isUnrelated) },
				})
			}
		}
	}
	return sites
}

// keysOf returns the first key of each option that tests look at. NeedsOptions is set if a route that has none of them cannot pass.
func keysOf(tests []*rules.Test) (keys []string, needsOptions bool) {
	needsOptions = len(tests) > 0
	for _, test := range tests {
		if test.Argument != nil || passesWhenMissing(test) {
			needsOptions = false
		}
		for _, option := range test.Option {
			first, _, _ := strings.Cut(option, ".")
			keys, needsOptions = append(keys, first), needsOptions && first != "*"
		}
		if test.Option == nil {
			more, needed := keysOf(slices.Concat(test.All, test.Any))
			keys, needsOptions = append(keys, more...), needsOptions && needed
		}
	}
	return keys, needsOptions
}

func passesWhenMissing(test *rules.Test) bool {
	missing := values.Value{Type: syntax.Absent}
	allPass := !slices.ContainsFunc(test.All, func(t *rules.Test) bool { return !passesWhenMissing(t) })
	onePasses := test.Any == nil || slices.ContainsFunc(test.Any, passesWhenMissing)
	return compare(test, missing) != values.No && allPass && onePasses
}

// route returns the site of a call, if it may declare a route. HTTP clients, maps and other
// routers have methods of the same names, so an unknown receiver is judged by the arguments.
func (m *Matcher) route(call *syntax.Node, keyIsNamed bool) []site {
	member, arguments := call.In[0], call.In[1:]
	some := func(n *syntax.Node, is func(values.Value) bool) bool { return slices.ContainsFunc(m.Solver.Of(n), is) }
	isServer := some(member.In[0], isInstance)
	if !isServer && m.receiver(member.In[0], []string{"@nestjs/core"}) == values.No {
		return nil
	}
	hasHandler := func(v values.Value) bool {
		return v.Is(syntax.Object) && slices.ContainsFunc(m.Solver.Property(v, "handler"), func(h values.Value) bool {
			return h.Kind == values.Own || h.IsOpen() && (isServer || h.Kind != values.Changed)
		})
	}
	path := arguments[0]
	var options *syntax.Node
	isRoute := isServer
	switch {
	case member.Text == "route":
		options, path = path, syntax.At(call).Detached("url", path)
		isRoute = isServer || some(options, hasHandler) || some(options, values.Value.MayBeObject) && m.isUnknown(member.In[0])
	case call.Is(syntax.Rest) && call.Index < 2:
		// The options are among the spread arguments.
	case call.Is(syntax.Rest):
		options, isRoute = arguments[1], isServer || some(path, isPath)
	case len(arguments) == 2:
		// What cannot be worked out here is nearly always a handler.
		mayBeOptions := func(v values.Value) bool { return v.IsResult() || v.MayBeObject() && keyIsNamed }
		options = arguments[1]
		hasOptions := some(options, hasHandler) || isServer && some(options, mayBeOptions)
		isRoute = isServer || some(path, isPath) && (hasOptions || some(options, isFunction))
		if !hasOptions {
			options = syntax.At(call).Literal(syntax.Undefined, "undefined")
		}
	case len(arguments) == 3:
		mayBePath := func(v values.Value) bool { return isPath(v) || v.Kind != values.Constant && v.Kind != values.Own }
		hasPath := some(path, isPath) && some(arguments[2], values.Value.MayBeObject)
		options, isRoute = arguments[1], isServer || hasPath || some(path, mayBePath) && some(arguments[2], isFunction)
	default:
		return nil
	}
	if !isRoute {
		return nil
	}
	return []site{{node: call, what: "declares a route", arguments: []*syntax.Node{options, path}}}
}

func isFunction(v values.Value) bool { return v.Is(syntax.Function) }

func isPath(v values.Value) bool {
	return v.Type == syntax.String && (strings.HasPrefix(v.Text, "/") || v.Text == "*")
}

func isInstance(v values.Value) bool {
	return v.Kind == values.Plugin && v.Text == "" || v.IsResult() && isServerPath(v)
}

// isServerPath reports whether a foreign value is Fastify's instance, and not something that it is decorated with.
func isServerPath(v values.Value) bool {
	return v.Package == "fastify" && (strings.HasSuffix(v.Text, ")") || strings.HasSuffix(v.Text, "…")) ||
		strings.HasPrefix(v.Package, "@nestjs/") && strings.HasSuffix(v.Text, ".getInstance()")
}
