package fastify

import (
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/syntax"
	"github.com/fscan-dev/fscan/internal/code/values"
)

// autoConfigOf reads the autoConfig of a package's plugin, which only the project can have set.
func autoConfigOf(s *values.Solver, plugin values.Value, see func(values.Value)) {
	see(values.Value{Type: syntax.Absent, Node: plugin.Node})
	for _, module := range s.Modules(s.Program.Tree.Containing("autoConfig")) {
		for _, store := range module.Stores["autoConfig"] {
			s.Watch(store.In[0], func(object values.Value) {
				if object.Kind == values.Foreign && object.Package == plugin.Package {
					s.Watch(store.In[1], see)
				}
			})
		}
	}
}

// linkAutoloads stands for each registration of @fastify/autoload.
func linkAutoloads(s *values.Solver) {
	trail := values.Trail{IsSelf: func(member string) bool { return strings.EqualFold(member, "fastifyAutoload") }}
	for _, pkg := range []string{"@fastify/autoload", "fastify-autoload"} {
		for _, module := range s.Modules(s.Program.Tree.Importing(pkg)) {
			for _, n := range module.Imports {
				if n.Is(syntax.Computed) {
					continue
				}
				if targets, _ := s.Targets(n); targets[0].Package == pkg {
					trail.Origins = append(trail.Origins, n)
				}
			}
		}
	}
	registers, _ := s.Uses(trail, syntax.Register)
	// All is asked before any node is added, since the solver's answers would lack those nodes.
	folders := make([][]string, len(registers))
	for i, register := range registers {
		folders[i] = foldersOf(s, register)
	}
	for i, register := range registers {
		for _, dir := range folders[i] {
			linkAutoload(s.Program, register, dir)
		}
	}
}

func foldersOf(s *values.Solver, autoload *syntax.Node) []string {
	var dirs []string
	for _, options := range s.Of(autoload.In[1]) {
		for _, dir := range s.Property(options, "dir") {
			if dir.Kind != values.Constant || dir.Type != syntax.String {
				continue
			}
			folder, isAbsolute := values.AbsolutePath(dir.Text)
			if !isAbsolute {
				folder = path.Join(autoload.Module.File.Owner.Dir, dir.Text)
			}
			if !slices.Contains(dirs, folder) {
				dirs = append(dirs, folder)
			}
		}
	}
	return dirs
}

// linkAutoload registers each file under dir, as with {...autoConfig, ...options}.
func linkAutoload(p *values.Program, autoload *syntax.Node, dir string) {
	passed := syntax.At(autoload).Node(syntax.Member, "options", autoload.In[1])
	for _, file := range p.Tree.Under(strings.TrimPrefix(dir+"/", "./")) {
		if file.Test {
			continue
		}
		b := syntax.At(syntax.Placeholder(file).Top)
		module := p.ImplyFile(b, file)
		plugin := b.Node(syntax.Member, "default", module)
		either := func(key string) *syntax.Node {
			return b.Node(syntax.Or, "", b.Node(syntax.Member, key, plugin), b.Node(syntax.Member, key, module))
		}
		options := b.Node(syntax.Object, "", b.Node(syntax.Spread, "", settled(b, either("autoConfig"))), b.Node(syntax.Spread, "", passed))
		// The folders between make the prefix; with routeParams, "_id" stands for ":id".
		folders := b.Literal(syntax.String, path.Dir(strings.TrimPrefix(file.Path, dir)))
		if strings.Contains(folders.Text, "/_") {
			withParams := b.Literal(syntax.String, strings.ReplaceAll(folders.Text, "/_", "/:"))
			folders = b.Node(syntax.And, "", b.Node(syntax.Member, "routeParams", autoload.In[1]), withParams)
		}
		prefixes := b.Node(syntax.Join, "", folders, b.Node(syntax.Member, "autoPrefix", module),
			b.Node(syntax.Member, "prefixOverride", module))
		b.Node(syntax.Register, name, plugin, options, autoload.In[2], prefixes)
	}
}
