package values

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/resolve"
	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/code/syntax"
)

// This file has what Fastify's own packages do with a project's code. They load and call it, so
// no rule could stand in for them: fastify-plugin, @fastify/autoload and fastify-cli.

var routeMethods = []string{
	"get", "post", "put", "patch", "delete", "head", "options", "all", "trace",
	"search", "query", "propfind", "proppatch", "mkcol", "mkcalendar", "copy", "move", "lock", "unlock", "report",
}

// RouteMethods returns the names of the methods that declare a route by its path.
func RouteMethods() []string { return routeMethods }

// isChained reports whether a method of a Fastify instance returns the instance.
func isChained(method string) bool {
	return slices.Contains(routeMethods, method) || strings.HasPrefix(method, "set") || strings.HasPrefix(method, "decorate") ||
		slices.Contains([]string{"register", "route", "withTypeProvider", "addHook", "addSchema", "after", "use"}, method)
}

func returnsItsArgument(callee Value) bool {
	return callee.Package == "fastify-plugin" && (callee.Text == "" || callee.Text == ".fastifyPlugin")
}

// autoConfigOf reads the autoConfig of a package's plugin, which only the project can have set.
func (s *Solver) autoConfigOf(plugin Value, see func(Value)) {
	see(absent(plugin.Node))
	for _, module := range s.Modules(s.program.Tree.Containing("autoConfig")) {
		for _, store := range module.Stores["autoConfig"] {
			s.valuesOf(store.In[0]).each(func(object Value) {
				if object.Kind == Foreign && object.Package == plugin.Package {
					s.valuesOf(store.In[1]).each(see)
				}
			})
		}
	}
}

// linkFrameworks adds nodes for what fastify-cli and autoload do. The solver that finds
// autoload's folders is thrown away, since its answers lack those nodes.
func (p *Program) linkFrameworks(ctx context.Context) {
	if p.linked {
		return
	}
	p.linked = true
	for _, file := range p.startedByCLI() {
		p.linkCLI(file)
	}
	s := newSolver(ctx, p)
	trail := Trail{IsSelf: func(member string) bool { return strings.EqualFold(member, "fastifyAutoload") }}
	for _, name := range []string{"@fastify/autoload", "fastify-autoload"} {
		for _, module := range s.Modules(p.Tree.Importing(name)) {
			for _, n := range module.Imports {
				if !n.Is(syntax.Computed) && p.resolve(n, n.Text).Package == name {
					trail.Origins = append(trail.Origins, n)
				}
			}
		}
	}
	registers, _ := s.Uses(trail, syntax.Register)
	var links []func()
	for _, register := range registers {
		for _, dir := range s.foldersOf(register) {
			links = append(links, func() { p.linkAutoload(register, dir) })
		}
	}
	for _, link := range links {
		link()
	}
}

func (s *Solver) foldersOf(autoload *syntax.Node) []string {
	var dirs []string
	for _, options := range s.Of(autoload.In[1]) {
		for _, dir := range s.Property(options, "dir") {
			if dir.Kind != Constant || dir.Type != syntax.String {
				continue
			}
			name, isAbsolute := absolutePath(dir.Text)
			if !isAbsolute {
				name = path.Join(autoload.Module.File.Owner.Dir, dir.Text)
			}
			if !slices.Contains(dirs, name) {
				dirs = append(dirs, name)
			}
		}
	}
	return dirs
}

func (p *Program) impliedImport(b *syntax.Builder, file *source.File) *syntax.Node {
	n := b.Node(syntax.Import, file.Path)
	p.impliedFiles[n], p.implied[file] = file, append(p.implied[file], n)
	return n
}

// linkAutoload registers each file under dir, as with {...autoConfig, ...options}.
func (p *Program) linkAutoload(autoload *syntax.Node, dir string) {
	passed := syntax.At(autoload).Node(syntax.Member, "options", autoload.In[1])
	for _, file := range p.Tree.Under(strings.TrimPrefix(dir+"/", "./")) {
		if file.Test {
			continue
		}
		b := syntax.At(syntax.Placeholder(file).Top)
		module := p.impliedImport(b, file)
		plugin := b.Node(syntax.Member, "default", module)
		either := func(key string) *syntax.Node {
			return b.Node(syntax.Or, "", b.Node(syntax.Member, key, plugin), b.Node(syntax.Member, key, module))
		}
		options := b.Node(syntax.Object, "", b.Node(syntax.Spread, "", b.Settled(either("autoConfig"))), b.Node(syntax.Spread, "", passed))
		// The folders between make the prefix; with routeParams, "_id" stands for ":id".
		folders := b.Literal(syntax.String, path.Dir(strings.TrimPrefix(file.Path, dir)))
		if strings.Contains(folders.Text, "/_") {
			withParams := b.Literal(syntax.String, strings.ReplaceAll(folders.Text, "/_", "/:"))
			folders = b.Node(syntax.And, "", b.Node(syntax.Member, "routeParams", autoload.In[1]), withParams)
		}
		prefixes := b.Node(syntax.Join, "", folders, b.Node(syntax.Member, "autoPrefix", module),
			b.Node(syntax.Member, "prefixOverride", module))
		b.Node(syntax.Register, "", plugin, options, autoload.In[2], prefixes)
	}
}

// startedByCLI returns the files that a command gives to fastify-cli, or else its usual one.
func (p *Program) startedByCLI() []*source.File {
	var files []*source.File
	named := map[*resolve.Package]bool{}
	for _, command := range p.Tree.Commands {
		words := command.Words()
		for i, word := range words[:max(len(words)-1, 0)] {
			if (path.Base(word) == "fastify" || word == "fastify-cli") && words[i+1] == "start" {
				for _, file := range p.Tree.FilesNamed(command) {
					named[command.Owner] = true
					files = append(files, file)
				}
			}
		}
	}
	for _, file := range p.Tree.Files {
		_, hasCLI := file.Owner.Dependencies["fastify-cli"]
		if hasCLI && !named[file.Owner] && !file.Test && strings.HasPrefix(path.Base(file.Path), "app.") && len(file.Importers()) == 0 {
			files = append(files, file)
		}
	}
	return slices.DeleteFunc(files, (*source.File).IsJSON)
}

// linkCLI stands for Fastify(options).register(plugin, options), with the exports of file.
func (p *Program) linkCLI(file *source.File) {
	if len(p.implied[file]) > 0 {
		return
	}
	b := syntax.At(syntax.Placeholder(file).Top)
	module, fastify := p.impliedImport(b, file), b.Node(syntax.Import, "fastify")
	p.impliedPackages["fastify"] = append(p.impliedPackages["fastify"], fastify)
	options := b.Node(syntax.Object, "", b.Node(syntax.Spread, "", b.Node(syntax.Member, "options", module)))
	server := b.Node(syntax.Call, "", fastify, options)
	// What follows "--" on the command line goes to the plugin.
	passesOptions := func(c source.Command) bool {
		return strings.Contains(c.Text, "fastify start") && strings.Contains(c.Text, " -- ")
	}
	if slices.ContainsFunc(p.Tree.Commands, passesOptions) {
		options = b.Node(syntax.Join, "", options, b.Opaque(syntax.Any, "the command line"))
	}
	b.Node(syntax.Register, "", b.Node(syntax.Member, "default", module), options, server)
}

// Prefixes returns the prefixes under which a registration, or a call of an instance's
// method, takes effect: its own, and those of the plugins that enclose it.
func (s *Solver) Prefixes(n *syntax.Node) []Value {
	var prefixes []Value
	nested := []*syntax.Node{n}
	for i := 0; i < len(nested); i++ {
		var receivers []Value
		switch n := nested[i]; {
		case n.Op == syntax.Register:
			options := s.Of(n.In[1])
			if len(options) == 0 {
				options = []Value{unknown(n, "code that nothing was seen to call")}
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
			if receiver.Kind == Plugin && !slices.Contains(nested, receiver.Node) {
				nested = append(nested, receiver.Node)
			}
			isRoot := receiver.Package == "fastify" || strings.HasPrefix(receiver.Package, "@nestjs/")
			isLost = isLost || receiver.Kind != Plugin && receiver.IsOpen() && !isRoot
		}
		if isLost {
			prefixes = append(prefixes, unknown(nested[i], "an enclosing plugin that is not known"))
		}
	}
	return prefixes
}
