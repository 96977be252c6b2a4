package match

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/code/syntax"
	"github.com/fscan-dev/fscan/internal/code/values"
	"github.com/fscan-dev/fscan/internal/usage/rules"
	"github.com/fscan-dev/fscan/internal/usage/verdict"
)

// exportSites finds the places where parts of packages are used, called, assigned to or registered.
func (m *Matcher) exportSites(c *rules.Condition, tests []*rules.Test, outcome *Outcome) []site {
	var sites []site
	for _, text := range slices.Concat(c.Use, c.Call, c.Assign, c.Plugin) {
		export, _ := rules.ParseExport(text)
		variants := []rules.Export{export}
		if len(export.Steps) > 0 && export.Steps[0] != values.CallStep && c.Assign == nil {
			for _, chain := range m.Packages[export.Package].Chains {
				start, _ := rules.ParseExport(export.Package + ":" + chain + "." + values.ChainStep)
				variants = append(variants, rules.Export{Package: export.Package, Steps: slices.Concat(start.Steps, export.Steps)})
			}
		}
		wanted := variants
		if len(variants) > 1 && !m.maySpell(export.Steps[0]) {
			// A file that only starts chains need not be parsed.
			wanted = variants[:1]
		}
		imports := m.importsOf(export.Package, wanted, c.Plugin != nil || (c.Use != nil && len(export.Steps) == 0), outcome)
		for _, variant := range variants {
			sites = append(sites, m.sitesOf(c, variant, imports, outcome)...)
		}
		// A module whose name is computed may be this package, if it is used just as the trigger says.
		isUnregistered := c.Plugin != nil && (len(sites) == 0 || m.IsGroup)
		if len(imports.open) > 0 && (len(export.Steps) > 0 || len(tests) > 0 || isUnregistered) {
			for _, s := range m.sitesOf(c, export, packageImports{whole: imports.open}, new(Outcome)) {
				s.unsure = verdict.GlobalOrComputedModule.About(export.Package)
				s.farFetched = !isUnregistered
				sites = append(sites, s)
			}
		}
	}
	return sites
}

// maySpell reports whether any file has one of a step's names, or calls a member by a computed name.
func (m *Matcher) maySpell(step string) bool {
	isSpelled := func(text string) bool {
		return slices.ContainsFunc(m.Solver.Program.Tree.Containing(text), m.Scope.Has)
	}
	return slices.ContainsFunc(strings.Split(step, "|"), isSpelled) || isSpelled("](")
}

// packageImports are the imports of one package.
type packageImports struct {
	whole []*syntax.Node
	// parts holds those of a subpath, by its last name in lower case.
	parts map[string][]*syntax.Node
	// open holds those whose name is computed and unknown, and the globals that may be the package.
	open []*syntax.Node
}

// isSelf reports whether a member or a file of a package is the package again, like fastifyCors in @fastify/cors.
func (m *Matcher) isSelf(name string) func(string) bool {
	return func(member string) bool {
		return member == "default" || fold(member) == fold(name) || slices.Contains(m.Packages[name].Names, member)
	}
}

func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("@/-_.", r) {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

func (m *Matcher) importsOf(name string, wanted []rules.Export, anyMember bool, outcome *Outcome) packageImports {
	model := m.Packages[name]
	isPackage := func(other string) bool { return other == name || slices.Contains(model.Also, other) }
	found := packageImports{whole: slices.Clone(m.Solver.Program.Implied(name)), parts: map[string][]*syntax.Node{}}
	found.open = m.globalsOf(model, wanted)
	for _, module := range m.parse(m.importers(name, wanted, anyMember), outcome) {
		for _, text := range module.Strings {
			if isPackage(text.Text) && bytes.Contains(module.File.Text, []byte("createRequire")) {
				outcome.doubt(m.mark(text, "names "+name+" in a string"), verdict.LoadedByName.About(name))
			}
		}
		for _, n := range module.Imports {
			targets, starts := m.Solver.Targets(n)
			for _, target := range targets {
				// A package such as lodash.get is one function of lodash.
				single, isSingle := strings.CutPrefix(target.Package, name+".")
				if isSingle = isSingle && model.Whole != nil; isSingle {
					target.Subpath = single
				}
				if (isSingle || isPackage(target.Package)) && !m.Scope.IsOtherCopy(module.File, target) {
					found.add(n, target.Subpath, model)
					m.doubtImport(n, target, wanted, outcome)
				}
			}
			for _, start := range starts {
				if start == "" {
					found.open = append(found.open, n)
				} else if source.MayName(start, name) {
					outcome.doubt(m.mark(n, "loads a module by a computed name"), verdict.ComputedModule.About(name))
				}
			}
		}
	}
	// A package that computes a name gets one that it declares, or one that the project spells, which is a doubt there.
	if m.Installed != nil && !m.Solver.Program.Tree.Resolver.Owner(".").Declares(name) {
		found.open = nil
	}
	return found
}

// globalsOf finds a global such as _, which a package may set by itself, in the files that spell a wanted member of it.
func (m *Matcher) globalsOf(model rules.Package, wanted []rules.Export) []*syntax.Node {
	if model.Global == "" || len(wanted[0].Steps) == 0 {
		return nil
	}
	var found []*syntax.Node
	for member := range strings.SplitSeq(wanted[0].Steps[0], "|") {
		for _, module := range m.parse(m.Solver.Program.Tree.Containing(model.Global+"."+member), new(Outcome)) {
			for _, read := range module.Members[model.Global] {
				if read.In[0].Op == syntax.Global {
					found = append(found, read)
				}
			}
		}
	}
	return found
}

func (p *packageImports) add(n *syntax.Node, subpath string, model rules.Package) {
	subpath = strings.TrimSuffix(subpath, "/index")
	last := path.Base(subpath)
	if subpath != "" {
		p.parts[fold(last)] = append(p.parts[fold(last)], n)
	}
	if subpath == "" || model.Whole == nil || slices.Contains(model.Whole, last) {
		p.whole = append(p.whole, n)
	}
}

// importers returns the files whose use of a package may be one of wanted.
func (m *Matcher) importers(name string, wanted []rules.Export, anyMember bool) []*source.File {
	isSelf := m.isSelf(name)
	isWanted := func(member string) bool {
		return anyMember || isSelf(member) || slices.ContainsFunc(wanted, func(export rules.Export) bool {
			return len(export.Steps) > 0 && (export.Steps[0] == values.ChainStep ||
				slices.Contains(strings.Split(export.Steps[0], "|"), member))
		})
	}
	return m.Solver.Program.Tree.MayImport(append([]string{name}, m.Packages[name].Also...), m.Scope.Has, isWanted)
}

// follow returns the trail of an export.
func (m *Matcher) follow(export rules.Export, imports packageImports) values.Trail {
	trail := values.Trail{Origins: imports.whole, IsSelf: m.isSelf(export.Package)}
	for i, step := range export.Steps {
		trail = m.Solver.Step(trail, step)
		if i == 0 {
			for name := range strings.SplitSeq(step, "|") {
				trail.Origins = append(trail.Origins, imports.parts[fold(name)]...)
			}
			// A file of its own exports the function under its name too.
			trail.IsSelf = func(member string) bool { return slices.Contains(strings.Split(step, "|"), member) }
		}
	}
	return trail
}

func (m *Matcher) sitesOf(c *rules.Condition, export rules.Export, imports packageImports, outcome *Outcome) []site {
	if c.Assign != nil {
		return m.assignments(export, imports, outcome)
	}
	trail := m.follow(export, imports)
	var sites []site
	switch {
	case c.Use != nil:
		for _, origin := range trail.Origins {
			for _, mention := range m.Solver.Mentions(origin) {
				sites = append(sites, site{node: mention, what: "uses " + describe(export, origin)})
			}
		}
	case c.Call != nil:
		for _, origin := range trail.Origins {
			one := trail
			one.Origins, one.Doubts = []*syntax.Node{origin}, nil
			calls, after := m.Solver.Uses(one, syntax.Call)
			m.raise(after.Doubts, export.Package, outcome)
			for _, call := range calls {
				sites = append(sites, callSite(call, "calls "+describe(export, origin)))
			}
		}
	default:
		sites = m.registrations(export.Package, trail, outcome)
	}
	m.raise(trail.Doubts, export.Package, outcome)
	if trail.Stray != nil && len(export.Steps) > 0 {
		m.doubtStray(trail, export.Package, outcome)
		m.strays(export, outcome)
		for _, dependent := range m.Dependents {
			dependent.strays(export, outcome)
		}
	}
	return sites
}

func describe(export rules.Export, origin *syntax.Node) string {
	name := ""
	for _, step := range export.Steps {
		if step != values.CallStep && step != values.ChainStep {
			name = step
		}
	}
	if names := strings.Split(name, "|"); len(names) > 1 {
		isMeant := func(name string) bool {
			return strings.HasSuffix(fold(strings.TrimSuffix(origin.Text, ".js")), fold(name))
		}
		name = names[max(slices.IndexFunc(names, isMeant), 0)]
		if slices.Contains(names, origin.Text) {
			name = origin.Text
		}
	}
	if name == "" {
		return export.Package
	}
	return name + " of " + export.Package
}

// strays looks for an export's last method by name, since an object that has it went out of sight.
func (m *Matcher) strays(export rules.Export, outcome *Outcome) {
	names := strings.Split(export.Steps[len(export.Steps)-1], "|")
	for _, name := range names {
		for _, module := range m.parse(m.Solver.Program.Tree.Mentioning(name), outcome) {
			for _, member := range module.Members[name] {
				if values.IsCalled(member) && m.Solver.IsUnknown(member.In[0]) {
					outcome.doubt(m.mark(member, "calls "+name+" on an object that is not known"),
						verdict.ObjectMayReturn.About(export.Package))
				}
			}
		}
	}
}

func (m *Matcher) registrations(name string, trail values.Trail, outcome *Outcome) []site {
	uses, after := m.Solver.Uses(trail, syntax.Register, syntax.Call, syntax.Member)
	m.raise(after.Doubts, name, outcome)
	var sites []site
	for i := 0; i < len(uses); i++ {
		switch use := uses[i]; use.Op {
		case syntax.Register:
			s := site{node: use, what: "registers " + name, arguments: use.In[1:2]}
			packages := map[string]bool{}
			for _, plugin := range m.Solver.Of(use.In[0]) {
				packages[plugin.Package] = true
			}
			if delete(packages, ""); len(packages) > 1 {
				s.mixedUp = verdict.Reason{Code: verdict.SeveralPlugins}
			}
			sites = append(sites, s)
		case syntax.Member:
			// Whatever export of the package is registered is taken for its plugin.
			more, _ := m.Solver.Uses(values.Trail{Origins: []*syntax.Node{use}}, syntax.Register)
			uses = append(uses, more...)
		default:
			// A plugin is a function of the instance and the options.
			s := callSite(use, "calls "+name)
			if len(s.arguments) > 0 && s.arguments[0] != nil {
				s.arguments = s.arguments[1:]
			}
			sites = append(sites, s)
		}
	}
	return sites
}

func (m *Matcher) assignments(export rules.Export, imports packageImports, outcome *Outcome) []site {
	if len(export.Steps) == 0 {
		return nil
	}
	last := len(export.Steps) - 1
	names := strings.Split(export.Steps[last], "|")
	owner := m.follow(rules.Export{Package: export.Package, Steps: export.Steps[:last]}, imports)
	writes, after := m.Solver.Uses(owner, syntax.Store, syntax.Merge)
	m.raise(after.Doubts, export.Package, outcome)
	var sites []site
	for _, write := range writes {
		s := site{node: write, what: "sets " + names[0], arguments: write.In[1:2]}
		if write.Op == syntax.Merge {
			s.arguments = []*syntax.Node{syntax.At(write).Detached(names[0], write.In[1])}
		} else if truth := m.Solver.Reads(write, names); truth == values.No {
			continue
		} else if truth == values.Maybe {
			s.unsure = verdict.ComputedKey.About(names[0])
		}
		sites = append(sites, s)
	}
	if after.Stray == nil {
		return sites
	}
	m.doubtStray(after, export.Package, outcome)
	for _, dependent := range m.Dependents {
		dependent.doubtWrites(names, export.Package, outcome)
	}
	for _, name := range names {
		for _, module := range m.parse(m.Solver.Program.Tree.Mentioning(name), outcome) {
			for _, store := range module.Stores[name] {
				if !slices.Contains(writes, store) && m.Solver.IsUnknown(store.In[0]) {
					unsure := verdict.ObjectMayReturn.About(export.Package)
					sites = append(sites, site{node: store, what: "sets " + name, arguments: store.In[1:2], unsure: unsure})
				}
			}
		}
	}
	return sites
}
