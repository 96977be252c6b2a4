package inventory

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/js/installtree"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/js/spec"
	"github.com/fscan-dev/fscan/lockfile"
)

// installRecords is what the package managers wrote down in node_modules as they filled it.
// A record that is absent or unreadable claims nothing.
type installRecords struct {
	byFolder map[string]lockfile.Package
	// byAlias is Yarn 1's. A package with no name stands for an address that names none.
	byAlias map[string][]lockfile.Package
}

func readInstallRecords(fsys fs.FS, modules, projectDir string) installRecords {
	r := installRecords{byFolder: map[string]lockfile.Package{}, byAlias: map[string][]lockfile.Package{}}
	read := func(name string) doctree.Node { return readRecord(fsys, path.Join(modules, name)) }
	links := newLinkResolver(fsys)
	place := func(location string, p lockfile.Package) {
		dir := path.Join(projectDir, location)
		if below, ok := strings.CutPrefix(location, modulesFolder+"/"); ok {
			dir = path.Join(links.realOrSame(modules), below)
		}
		r.byFolder[dir] = p
	}
	for entry := range read(".yarn-state.yml").All() {
		for location := range entry.Get("locations").All() {
			place(location.Text(), claimOfLocator(entry.Key()))
		}
	}
	for entry := range read(".modules.yaml").Get("hoistedLocations").All() {
		// pnpm 8 starts the key with a slash.
		name, reference := spec.SplitName(strings.TrimPrefix(before(entry.Key(), "("), "/"))
		for location := range entry.All() {
			if spec.LooksLikeVersion(reference) {
				place(strings.ReplaceAll(location.Text(), `\`, "/"), lockfile.Package{Name: name, Version: reference, Source: lockfile.Registry})
			}
		}
	}
	for entry := range read(".package-lock.json").Get("packages").All() {
		if p, ok := claimOfNPMEntry(entry); ok {
			place(entry.Key(), p)
		}
	}
	for entry := range read(".yarn-integrity").Get("lockfileEntries").All() {
		alias, _ := spec.SplitName(entry.Key())
		download := lockfile.ParseDownload(entry.Text())
		isSame := func(p lockfile.Package) bool { return p.Name == download.Name && p.Version == download.Version }
		if !slices.ContainsFunc(r.byAlias[alias], isSame) {
			r.byAlias[alias] = append(r.byAlias[alias], lockfile.Package{Name: download.Name, Version: download.Version, Source: lockfile.Registry})
		}
	}
	return r
}

// readRecord reads a file in JSON or YAML; pnpm has written both under one name.
func readRecord(fsys fs.FS, name string) doctree.Node {
	data, err := textfile.Read(fsys, name)
	if err != nil {
		return doctree.Node{}
	}
	if document, err := doctree.ParseJSON(data); err == nil {
		return document
	}
	if documents, _ := doctree.ParseYAML(data); len(documents) > 0 {
		return documents[0]
	}
	return doctree.Node{}
}

func claimOfNPMEntry(entry doctree.Node) (lockfile.Package, bool) {
	_, alias := installtree.SplitPath(entry.Key())
	resolved := entry.Get("resolved").Text()
	p := lockfile.Package{Name: cmp.Or(entry.Get("name").Text(), alias), Version: entry.Get("version").Text(), Source: lockfile.Registry}
	if resolved != "" {
		p.Download = lockfile.ParseDownload(resolved)
	}
	source := lockfile.Source(spec.SourceOf(resolved))
	if (source == lockfile.Git && strings.Contains(resolved, ":")) || strings.HasPrefix(resolved, "file:") {
		p.Source = source
	}
	return p, alias != "" && p.Version != ""
}

// claimOfLocator reads Berry's "name@npm:1.0.0", which may be patched or have a "virtual:HASH#" for its peers.
func claimOfLocator(locator string) lockfile.Package {
	name, reference := spec.SplitName(locator)
	name, reference = spec.Unpatch(name, reference)
	if version := before(strings.TrimPrefix(reference, "npm:"), "::"); spec.LooksLikeVersion(version) {
		return lockfile.Package{Name: name, Version: version, Source: lockfile.Registry}
	}
	if source := lockfile.Source(spec.SourceOf(reference)); source != lockfile.Registry && source != lockfile.Workspace {
		return lockfile.Package{Name: name, Source: source}
	}
	return lockfile.Package{Name: name, Source: lockfile.File}
}

// claimOfStore reads the name that a manager gave a package's folder in its store:
//
//	.pnpm/@scope+name@1.0.0_peer@2.0.0/node_modules/@scope/name
//	.bun/@scope+name@1.0.0+0123abcd/node_modules/@scope/name
//	.vlt/~npm~@scope+name@1.0.0~peer.1/node_modules/@scope/name
//	.store/@scope-name-npm-1.0.0-0123456789/package
func claimOfStore(dir string, stated lockfile.Package) (lockfile.Package, bool) {
	if path.Base(dir) == "package" && path.Base(path.Dir(path.Dir(dir))) == ".store" {
		return claimOfBerryStore(path.Base(path.Dir(dir)), stated)
	}
	holder, name := installtree.SplitPath(dir)
	key := path.Base(holder)
	if path.Base(path.Dir(holder)) == ".vlt" {
		key = releaseInVltKey(key)
	}
	reference, isOwn := strings.CutPrefix(key, strings.ReplaceAll(name, "/", "+")+"@")
	if !isOwn || !strings.HasPrefix(path.Base(path.Dir(holder)), ".") {
		return lockfile.Package{}, false
	}
	version := before(before(before(reference, "_"), "+"), "(")
	// pnpm cuts a long name short, to 60 characters on Windows, and ends it with a hash.
	const shortestCut = 60
	isCut := len(key) >= shortestCut && strings.Count(reference, "_") == 1 && strings.HasPrefix(stated.Version, version)
	if _, isVersion := semver.Parse(version); !isVersion || isCut {
		return lockfile.Package{}, false
	}
	return lockfile.Package{Name: name, Version: version, Source: lockfile.Registry}, true
}

// releaseInVltKey returns the "@scope+name@1.0.0" in a key of vlt's, or "" if the package is from no registry.
// The fields are the kind, which is empty for a registry, then its name and the release. Older keys have · and § for ~ and +.
func releaseInVltKey(key string) string {
	fields := strings.Split(strings.NewReplacer("·", "~", "§", "+", "__", "_").Replace(key), "~")
	if len(fields) < 3 || fields[0] != "" {
		return ""
	}
	return fields[2]
}

// claimOfCNPM reads the names that cnpm gives folders, "_name@1.0.0@name" and "_@scope_name@1.0.0@@scope/name".
func claimOfCNPM(alias string) (lockfile.Package, bool) {
	rest, isMarked := strings.CutPrefix(alias, "_")
	_, rest = spec.SplitName(rest)
	version, name, _ := strings.Cut(rest, "@")
	return lockfile.Package{Name: name, Version: version, Source: lockfile.Registry}, isMarked && name != "" && spec.LooksLikeVersion(version)
}

// isScopeFolder reports whether a folder in node_modules holds the packages of a scope, and is none itself.
func isScopeFolder(name string) bool {
	claim, isCNPMs := claimOfCNPM(name)
	return strings.HasPrefix(name, "@") || (isCNPMs && strings.HasPrefix(claim.Name, "@"))
}

func claimOfBerryStore(key string, stated lockfile.Package) (lockfile.Package, bool) {
	const protocol = "-npm-"
	at, hashAt := strings.LastIndex(key, protocol), strings.LastIndexByte(key, '-')
	if at < 0 || hashAt < at+len(protocol) {
		return lockfile.Package{}, false
	}
	name, version := key[:at], key[at+len(protocol):hashAt]
	if name == strings.ReplaceAll(stated.Name, "/", "-") {
		name = stated.Name
	} else if strings.HasPrefix(name, "@") {
		name = strings.Replace(name, "-", "/", 1) // a guess, since a scope may have a dash too
	}
	_, isVersion := semver.Parse(version)
	return lockfile.Package{Name: name, Version: version, Source: lockfile.Registry}, isVersion
}

func before(s, separator string) string {
	s, _, _ = strings.Cut(s, separator)
	return s
}
