package match

import (
	"bytes"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/code/syntax"
	"github.com/fscan-dev/fscan/internal/code/values"
	"github.com/fscan-dev/fscan/internal/usage/fastify"
	"github.com/fscan-dev/fscan/internal/usage/rules"
	"github.com/fscan-dev/fscan/internal/usage/verdict"
)

// routes finds the declarations of Fastify routes. Each site has the options as
// argument 0, and the path as argument 1.
func (m *Matcher) routes(tests []*rules.Test, outcome *Outcome) []site {
	keys, needsOptions := keysOf(tests)
	files := slices.DeleteFunc(slices.Clone(m.Solver.Program.Tree.Files), func(file *source.File) bool {
		return !m.Scope.Has(file) || !m.mayHaveRoute(file, keys, needsOptions)
	})
	isNamed := !needsOptions || slices.ContainsFunc(keys, func(key string) bool { return len(m.Solver.Program.Tree.Containing(key)) > 0 })
	finder := fastify.RouteFinder{
		Solver: m.Solver, KeyIsNamed: isNamed,
		MayComeFrom: func(n *syntax.Node, packages []string) bool { return m.receiver(n, packages) != values.No },
	}
	var sites []site
	for _, module := range m.parse(files, outcome) {
		for _, route := range finder.In(module) {
			sites = append(sites, site{node: route.Call, what: "declares a route", arguments: []*syntax.Node{route.Options, route.Path}})
		}
	}
	if needsOptions {
		sites = append(sites, m.strayRouteOptions(tests, keys, outcome)...)
	}
	return sites
}

func (m *Matcher) mayHaveRoute(file *source.File, keys []string, needsOptions bool) bool {
	calls, ok := m.Memory.routeCalls[file]
	if !ok {
		calls = fastify.RouteCallsIn(file.Text)
		if m.Memory.routeCalls == nil {
			m.Memory.routeCalls = map[*source.File]fastify.RouteCalls{}
		}
		m.Memory.routeCalls[file] = calls
	}
	hasKey := func(key string) bool { return bytes.Contains(file.Text, []byte(key)) }
	switch {
	case file.Problem != "" || calls == fastify.OtherCalls:
		return true
	case needsOptions:
		return calls == fastify.PlainOptions && slices.ContainsFunc(keys, hasKey)
	}
	return calls != fastify.NoCalls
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
			files = append(files, slices.DeleteFunc(m.Solver.Program.Tree.Mentioning(steps[0]), func(file *source.File) bool {
				return file.Test || slices.ContainsFunc(steps, func(step string) bool { return !bytes.Contains(file.Text, []byte(step)) })
			})...)
		}
	}
	var sites []site
	for _, module := range m.parse(files, outcome) {
		for _, entry := range module.Entries {
			if object := entry.Users[0].User; slices.Contains(keys, entry.Text) {
				sites = append(sites, site{
					node: entry, what: "may set the options of a route", arguments: []*syntax.Node{object}, farFetched: true,
					unsure:     verdict.Reason{Code: verdict.ObjectHandedOn},
					isRuledOut: func() bool { return !m.Solver.MayReach(object, fastify.IsUnrelated) },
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
			keys = append(keys, first)
			needsOptions = needsOptions && first != "*"
		}
		if test.Option == nil {
			more, needed := keysOf(slices.Concat(test.All, test.Any))
			keys = append(keys, more...)
			needsOptions = needsOptions && needed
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
