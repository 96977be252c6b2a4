package fit

import (
	"context"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/resolve"
	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/code/syntax"
	"github.com/fscan-dev/fscan/internal/code/values"
)

// install is a project with its node_modules, read as far as has been needed.
type install struct {
	ctx        context.Context
	fsys       fs.FS
	resolver   *resolve.Resolver
	workspaces []*resolve.Package
	// byName is nil until copies is asked.
	byName map[string][]*resolve.Package
	offers map[string]*offer
}

func newInstall(ctx context.Context, fsys fs.FS) *install {
	resolver := resolve.New(fsys)
	return &install{ctx: ctx, fsys: fsys, resolver: resolver, workspaces: resolver.Workspaces("."), offers: map[string]*offer{}}
}

// seenFrom returns the package that code in dir gets by that name, or nil.
func (in *install) seenFrom(dir, name string) *resolve.Package {
	if folder, _ := in.resolver.InstalledAt(dir, name); folder != "" {
		return in.resolver.PackageAt(folder)
	}
	return nil
}

// dependenciesOf returns the installed packages that p declares.
func (in *install) dependenciesOf(p *resolve.Package) []*resolve.Package {
	var found []*resolve.Package
	for _, name := range slices.Sorted(maps.Keys(p.Dependencies)) {
		if isInstalled(p) && !needs(p, name) {
			continue
		}
		if dependency := in.seenFrom(p.Dir, name); dependency != nil {
			found = append(found, dependency)
		}
	}
	return found
}

func needs(p *resolve.Package, name string) bool {
	return slices.ContainsFunc([]string{"dependencies", "optionalDependencies", "peerDependencies"}, func(section string) bool {
		return p.Document.Get(section).Get(name).Exists()
	})
}

// copies returns the packages of that name. Following dependencies finds them in any manager's layout.
func (in *install) copies(name string) []*resolve.Package {
	if in.byName == nil {
		in.byName = map[string][]*resolve.Package{}
		seen := map[string]bool{}
		for queue := slices.Clone(in.workspaces); len(queue) > 0; queue = queue[1:] {
			if p := queue[0]; !seen[p.Dir] {
				seen[p.Dir] = true
				in.byName[p.Name] = append(in.byName[p.Name], p)
				queue = append(queue, in.dependenciesOf(p)...)
			}
		}
	}
	return in.byName[name]
}

func isInstalled(p *resolve.Package) bool { return strings.Contains(p.Dir, "node_modules/") }

func versionOf(p *resolve.Package) string { return p.Document.Get("version").Text() }

// code is some source, and the engine that answers questions about it.
type code struct {
	tree *source.Tree
	*values.Solver
}

func codeOf(ctx context.Context, tree *source.Tree) code {
	return code{tree, values.NewSolver(ctx, values.NewProgram(tree, noFramework{}, nil), true)}
}

// loadedCode reads entries and what they load, as far as follows allows. If ctx ends, the solver is Exhausted.
func loadedCode(ctx context.Context, fsys fs.FS, entries []string, follows func(string) bool) code {
	tree := source.New(fsys)
	_ = tree.ReadLoaded(ctx, entries, follows) // It fails only with ctx, which Compare looks at.
	return codeOf(ctx, tree)
}

// packageCode reads the files of the package in folder that entries lead to.
func packageCode(ctx context.Context, fsys fs.FS, folder string, entries []string) code {
	return loadedCode(ctx, fsys, entries, func(name string) bool {
		return resolve.Within(name, folder) && !strings.Contains(strings.TrimPrefix(name, folder+"/"), "node_modules/")
	})
}

// noFramework knows nothing of what packages do with the values that they are handed.
type noFramework struct{}

func (noFramework) Expand(*syntax.Builder, *syntax.Node, string, func(int) *syntax.Node) bool {
	return false
}

func (noFramework) Link(*values.Solver) {}

func (noFramework) Result(*values.Solver, *syntax.Node, values.Value, func(values.Value)) bool {
	return false
}

func (noFramework) Property(*values.Solver, values.Value, string, *syntax.Node, func(values.Value)) bool {
	return false
}

func (noFramework) Treats(*syntax.Node, values.Value, int) values.Treatment { return values.MayChange }
