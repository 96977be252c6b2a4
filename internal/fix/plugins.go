package fix

import (
	"cmp"
	"context"
	"io/fs"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/fscan-dev/fscan/internal/fix/fit"
	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/upgrade"
	"github.com/fscan-dev/fscan/lockfile"
)

// A plugin names its Fastify in its code, mostly through the helper, and Fastify refuses to start with another.
const (
	fastify       = "fastify"
	fastifyHelper = "fastify-plugin"
)

// contents remembers what was read in packages' own files. It is safe for concurrent use.
type contents struct {
	// project is the lockfile's folder, and manifests holds those found in its node_modules.
	project   fs.FS
	manifests sync.Map

	manager manager.Manager
	mu      sync.Mutex
	demands map[manager.PackageID]fit.Demand
}

func newContents(project fs.FS, m manager.Manager) *contents {
	return &contents{project: project, manager: m, demands: map[manager.PackageID]fit.Demand{}}
}

// demandsOf returns each plugin's demand, with no Range if it makes none. One run of the manager fetches those not seen yet.
func (c *contents) demandsOf(ctx context.Context, ids ...manager.PackageID) ([]fit.Demand, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var missing []manager.PackageID
	for _, id := range ids {
		if _, ok := c.demands[id]; !ok && !slices.Contains(missing, id) {
			missing = append(missing, id)
		}
	}
	if len(missing) > 0 {
		unpacked, err := c.manager.Unpack(ctx, missing)
		if err != nil {
			return nil, err
		}
		for id, files := range unpacked {
			c.demands[id], _ = fit.FastifyDemand(files)
		}
	}
	demands := make([]fit.Demand, len(ids))
	for i, id := range ids {
		demands[i] = c.demands[id]
	}
	return demands, nil
}

// withDemands fills in what the plugins of some bonds demand.
func (c *contents) withDemands(ctx context.Context, bonds []bond) ([]bond, error) {
	var ids []manager.PackageID
	for _, b := range bonds {
		ids = append(ids, b.dependent)
	}
	demands, err := c.demandsOf(ctx, ids...)
	if err != nil {
		return nil, err
	}
	for i, demand := range demands {
		bonds[i].demand, bonds[i].wants = demand, demand.Range
	}
	return slices.DeleteFunc(bonds, func(b bond) bool { return b.wants == "" }), nil
}

// pluginBonds pairs each package that may be a plugin with each Fastify that may load it. The demands are left to withDemands.
func (s *state) pluginBonds(match func(bond) bool) (bonds []bond) {
	for i := range s.graph.Packages {
		id := s.idAt(i)
		isNamedSo := strings.Contains(id.Name, fastify) && id.Name != fastify && id.Name != fastifyHelper && s.isDeclared(id)
		if !s.has(id) || !isNamedSo && len(s.dependencyOf(i, fastifyHelper)) == 0 {
			continue
		}
		for _, provider := range s.serversOf(i) {
			for _, host := range s.dependencyOf(provider, fastify) {
				b := bond{dependent: id, host: s.idAt(host), alias: fastify, provider: cmp.Or(s.idAt(provider).Name, ".")}
				if s.has(b.host) && match(b) && !slices.Contains(bonds, b) {
					bonds = append(bonds, b)
				}
			}
		}
	}
	return bonds
}

// serversOf returns the packages whose Fastify may load a plugin. For the project's plugins, those
// are the project and what it runs that brings a Fastify of its own, such as Nest's adapter.
func (s *state) serversOf(plugin int) (servers []int) {
	for _, provider := range s.providers(plugin, fastify) {
		servers = append(servers, provider)
		if !s.isRoot(provider) {
			continue
		}
		for _, d := range s.graph.Packages[provider].Dependencies {
			bringsOne := slices.ContainsFunc(s.graph.Packages[d.To].Dependencies, func(own lockfile.Dependency) bool {
				return own.Name == fastify && own.Kind != lockfile.Peer
			})
			if bringsOne && d.Kind != lockfile.Development && !s.isRoot(d.To) {
				servers = append(servers, d.To)
			}
		}
	}
	return servers
}

// mayDemandAnother reports whether a plugin's new version is worth a fetch, beside a Fastify that keeps its line.
func (s *solver) mayDemandAnother(from manager.PackageID, to, host string) bool {
	r := s.registry.Cached(manager.PackageID{Name: from.Name, Version: to})
	return upgrade.IsMajor(from.Version, to) || from.Version != to && r != nil && excludes(r.Development.Value[fastify], host)
}

// looksMadeFor guesses from the registry alone whether a plugin's release takes one of some versions of Fastify.
func looksMadeFor(r *manager.Release, hosts []string) bool {
	if tested := cmp.Or(r.Peers.Value[fastify], r.Development.Value[fastify]); tested != "" {
		return highestAdmitted(tested, hosts) != ""
	}
	// The helper's major versions have kept up with Fastify's.
	helper, ok := semver.ParseBound(strings.TrimLeft(r.Regular.Value[fastifyHelper], "^~>="))
	host, _ := semver.Parse(hosts[0])
	return !ok || helper.Major >= host.Major
}

// guessPlugin returns the version of a plugin that the registry suggests for one of hosts, or "".
func (s *solver) guessPlugin(ctx context.Context, plugin manager.PackageID, versions, hosts []string) (string, error) {
	to, _, err := s.chooseMember(ctx, plugin, versions, func(r *manager.Release) bool { return looksMadeFor(r, hosts) })
	return to, err
}

// fittingPlugins returns those of a plugin's versions whose code takes one of hosts, as far as few fetches show.
func (s *solver) fittingPlugins(ctx context.Context, plugin manager.PackageID, versions, hosts []string) ([]string, error) {
	guess, err := s.guessPlugin(ctx, plugin, versions, hosts)
	fits := func(version string) bool {
		var demands []fit.Demand
		if err == nil {
			demands, err = s.contents.demandsOf(ctx, manager.PackageID{Name: plugin.Name, Version: version})
		}
		return err == nil && (demands[0].Range == "" || highestAdmitted(demands[0].Range, hosts) != "")
	}
	if guess != "" && fits(guess) {
		return versions[slices.Index(versions, guess):], nil
	}
	for len(versions) > 0 && err == nil {
		line := sameLine(versions, versions[0])
		if fits(line[len(line)-1]) {
			first := sort.Search(len(line)-1, func(i int) bool { return fits(line[i]) })
			return versions[first:], err
		}
		versions = versions[len(line):]
	}
	return nil, err
}
