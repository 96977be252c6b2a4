package usage

import (
	"io/fs"
	"maps"
	"slices"

	"github.com/fscan-dev/fscan/internal/code/loads"
	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/code/values"
	"github.com/fscan-dev/fscan/internal/usage/match"
)

// installedCode reads the loaded files of a package, once for all findings. It parses none yet.
func (b *batch) installedCode(p *loads.Package) *match.Code {
	if code := b.installed[p]; code != nil {
		return code
	}
	// The folder's name came from the file system, so it is valid.
	folder, _ := fs.Sub(b.fsys, p.Dir)
	tree := source.New(folder)
	var names, entries []string
	for _, name := range slices.Sorted(maps.Keys(p.Files)) {
		names = append(names, pathIn(p, name))
	}
	for _, edge := range p.Importers {
		if edge.To != "" {
			entries = append(entries, pathIn(p, edge.To))
		}
	}
	// Only the end of the context fails it, which Judge reports.
	_ = tree.ReadInstalled(b.ctx, names, entries)
	code := &match.Code{Name: p.Name, Dir: p.Dir, Solver: values.NewSolver(b.ctx, b.newProgram(tree), false)}
	for _, edge := range p.Importers {
		if to := tree.Named(pathIn(p, edge.To)); to != nil && edge.Sure && isImport(edge) {
			from := func() (*match.Code, *source.File) { return b.codeAt(edge) }
			code.Entrances = append(code.Entrances, match.Entrance{From: from, Specifier: edge.Specifier, To: to})
		}
	}
	b.installed[p] = code
	return code
}

// codeAt returns the code and the file at which an edge starts.
func (b *batch) codeAt(edge *loads.Edge) (*match.Code, *source.File) {
	if isInstalled(edge.Importer) {
		code := b.installedCode(edge.Importer)
		return code, code.Solver.Program.Tree.Named(pathIn(edge.Importer, edge.From.Path))
	}
	// The project gets a solver of its own here, so that looking for a way takes no steps from its verdicts.
	if b.installed[nil] == nil {
		b.installed[nil] = &match.Code{Solver: values.NewSolver(b.ctx, b.program, false)}
	}
	return b.installed[nil], b.program.Tree.Named(edge.From.Path)
}

// importsLeadingTo returns the lines, one for each package on the way, by which the app loads an installed file that was read.
func (b *batch) importsLeadingTo(name string) []match.Mark {
	var way []match.Mark
	for p := range b.installed {
		if p == nil || p.Files[name] == nil {
			continue
		}
		edges := p.Files[name].Way()
		for i, edge := range edges {
			into := p
			if i+1 < len(edges) {
				into = edges[i+1].Importer
			}
			if into != nil && into != edge.Importer {
				way = append(way, markOfEdge(edge, into))
			}
		}
	}
	return way
}

func markOfEdge(edge *loads.Edge, into *loads.Package) match.Mark {
	what := "may load "
	if isImport(edge) {
		what = "imports "
	}
	return markOnLine(edge.From.Path, max(edge.From.Line, 1), what+into.Name)
}
