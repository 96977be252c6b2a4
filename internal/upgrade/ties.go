package upgrade

import (
	"cmp"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/spec"
	"github.com/fscan-dev/fscan/lockfile"
)

// Tie is a patch or a setting that a project has for some versions of a package.
// No package manager carries one over to another version.
type Tie struct {
	// Where names the file, and the setting in it, from the lockfile's folder.
	Where   string
	IsPatch bool

	// versions is a range, or empty for all versions.
	versions string
	// value is what a setting says of those versions.
	value string
}

// Ties holds a project's ties by the name of their package.
type Ties map[string][]Tie

// LostBy returns a tie that a move from one version to another would break.
// An empty to stands for the package's removal.
func (t Ties) LostBy(name, from, to string) (Tie, bool) {
	for _, tie := range t[name] {
		if !tie.covers(from) {
			continue
		}
		// A patch is written against one version's files, whichever versions its key allows.
		if tie.IsPatch {
			return tie, true
		}
		carriesOn := func(other Tie) bool { return other.Where == tie.Where && other.value == tie.value && other.covers(to) }
		if to != "" && !tie.covers(to) && !slices.ContainsFunc(t[name], carriesOn) {
			return tie, true
		}
	}
	return Tie{}, false
}

func (t Tie) covers(version string) bool {
	admits, _ := spec.Parse(t.versions).Admits(version)
	return admits || t.versions == ""
}

const patchSetting = "patchedDependencies"

// tiedSettings are the lists and maps of "name@versions" that change what is installed or run.
// Those that only exempt a version from a check, such as minimumReleaseAgeExclude, go with that version.
var tiedSettings = []string{
	patchSetting, "packageExtensions", "dependenciesMeta", "allowScripts",
	"allowBuilds", "onlyBuiltDependencies", "ignoredBuiltDependencies", "neverBuiltDependencies",
}

// ReadTies reads the ties of the project whose lockfile, g, is in dir.
func ReadTies(files fs.FS, dir string, g *lockfile.Graph) Ties {
	r := tieReader{files: files, dir: dir, ties: Ties{}, aliased: map[string][]string{}}
	for i := range g.Packages {
		for _, d := range g.Packages[i].Dependencies {
			if name := g.Packages[d.To].Name; name != d.Name && !slices.Contains(r.aliased[d.Name], name) {
				r.aliased[d.Name] = append(r.aliased[d.Name], name)
			}
		}
	}
	root := "."
	if g.Format == lockfile.PNPM {
		root = project.PNPMWorkspace(files, dir)
	}
	for _, file := range []string{project.PNPMSettings, project.BerrySettings} {
		r.readSettings(path.Join(root, file), r.read(path.Join(root, file)))
	}
	folders := []string{".", root}
	for _, index := range g.Roots {
		folders = append(folders, path.Clean(g.Packages[index].Dir))
	}
	for _, folder := range slices.Compact(slices.Sorted(slices.Values(folders))) {
		r.readManifest(folder)
	}
	return r.ties
}

type tieReader struct {
	files fs.FS
	dir   string
	ties  Ties
	// aliased holds the packages that are installed under each alias.
	aliased map[string][]string
}

func (r tieReader) read(file string) doctree.Node {
	return project.Place{File: file}.Read(r.files, r.dir)
}

func (r tieReader) add(selector string, tie Tie) {
	var name string
	name, tie.versions = spec.SplitName(selector)
	r.ties[name] = append(r.ties[name], tie)
}

func (r tieReader) readManifest(folder string) {
	file := path.Join(folder, project.FileName)
	top := r.read(file)
	if !top.Exists() {
		file = path.Join(folder, project.YAMLFileName)
		top = r.read(file)
	}
	r.readSettings(file, top)
	r.readSettings(file, top.Get("pnpm"))
	// LavaMoat writes "parent>name#version".
	for entry := range top.Get("lavamoat").Get("allowScripts").All() {
		selector := entry.Key()[strings.LastIndex(entry.Key(), ">")+1:]
		r.add(strings.Replace(selector, "#", "@", 1), Tie{Where: "lavamoat.allowScripts in " + file, value: entry.Text()})
	}
	// Yarn Berry writes "patch:name@npm%3A1.0.0#file".
	for entry := range top.Get("resolutions").All() {
		if patched, ok := strings.CutPrefix(entry.Text(), "patch:"); ok {
			patched, _, _ = strings.Cut(patched, "#")
			decoded, _ := url.PathUnescape(patched)
			r.add(cmp.Or(decoded, patched), Tie{Where: "resolutions in " + file, IsPatch: true})
		}
	}
	r.readPatchFolder(path.Join(folder, "patches"))
	for script := range top.Get("scripts").All() {
		for _, option := range patchFolderOption.FindAllStringSubmatch(script.Text(), -1) {
			r.readPatchFolder(path.Join(folder, strings.Trim(option[1], `"'`)))
		}
	}
}

func (r tieReader) readSettings(file string, settings doctree.Node) {
	for _, setting := range tiedSettings {
		for entry := range settings.Get(setting).All() {
			tie := Tie{Where: setting + " in " + file, IsPatch: setting == patchSetting}
			if entry.Key() == "" {
				r.add(entry.Text(), tie) // An item of a list.
			} else {
				tie.value = flatten(entry)
				r.add(entry.Key(), tie)
			}
		}
	}
}

// flatten writes a value so that it can be compared with another.
func flatten(node doctree.Node) string {
	parts := []string{node.Text()}
	for child := range node.All() {
		parts = append(parts, child.Key()+"("+flatten(child)+")")
	}
	return strings.Join(parts, "")
}

var (
	patchFolderOption = regexp.MustCompile(`--patch-dir[= ]+("[^"]*"|'[^']*'|[^\s;&|]+)`)
	// patchFileName matches patch-package's names, such as "parent++@scope+name+1.0.0+001+why.dev.patch".
	patchFileName = regexp.MustCompile(`(?:^|\+\+)((?:@[^+]+\+)?[^+@]+)[+#](\d+\.\d+\.\d+[^+]*?)(?:\+[^+].*|\.dev)?\.patch$`)
)

// readPatchFolder reads the names of patch-package's files, which say what they patch.
func (r tieReader) readPatchFolder(folder string) {
	start := path.Join(r.dir, folder)
	// Most projects have no such folder, and patch-package stops at one that it cannot read.
	_ = fs.WalkDir(r.files, start, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == "node_modules" {
			return fs.SkipDir
		}
		if parts := patchFileName.FindStringSubmatch(entry.Name()); parts != nil {
			installedAs := strings.Replace(parts[1], "+", "/", 1)
			tie := Tie{Where: path.Join(folder, strings.TrimPrefix(file, start+"/")), IsPatch: true}
			for _, name := range append([]string{installedAs}, r.aliased[installedAs]...) {
				r.add(name+"@"+parts[2], tie)
			}
		}
		return nil
	})
}
