package report

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"

	cdx "github.com/CycloneDX/cyclonedx-go"

	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// cdxInventory holds a registry package once, however many lockfiles have it.
type cdxInventory struct {
	// root is what the bill describes: the project, or the scan if there are several.
	root  *cdxNode
	nodes []*cdxNode
	byRef map[string]*cdxNode
}

type cdxNode struct {
	cdx.Component
	dependsOn []string
}

func newCDXInventory(lockfiles []Lockfile) *cdxInventory {
	inv := &cdxInventory{byRef: map[string]*cdxNode{}}
	var projects []string
	for _, l := range lockfiles {
		if len(l.Components) > 0 {
			projects = append(projects, inv.addLockfile(l).BOMRef)
		}
	}
	if len(projects) == 1 {
		inv.root = inv.byRef[projects[0]]
		return inv
	}
	inv.root = &cdxNode{cdx.Component{Type: cdx.ComponentTypeApplication, BOMRef: "scan", Name: "scanned projects"}, projects}
	inv.nodes = slices.Insert(inv.nodes, 0, inv.root)
	return inv
}

// addLockfile returns the lockfile's project.
func (inv *cdxInventory) addLockfile(l Lockfile) *cdxNode {
	added := lists.Map(l.Components, func(c Component) *cdxNode { return inv.add(l.Path, c) })
	for i, c := range l.Components {
		for _, dependency := range c.DependsOn {
			if added[dependency] != added[i] {
				added[i].dependsOn = append(added[i].dependsOn, added[dependency].BOMRef)
			}
		}
	}
	added[0].Type = cdx.ComponentTypeApplication
	return added[0]
}

func (inv *cdxInventory) add(lockfile string, c Component) *cdxNode {
	const longestVersion = 1024
	ref := cmp.Or(c.PURL, render.PercentEncode(lockfile, "-._~/")+"#"+c.Source+":"+render.PercentEncode(c.NameAtVersion(), "-._~/@"))
	node := inv.byRef[ref]
	// A package is excluded, CycloneDX's word for not used at run time, only if every lockfile agrees.
	scope := map[string]cdx.Scope{"prod": cdx.ScopeRequired, "dev": cdx.ScopeExcluded}[c.Scope]
	if node == nil {
		node = &cdxNode{Component: cdx.Component{
			Type: cdx.ComponentTypeLibrary, BOMRef: ref, PackageURL: c.PURL, Scope: scope,
			Name: cmp.Or(c.Name, lockfile), Version: render.Clip(c.Version, longestVersion),
		}}
		if group, name, scoped := strings.Cut(c.Name, "/"); scoped && strings.HasPrefix(group, "@") {
			node.Group, node.Name = group, name
		}
		if c.PURL == "" {
			node.Properties = appendTo(nil, cdxProperty("source", c.Source))
		}
		inv.byRef[ref] = node
		inv.nodes = append(inv.nodes, node)
	} else if scope == cdx.ScopeRequired || node.Scope == cdx.ScopeExcluded {
		node.Scope = scope
	}
	for _, hash := range cdxHashes(c.Integrity) {
		node.Hashes = appendNew(node.Hashes, hash)
	}
	node.Properties = appendNew(node.Properties, cdxProperty("lockfile", lockfile))
	return node
}

// addEvidence records where the project's source uses the component, as e's usage shows.
func (node *cdxNode) addEvidence(e render.Entry) {
	if e.Usage == nil || len(e.Usage.Evidence) == 0 {
		return
	}
	if node.Evidence == nil {
		node.Evidence = &cdx.Evidence{}
	}
	for _, evidence := range e.Usage.Evidence {
		context := plaintext.Line(render.JoinSentences(e.Advisory.ID+": "+render.UsageLabel(e.Usage), evidence.Detail))
		occurrence := cdx.EvidenceOccurrence{Location: evidence.Path, Line: &evidence.Line, AdditionalContext: context}
		node.Evidence.Occurrences = appendTo(node.Evidence.Occurrences, occurrence)
	}
}

// list returns every component but the root, and the whole graph.
func (inv *cdxInventory) list() ([]cdx.Component, []cdx.Dependency) {
	components, dependencies := make([]cdx.Component, 0, len(inv.nodes)), make([]cdx.Dependency, 0, len(inv.nodes))
	for _, node := range inv.nodes {
		if node != inv.root {
			components = append(components, node.Component)
		}
		slices.Sort(node.dependsOn)
		dependsOn := append([]string{}, slices.Compact(node.dependsOn)...)
		dependencies = append(dependencies, cdx.Dependency{Ref: node.BOMRef, Dependencies: &dependsOn})
	}
	return components, dependencies
}

func appendNew[T comparable](list *[]T, item T) *[]T {
	if list != nil && slices.Contains(*list, item) {
		return list
	}
	return appendTo(list, item)
}

// cdxHashes reads Subresource Integrity values. Yarn Berry's checksum is of its
// own archive, not of the published package, and so gives none.
func cdxHashes(integrity string) []cdx.Hash {
	var hashes []cdx.Hash
	for value := range strings.FieldsSeq(integrity) {
		algorithm, encoded, _ := strings.Cut(value, "-")
		size := map[string]int{"sha1": 20, "sha256": 32, "sha384": 48, "sha512": 64}[algorithm]
		if digest, err := base64.StdEncoding.DecodeString(encoded); err == nil && size > 0 && len(digest) == size {
			name := cdx.HashAlgorithm("SHA-" + strings.TrimPrefix(algorithm, "sha"))
			hashes = append(hashes, cdx.Hash{Algorithm: name, Value: hex.EncodeToString(digest)})
		}
	}
	return hashes
}
