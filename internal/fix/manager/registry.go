package manager

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/js/semver"
)

// viewOne runs a command that describes one version and lists the others.
func viewOne(ctx context.Context, t *tool, name, version string, command ...string) ([]Release, error) {
	if version != "" {
		name += "@" + version
	}
	out, err := t.run(ctx, queryTimeout, append(command, "--", name)...)
	if err != nil {
		return nil, err
	}
	return decodeReleases(out)
}

// Registry remembers what the package manager said exists. It is safe for concurrent use.
type Registry struct {
	manager Manager

	mu       sync.Mutex
	packages map[string]*registryPackage
	// down holds the failure of each scope whose registry cannot be reached or logged in to.
	down map[string]error
	// slots bounds the runs of the manager that ask at once.
	slots chan struct{}
	// queue is nil for a manager that takes one question a run.
	queue *queue
}

type registryPackage struct {
	mu               sync.Mutex
	listed, complete bool
	// isSearched is set once a question has followed the first answer.
	isSearched bool
	err        error
	versions   []semver.Version
	// releases has nil for a version that is known not to exist.
	releases map[string]*Release
}

// parallelQueries is how many runs of the manager ask the registry at once.
const parallelQueries = 8

// NewRegistry returns a Registry that asks m.
func NewRegistry(m Manager) *Registry {
	slots := make(chan struct{}, parallelQueries)
	r := &Registry{manager: m, packages: map[string]*registryPackage{}, down: map[string]error{}, slots: slots}
	if gatherer, ok := m.(Gatherer); ok {
		r.queue = &queue{manager: gatherer}
	}
	return r
}

// lockPackage returns a package's record, locked.
func (r *Registry) lockPackage(name string) *registryPackage {
	r.mu.Lock()
	p := r.packages[name]
	if p == nil {
		p = &registryPackage{releases: map[string]*Release{}}
		r.packages[name] = p
	}
	r.mu.Unlock()
	p.mu.Lock()
	return p
}

// Versions lists what is published, lowest first. It may leave out prereleases.
func (r *Registry) Versions(ctx context.Context, name string) ([]semver.Version, error) {
	p := r.lockPackage(name)
	defer p.mu.Unlock()
	r.list(ctx, p, name)
	return p.versions, p.err
}

func (r *Registry) list(ctx context.Context, p *registryPackage, name string) {
	if p.listed {
		return
	}
	var releases []Release
	releases, p.err = r.ask(ctx, name, "")
	p.learn(releases)
	p.listed = true
}

// learn keeps an answer. Every manager's lists the other versions too, but for npm's about a prerelease.
func (p *registryPackage) learn(releases []Release) {
	all := map[string]bool{}
	for i, one := range releases {
		// Asked for a version that it lacks, yarn 1 describes the latest under that number.
		if len(one.Versions.Value) == 0 || slices.Contains(one.Versions.Value, one.Version) {
			p.releases[one.Version], all[one.Version] = &releases[i], true
		}
		for _, version := range one.Versions.Value {
			all[version] = true
		}
	}
	if p.listed {
		return
	}
	for version := range all {
		if v, ok := semver.Parse(version); ok {
			p.versions = append(p.versions, v)
		}
	}
	slices.SortFunc(p.versions, semver.Version.Compare)
	p.listed, p.complete = true, len(releases) >= len(p.versions)
}

// Release describes one version. It returns nil if that is not published.
func (r *Registry) Release(ctx context.Context, id PackageID) (*Release, error) {
	p := r.lockPackage(id.Name)
	defer p.mu.Unlock()
	v, isVersion := semver.Parse(id.Version)
	if !p.listed && isVersion && v.Prerelease == "" {
		// One answer then serves for both. If it fails, the list tells why.
		if releases, err := r.ask(ctx, id.Name, v.String()); err == nil {
			p.learn(releases)
		}
	}
	r.list(ctx, p, id.Name)
	if known, ok := p.releases[id.Version]; ok || p.err != nil {
		return known, p.err
	}
	listed := slices.Contains(p.versions, v)
	if !isVersion || !listed && v.Prerelease == "" {
		return nil, nil
	}
	releases, err := r.ask(ctx, id.Name, v.String(), p.unknownNear(id.Name, v)...)
	p.isSearched = true
	if err != nil && (listed || ctx.Err() != nil) {
		return nil, err
	}
	// Yarn Berry answers with the latest version when it lacks the one asked for.
	p.releases[id.Version] = nil
	p.learn(releases)
	return p.releases[id.Version], nil
}

// Cached describes a version if that costs no run of the manager, or returns nil.
func (r *Registry) Cached(id PackageID) *Release {
	p := r.lockPackage(id.Name)
	defer p.mu.Unlock()
	return p.releases[id.Version]
}

func (r *Registry) ask(ctx context.Context, name, version string, others ...PackageID) ([]Release, error) {
	if !IsPlainName(name) {
		return nil, refusal.New(refusal.Unsupported, "Upgrade it by hand.",
			"%q is not a name that can be passed to a package manager safely.", name)
	}
	scope := ""
	if name[0] == '@' {
		scope, _, _ = strings.Cut(name, "/")
	}
	if r.queue != nil && r.failureOf(scope) == nil {
		if releases := r.queue.ask(ctx, PackageID{name, version}, others); releases != nil {
			return releases, nil
		}
	}
	r.slots <- struct{}{}
	defer func() { <-r.slots }()
	if err := r.failureOf(scope); err != nil {
		return nil, err
	}

	releases, err := r.manager.View(ctx, name, version)
	switch {
	case err == nil || ctx.Err() != nil || refusal.Is(err, refusal.ManagerMissing):
		return releases, err
	case IsUnreachable(err):
		return nil, r.markDown(scope, Unreachable(err))
	case IsUnauthorized(err):
		return nil, r.markDown(scope, Unauthorized(err))
	}
	return nil, refusal.New(refusal.Registry, "Check that the registry is up and that you may read the package, then run fscan fix again.",
		"The registry did not list %s: %v", name, err)
}

func (r *Registry) failureOf(scope string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.down[scope]
}

// markDown ends the questions about a scope. It returns the first failure, so
// that the report tells of one.
func (r *Registry) markDown(scope string, err error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.down[scope] == nil {
		r.down[scope] = err
	}
	return r.down[scope]
}

// Unreachable is the refusal for a registry that gives no answer.
func Unreachable(err error) error {
	return refusal.New(refusal.Registry, "Run fscan fix again when it is up.", "The registry cannot be reached: %v", err)
}

// IsPlainName reports whether a manager can only read name as a registry package,
// and not as a path or an address, and whether Windows' command files pass it on whole.
func IsPlainName(name string) bool {
	if scoped, ok := strings.CutPrefix(name, "@"); ok {
		name = strings.Replace(scoped, "/", "", 1)
	}
	return name != "" && name[0] != '.' && name[0] != '~' && !strings.ContainsFunc(name, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("-._~", r)
	})
}

// Unauthorized is the refusal for a registry that wants credentials.
func Unauthorized(err error) error {
	return refusal.New(refusal.Registry, "Log in to the registry, then run fscan fix again.",
		"The registry wants valid credentials: %v", err)
}

// IsComplete reports whether the manager described all of a package's releases in one answer.
func (r *Registry) IsComplete(name string) bool {
	p := r.lockPackage(name)
	defer p.mu.Unlock()
	return p.complete
}
