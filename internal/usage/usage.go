// Package usage says whether a project's own code meets the trigger of an advisory, and on which line.
//
// The packages under internal/code read the source and follow its values, with what package fastify tells them.
// Package match holds those values against the conditions that package rules reads.
// This package picks the workspaces to judge, and turns their outcomes into one verdict.
// No code of the project is run.
package usage

import (
	"context"
	"io/fs"
	"slices"
	"sync"

	"github.com/fscan-dev/fscan/internal/code/loads"
	"github.com/fscan-dev/fscan/internal/code/resolve"
	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/code/values"
	"github.com/fscan-dev/fscan/internal/usage/fastify"
	"github.com/fscan-dev/fscan/internal/usage/match"
	"github.com/fscan-dev/fscan/internal/usage/rules"
	"github.com/fscan-dev/fscan/internal/usage/verdict"
	"github.com/fscan-dev/fscan/lockfile"
)

// Rules say when advisories apply. They never change, and are safe for concurrent use.
type Rules struct{ set *rules.Set }

// BuiltinRules returns the rules that ship with fscan. They are decoded when first needed.
func BuiltinRules() *Rules { return &Rules{new(rules.Set)} }

// With returns the rules together with those in data, which win where both name an advisory.
// An error starts with name and the line.
func (r *Rules) With(name string, data []byte) (*Rules, error) {
	set, err := r.set.With(name, data)
	if err != nil {
		return nil, err
	}
	return &Rules{set}, nil
}

// Description is what a rule says in words.
type Description struct{ Trigger, Workaround string }

// Describe looks up the rule for a package and any of an advisory's ids.
func (r *Rules) Describe(pkg string, ids []string) (Description, bool) {
	rule := r.set.Find(pkg, ids)
	if rule == nil {
		return Description{}, false
	}
	return Description{rule.Trigger, rule.Workaround}, true
}

// OwnRule is a rule that is not built in.
type OwnRule struct {
	Path     string
	Line     int
	Packages []string
}

// Own returns the added rules that have any of an advisory's ids, whatever packages they name.
func (r *Rules) Own(ids []string) []OwnRule {
	var own []OwnRule
	for _, rule := range r.set.Added(ids) {
		file, line := rule.Place()
		own = append(own, OwnRule{file, line, rule.Packages})
	}
	return own
}

// Query is one finding.
type Query struct {
	Package string
	// Version is ignored by a Project from ForFolder.
	Version string
	// IDs are the advisory's id and its aliases.
	IDs     []string
	Malware bool
}

// Project is code that can be asked about findings. It is safe for concurrent use.
type Project struct {
	fsys  fs.FS
	rules *rules.Set
	// graph is nil for a folder.
	graph *lockfile.Graph
	dir   string

	mu sync.Mutex
	// isEmpty is set if there is no source at all. Nothing below is then set.
	isEmpty       bool
	program       *values.Program
	packages      map[string]rules.Package
	workspaces    []*workspace
	byPackage     map[*resolve.Package]*workspace
	entriesByName map[string][]int
	edgesInto     [][]edge
	// loaded is nil until loading is asked.
	loaded *loading
}

// ForLockfile returns the project of a lockfile that was read from fsys. It reads nothing yet.
func ForLockfile(fsys fs.FS, graph *lockfile.Graph, rules *Rules) *Project {
	return &Project{fsys: fsys, rules: rules.set, graph: graph}
}

// ForFolder returns the project whose package.json or deno.json is in dir. Its verdicts are on that code
// and the wrappers that rules model, whatever is installed. It reads nothing yet.
func ForFolder(fsys fs.FS, dir string, rules *Rules) *Project {
	return &Project{fsys: fsys, rules: rules.set, dir: dir}
}

// IsProject reports whether dir has a manifest that ForFolder reads.
func IsProject(fsys fs.FS, dir string) bool {
	entries, _ := fs.ReadDir(fsys, dir)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return resolve.IsManifest(entry.Name()) })
}

// Judge returns a verdict for each query. Paths in the evidence are names in the project's
// file system. Source that cannot be read gives unknown verdicts: the only error is that of ctx.
func (p *Project) Judge(ctx context.Context, queries []Query) ([]verdict.Verdict, error) {
	if len(queries) == 0 {
		return nil, nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.open(ctx); err != nil {
		return nil, err
	}
	b := &batch{Project: p, ctx: ctx, solvers: map[bool]*values.Solver{}, installed: map[*loads.Package]*match.Code{}}
	verdicts := make([]verdict.Verdict, len(queries))
	for i, query := range queries {
		verdicts[i] = b.judge(query)
		if err := ctx.Err(); err != nil {
			// What was worked out after that is incomplete, so none of it is kept.
			p.program = nil
			p.loaded = nil
			return nil, err
		}
	}
	return verdicts, nil
}

func (p *Project) open(ctx context.Context) error {
	if p.program != nil || p.isEmpty {
		return nil
	}
	tree := source.New(p.fsys)
	if p.isEmpty = !slices.ContainsFunc(p.topFolders(), tree.MayHaveSource); p.isEmpty {
		return nil
	}
	p.entriesByName = map[string][]int{}
	if p.graph != nil {
		p.edgesInto = edgesInto(p.graph)
		tree.Resolver.Locked = map[string]bool{}
		for i, entry := range p.graph.Packages {
			p.entriesByName[entry.Name] = append(p.entriesByName[entry.Name], i)
			tree.Resolver.Locked[entry.Name] = true
		}
	}
	p.findWorkspaces(tree)
	usesCLI := slices.ContainsFunc(p.workspaces, func(w *workspace) bool { return w.Sees(fastify.CLI) })
	tree.AlsoHoldsCommands = func(name string) bool { return fastify.MayConfigureCLI(tree.Resolver, name, usesCLI) }
	if err := tree.Read(ctx, foldersOf(p.workspaces)); err != nil {
		return err
	}
	p.assignFiles(tree)
	markThoseLackingSource(p.workspaces)
	p.packages = p.rules.Packages()
	p.program = p.newProgram(tree)
	return nil
}

func (p *Project) newProgram(tree *source.Tree) *values.Program {
	readOnly := map[string]bool{}
	framework := fastify.Framework{SchemaBuilders: map[string]bool{}}
	for name, model := range p.packages {
		readOnly[name] = model.ReadsOnly
		framework.SchemaBuilders[name] = model.BuildsSchemas
	}
	return values.NewProgram(tree, framework, readOnly)
}
