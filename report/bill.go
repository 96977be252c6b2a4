package report

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
)

// bill is what both SBOM formats list. It holds a registry package once, however many lockfiles have it.
type bill struct {
	// subject is what the bill describes: the project, or the scan if there are several.
	subject *billItem
	// items include the subject.
	items []*billItem
	byRef map[string]*billItem
}

type billItem struct {
	ref, name, version, purl string
	source, scope, license   string
	isProject                bool
	lockfiles                []string
	digests                  []digest
	// dependsOn holds refs.
	dependsOn []string
	findings  []render.Entry
}

// digest is a hash, whose algorithm is named by what follows "SHA", such as "512".
type digest struct{ sha, hex string }

func newBill(lockfiles []Lockfile) *bill {
	b := &bill{byRef: map[string]*billItem{}}
	var projects []string
	for _, l := range lockfiles {
		if len(l.Components) > 0 {
			projects = appendNew(projects, b.addLockfile(l).ref)
		}
	}
	if len(projects) == 1 {
		b.subject = b.byRef[projects[0]]
	} else {
		b.subject = &billItem{ref: "scan", name: "scanned projects", isProject: true, dependsOn: projects}
		b.items = slices.Insert(b.items, 0, b.subject)
	}
	for _, item := range b.items {
		item.dependsOn = slices.Compact(slices.Sorted(slices.Values(item.dependsOn)))
	}
	return b
}

// addLockfile returns the lockfile's project.
func (b *bill) addLockfile(l Lockfile) *billItem {
	components := slices.Clone(l.Components)
	project := &components[0]
	project.PURL = productOf(l)
	if project.Name == "." {
		project.Name = l.Project
	}
	added := lists.Map(components, func(c Component) *billItem { return b.add(l.Path, c) })
	for i, c := range components {
		for _, dependency := range c.DependsOn {
			if added[dependency] != added[i] {
				added[i].dependsOn = append(added[i].dependsOn, added[dependency].ref)
			}
		}
	}
	added[0].isProject = true
	return added[0]
}

func (b *bill) add(lockfile string, c Component) *billItem {
	const longestVersion = 1024
	ref := cmp.Or(c.PURL, render.PercentEncode(lockfile, "-._~/")+"#"+c.Source+":"+render.PercentEncode(c.NameAtVersion(), "-._~/@"))
	item := b.byRef[ref]
	if item == nil {
		item = &billItem{
			ref: ref, name: cmp.Or(c.Name, lockfile), version: render.Clip(c.Version, longestVersion), purl: c.PURL,
			source: c.Source, scope: c.Scope,
		}
		b.byRef[ref] = item
		b.items = append(b.items, item)
	} else if c.Scope == "prod" || item.scope == "dev" {
		// A package serves development alone only if every lockfile agrees.
		item.scope = c.Scope
	}
	item.license = cmp.Or(item.license, c.License)
	for _, d := range digestsOf(c.Integrity) {
		item.digests = appendNew(item.digests, d)
	}
	item.lockfiles = appendNew(item.lockfiles, lockfile)
	return item
}

// addFinding returns the item that e affects. Node.js and the package manager are no components, so theirs is the project.
func (b *bill) addFinding(e render.Entry, product string) *billItem {
	if e.Package.Pin != "" {
		return cmp.Or(b.byRef[product], b.subject)
	}
	// A report decoded from JSON has findings but no components.
	item := b.add(e.Lockfile, Component{Package: e.Package, Source: "registry"})
	item.findings = append(item.findings, e)
	return item
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// digestsOf reads Subresource Integrity values. Yarn Berry's checksum is of its
// own archive, not of the published package, and so gives none.
func digestsOf(integrity string) []digest {
	var digests []digest
	for value := range strings.FieldsSeq(integrity) {
		algorithm, encoded, _ := strings.Cut(value, "-")
		size := map[string]int{"sha1": 20, "sha256": 32, "sha384": 48, "sha512": 64}[algorithm]
		if sum, err := base64.StdEncoding.DecodeString(encoded); err == nil && size > 0 && len(sum) == size {
			digests = append(digests, digest{strings.TrimPrefix(algorithm, "sha"), hex.EncodeToString(sum)})
		}
	}
	return digests
}
