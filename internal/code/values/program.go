package values

import (
	"context"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/code/syntax"
)

// Limits on what one Program parses, which bound its time and its memory.
const (
	MaxParsedSize = 12 << 20
	MaxNodes      = 1_500_000
)

// Program is a tree of source, parsed as far as has been needed.
type Program struct {
	Tree *source.Tree

	framework Framework
	readOnly  map[string]bool
	modules   map[*source.File]*syntax.Module
	parsed    int
	nodes     int
	targets   map[request]source.Target
	// implied holds the imports that frameworks make: by the file that they load, and by package.
	implied         map[*source.File][]*syntax.Node
	impliedFiles    map[*syntax.Node]*source.File
	impliedPackages map[string][]*syntax.Node
	linked          bool
}

// NewProgram parses nothing yet. ReadOnly names the packages whose functions do not write to what they are given.
func NewProgram(tree *source.Tree, framework Framework, readOnly map[string]bool) *Program {
	return &Program{
		Tree: tree, framework: framework, readOnly: readOnly, modules: map[*source.File]*syntax.Module{},
		implied: map[*source.File][]*syntax.Node{}, impliedFiles: map[*syntax.Node]*source.File{},
		impliedPackages: map[string][]*syntax.Node{}, targets: map[request]source.Target{},
	}
}

// Modules parses files, on all cores, and returns their modules in the same order.
func (p *Program) Modules(ctx context.Context, files ...*source.File) []*syntax.Module {
	modules := make([]*syntax.Module, len(files))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	// Nodes are counted between rounds, so that the same files are left out on any machine.
	var round []int
	roundSize := 0
	finishRound := func() {
		_ = group.Wait()
		for _, i := range round {
			p.nodes += modules[i].Nodes
		}
		round = nil
		roundSize = 0
	}
	for i, file := range files {
		if modules[i] = p.modules[file]; modules[i] != nil {
			continue
		}
		p.Tree.Load(file)
		size := 0
		if len(file.Text) <= syntax.MaxSize && file.SearchedOnly == "" {
			size = len(file.Text)
		}
		if roundSize+size > syntax.MaxSize {
			finishRound()
		}
		p.parsed += size
		if p.parsed > MaxParsedSize || p.nodes > MaxNodes || ctx.Err() != nil {
			modules[i] = syntax.Unparsed(file, fmt.Sprintf("is past the limit of %d MB or %d operations of parsed source",
				MaxParsedSize>>20, MaxNodes))
			continue
		}
		round = append(round, i)
		roundSize += size
		group.Go(func() error {
			modules[i] = syntax.Parse(file, p.framework)
			return nil
		})
	}
	finishRound()
	for i, file := range files {
		if ctx.Err() == nil && p.modules[file] == nil {
			p.modules[file] = modules[i]
		}
	}
	return modules
}

// Module parses one file.
func (s *Solver) Module(file *source.File) *syntax.Module {
	if module := s.Program.modules[file]; module != nil {
		return module
	}
	return s.Program.Modules(s.ctx, file)[0]
}

// Modules is Program.Modules, for the files that the solver looks at.
func (s *Solver) Modules(files []*source.File) []*syntax.Module {
	if !s.withTests {
		files = slices.DeleteFunc(slices.Clone(files), func(file *source.File) bool { return file.Test })
	}
	return s.Program.Modules(s.ctx, files...)
}

// resolve finds what an import node means by specifier, which may be a computed path.
func (p *Program) resolve(n *syntax.Node, specifier string) source.Target {
	if file := p.impliedFiles[n]; file != nil {
		return source.Target{File: file}
	}
	target, ok := p.targets[request{n, specifier}]
	if ok {
		return target
	}
	if name, ok := AbsolutePath(specifier); ok && n.Is(syntax.Computed) {
		target = source.Target{File: p.Tree.FileAt(name)}
	} else {
		target = p.Tree.Resolve(n.Module.File, specifier)
	}
	p.targets[request{n, specifier}] = target
	return target
}

// AbsolutePath turns a path or URL that starts at __dirname or its kin into a name in the file system.
func AbsolutePath(text string) (name string, ok bool) {
	text = strings.TrimPrefix(text, fileScheme)
	if !strings.HasPrefix(text, "/") {
		return "", false
	}
	return path.Join(".", path.Clean(text)), true
}

// Targets returns what an import can load, and the known start of each name that is neither known nor a path.
func (s *Solver) Targets(n *syntax.Node) (targets []source.Target, starts []string) {
	if !n.Is(syntax.Computed) {
		return []source.Target{s.Program.resolve(n, n.Text)}, nil
	}
	specifiers := s.keysOf(n)
	s.run()
	for _, specifier := range specifiers.items {
		if !strings.Contains(specifier, Gap) {
			targets = append(targets, s.Program.resolve(n, specifier))
		} else if _, isPath := pathPattern(n, specifier); !isPath {
			starts = append(starts, strings.TrimPrefix(specifier[:strings.Index(specifier, Gap)], fileScheme))
		}
	}
	if len(specifiers.items) == 0 {
		starts = []string{""}
	}
	return targets, starts
}

// pathPattern returns a specifier that has gaps as a name in the file system, if it starts as a path.
func pathPattern(n *syntax.Node, specifier string) (string, bool) {
	if strings.HasPrefix(specifier, ".") {
		return path.Join(path.Dir(n.Module.File.Path), specifier), true
	}
	return AbsolutePath(specifier)
}

// linksTo finds the imports of a module, and whether code that is not seen may import it too.
func (s *Solver) linksTo(m *syntax.Module) *set[place] {
	return answer(s, s.links, m, place{m.Top, lost}, func(out *set[place]) {
		p := s.Program
		for _, n := range p.implied[m.File] {
			out.add(place{node: n})
		}
		if len(p.implied[m.File]) == 0 && p.Tree.OpenToOthers(m.File) {
			out.add(place{m.Top, exported})
		}
		for _, importer := range s.Modules(m.File.Importers()) {
			if importer.Problem != "" {
				out.add(place{importer.Top, lost})
			}
			for _, n := range importer.Imports {
				if !n.Is(syntax.Computed) && p.resolve(n, n.Text).File == m.File {
					out.add(place{node: n})
				}
			}
		}
		if len(p.Tree.Loaders) == 0 {
			return
		}
		s.computedImports().each(func(load request) {
			if load.node == nil {
				out.add(place{m.Top, lost})
			} else if !strings.Contains(load.specifier, Gap) {
				if p.resolve(load.node, load.specifier).File == m.File {
					out.add(place{node: load.node})
				}
			} else if pattern, ok := pathPattern(load.node, load.specifier); ok {
				if strings.HasPrefix(m.File.Path, pattern[:max(strings.Index(pattern, Gap), 0)]) {
					out.add(place{load.node, exported})
				}
			}
		})
	})
}

// request is one specifier of an import; the zero value stands for those that a limit left out.
type request struct {
	node      *syntax.Node
	specifier string
}

func (s *Solver) computedImports() *set[request] {
	return answer(s, s.computed, struct{}{}, request{}, func(out *set[request]) {
		for _, loader := range s.Modules(s.Program.Tree.Loaders) {
			for _, n := range loader.Imports {
				if n.Is(syntax.Computed) {
					s.keysOf(n).each(func(specifier string) { out.add(request{n, specifier}) })
				}
			}
		}
	})
}
