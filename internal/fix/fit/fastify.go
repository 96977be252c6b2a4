package fit

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/resolve"
	"github.com/fscan-dev/fscan/internal/code/syntax"
	"github.com/fscan-dev/fscan/internal/code/values"
	"github.com/fscan-dev/fscan/internal/js/semver"
)

// Demand is the range of Fastify versions that a plugin accepts, and the line that says so.
type Demand struct {
	Range, Path string
	Line        int
}

// FastifyDemand returns the range in a plugin's own metadata. pkg is rooted at the package's folder.
func FastifyDemand(pkg fs.FS) (Demand, bool) {
	return demandOf(context.Background(), pkg, resolve.New(pkg), ".")
}

func demandOf(ctx context.Context, fsys fs.FS, resolver *resolve.Resolver, folder string) (Demand, bool) {
	entries := resolver.LoadEntries(folder, resolve.Conditions{})
	c := packageCode(ctx, fsys, folder, entries)
	var demands []Demand
	for _, metadata := range slices.Concat(c.wrappedMetadata(), c.attachedMetadata()) {
		for _, v := range c.Of(metadata) {
			ranges := []values.Value{v}
			if v.Is(syntax.Object) {
				ranges = c.Property(v, "fastify")
			}
			for _, r := range ranges {
				if r.Kind == values.Constant && r.Type == syntax.String && r.Text != "" {
					demands = append(demands, Demand{r.Text, r.Node.Module.File.Path, r.Node.Line()})
				}
			}
		}
	}
	if len(demands) == 0 {
		return Demand{}, false
	}
	// A package may hold several plugins. That of its main file speaks for it.
	inMain := slices.IndexFunc(demands, func(d Demand) bool { return d.Path == entries[0] })
	return demands[max(inMain, 0)], true
}

// wrappedMetadata returns the second argument of each call of fastify-plugin.
func (c code) wrappedMetadata() []*syntax.Node {
	var trail values.Trail
	trail.IsSelf = func(member string) bool { return member == "fastifyPlugin" }
	for _, module := range c.Modules(c.tree.Containing("fastify-plugin")) {
		for _, imported := range module.Imports {
			if imported.Text == "fastify-plugin" {
				trail.Origins = append(trail.Origins, imported)
			}
		}
	}
	var found []*syntax.Node
	for _, call := range c.Step(trail, values.CallStep).Origins {
		if argument, _ := call.Argument(1); argument != nil {
			found = append(found, argument)
		}
	}
	return found
}

// attachedMetadata returns what is put under the key Symbol.for('plugin-meta').
func (c code) attachedMetadata() []*syntax.Node {
	const key = "plugin-meta"
	isKey := func(v values.Value) bool {
		return v.Type == syntax.Symbol && len(v.Node.In) == 2 && v.Node.In[1].Text == key
	}
	var found []*syntax.Node
	for _, module := range c.Modules(c.tree.Containing(key)) {
		for _, write := range slices.Concat(module.Stores[syntax.AnyKey], module.Entries) {
			if last := len(write.In) - 1; write.Is(syntax.Computed) && slices.ContainsFunc(c.Of(write.In[last]), isKey) {
				found = append(found, write.In[last-1])
			}
		}
	}
	return found
}

// fastifyOf returns the Fastify that a workspace runs: its own, or that of a framework which it declares. It may be nil.
func (in *install) fastifyOf(workspace *resolve.Package) *resolve.Package {
	if !workspace.Sees("fastify") {
		for _, dependency := range in.dependenciesOf(workspace) {
			if bringsFastify(dependency) {
				return in.seenFrom(dependency.Dir, "fastify")
			}
		}
	}
	return in.seenFrom(workspace.Dir, "fastify")
}

func bringsFastify(p *resolve.Package) bool {
	return p.Document.Get("dependencies").Get("fastify").Exists()
}

// pluginsOf returns the dependencies of a workspace that may be plugins, and those of theirs.
func (in *install) pluginsOf(workspace *resolve.Package) []*resolve.Package {
	found := []*resolve.Package{workspace}
	for i := 0; i < len(found); i++ {
		for _, p := range in.dependenciesOf(found[i]) {
			mayBePlugin := strings.Contains(p.Name, "fastify") || p.Declares("fastify-plugin") || p.Declares("fastify")
			if mayBePlugin && isInstalled(p) && p.Name != "fastify" && !bringsFastify(p) && !slices.Contains(found, p) {
				found = append(found, p)
			}
		}
	}
	return found[1:]
}

// refusal returns the demand of a plugin, if it has one that leaves out that Fastify.
func (in *install) refusal(plugin, fastify *resolve.Package) (Demand, bool) {
	demand, ok := demandOf(in.ctx, in.fsys, in.resolver, plugin.Dir)
	return demand, ok && semver.Ranges{}.Excludes(demand.Range, versionOf(fastify))
}

// comparePlugins holds Fastify against its plugins, where the change is to either.
func (c *comparison) comparePlugins() {
	for _, workspace := range c.after.workspaces {
		fastify := c.after.fastifyOf(workspace)
		if fastify == nil {
			continue
		}
		for _, plugin := range c.after.pluginsOf(workspace) {
			if !c.isNew(fastify) && !c.isNew(plugin) {
				continue
			}
			if demand, refuses := c.after.refusal(plugin, fastify); refuses && !c.before.refused(workspace.Dir, plugin.Name) {
				reason := fmt.Sprintf("demands Fastify '%s', and %s is installed", demand.Range, versionOf(fastify))
				c.breaks = append(c.breaks, Break{demand.Path, demand.Line, reason})
			}
		}
	}
}

// refused reports whether a plugin of that name refuses the Fastify of the workspace in dir.
func (in *install) refused(dir, name string) bool {
	workspace := in.resolver.PackageAt(dir)
	fastify := in.fastifyOf(workspace)
	return fastify != nil && slices.ContainsFunc(in.pluginsOf(workspace), func(plugin *resolve.Package) bool {
		if plugin.Name != name {
			return false
		}
		_, refuses := in.refusal(plugin, fastify)
		return refuses
	})
}
