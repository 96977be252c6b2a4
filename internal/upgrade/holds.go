package upgrade

import (
	"slices"
	"sync"

	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/spec"
	"github.com/fscan-dev/fscan/lockfile"
)

// Holder is who writes the request behind an edge, and so must act for it to change.
type Holder int

// The holders, in the order in which they are looked for.
const (
	ByProject   Holder = iota // The project or one of its workspaces declares it.
	ByBundle                  // The copy ships inside another package.
	ByExtension               // The project's packageExtensions add it to a package.
	ByParent                  // A package asks for it.
)

// Hold is one edge that keeps a version installed.
type Hold struct {
	lockfile.Dependent
	By Holder
	// Extension is set for ByExtension.
	Extension Extension
	// IsOverridden is set if an override that allows the version takes the request's place.
	IsOverridden bool
}

// Holders answers what holds a version, for a scan's advice and for fix alike. It is safe for concurrent use.
type Holders struct {
	graph      *lockfile.Graph
	dependents [][]lockfile.Dependent
	settings   Settings
	// aliases holds the names by which packages are known that are not their own.
	aliases map[string]bool

	mu        sync.Mutex
	overrides *project.Overrides
}

// NewHolders prepares the answers for a graph that m wrote under these settings.
func NewHolders(m project.Manager, settings Settings, g *lockfile.Graph, dependents [][]lockfile.Dependent) *Holders {
	var rules []project.Override
	for _, named := range settings.Overrides {
		rules = append(rules, named...)
	}
	h := &Holders{graph: g, dependents: dependents, settings: settings, aliases: map[string]bool{}, overrides: m.NewOverrides(rules, g)}
	if len(rules) == 0 {
		return h
	}
	for _, d := range slices.Concat(dependents...) {
		if d.Name != g.Packages[d.To].Name {
			h.aliases[d.Name] = true
		}
	}
	return h
}

// Of returns the edges to the copies of one version, and the overrides that keep it where it is.
func (h *Holders) Of(copies []int) (holds []Hold, overrides []project.Override) {
	for _, index := range copies {
		pkg := &h.graph.Packages[index]
		keep := func(rule project.Override) bool {
			request := spec.Parse(rule.Spec)
			if admits, _ := request.Admits(pkg.Version); !admits || request.Package(rule.Name) != pkg.Name {
				return false
			}
			isSame := func(other project.Override) bool {
				return other.File == rule.File && slices.Equal(other.Keys, rule.Keys)
			}
			if !slices.ContainsFunc(overrides, isSame) {
				overrides = append(overrides, rule)
			}
			return true
		}
		for _, d := range h.dependents[index] {
			hold := h.holdOf(d)
			for _, rule := range h.OverridesOn(d) {
				hold.IsOverridden = keep(rule) || hold.IsOverridden
			}
			holds = append(holds, hold)
		}
		// Yarn 1 locks what an override names, even where nothing asks for it.
		if h.graph.Format == lockfile.Yarn {
			for _, rule := range h.settings.Overrides[pkg.Name] {
				keep(rule)
			}
		}
	}
	return holds, overrides
}

func (h *Holders) holdOf(d lockfile.Dependent) Hold {
	pkg := &h.graph.Packages[d.To]
	extension, isExtended := h.settings.ExtensionFor(h.graph.Packages[d.From].Name, d.Name, pkg.Version)
	switch {
	case d.Direct:
		return Hold{Dependent: d, By: ByProject}
	case pkg.Bundled:
		return Hold{Dependent: d, By: ByBundle}
	case isExtended:
		return Hold{Dependent: d, By: ByExtension, Extension: extension}
	}
	return Hold{Dependent: d, By: ByParent}
}

// OverridesOn lists the overrides that may apply to an edge.
func (h *Holders) OverridesOn(d lockfile.Dependent) (rules []project.Override) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, rule := range h.overrides.ByName[d.Name] {
		widest := rule
		if h.hasUnclearParent(rule) {
			widest.Parents = nil
		}
		// pnpm records a request as it is after the overrides, if at all.
		if d.Spec == "" || h.graph.Format == lockfile.PNPM {
			widest.Range = ""
		}
		if h.overrides.Applies(widest, d.From, d.Spec) {
			rules = append(rules, rule)
		}
	}
	return rules
}

// LacksParentOf reports whether an override is limited to a parent that the project does not have.
func (h *Holders) LacksParentOf(rule project.Override) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	for from := range h.graph.Packages {
		if h.overrides.IsUnderParent(rule, from) {
			return false
		}
	}
	return !h.hasUnclearParent(rule)
}

// hasUnclearParent reports whether a rule names a parent by a pattern or an alias, which is not followed.
func (h *Holders) hasUnclearParent(rule project.Override) bool {
	return slices.ContainsFunc(rule.Parents, func(parent project.Selector) bool {
		return !project.IsPackageName(parent.Name) || h.aliases[parent.Name]
	})
}
