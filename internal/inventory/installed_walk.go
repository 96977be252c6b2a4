package inventory

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/js/installtree"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/lockfile"
)

const modulesFolder = "node_modules"

// none stands for no folder.
const none = -1

// outside stands for the project's folder when the file system's top is node_modules itself.
const outside = ".."

// stores are the folders of node_modules where pnpm, bun, Deno, Berry, vlt and aube keep each package in a
// folder of its own, beside links to what it needs.
var stores = []string{".pnpm", ".bun", ".deno", ".store", ".vlt", ".aube"}

// setAsideByPNPM is where pnpm moves what another manager installed: into this folder, or to .ignored_NAME.
// npm moves a package to .NAME-HASH while it replaces it, and leaves it there if it is interrupted.
const setAsideByPNPM = ".ignored"

// installedFolder is the folder of one package or workspace.
type installedFolder struct {
	// path has no links in it, unless one leads out of the file system.
	path string
	// alias is the name that the folder has in its node_modules, if it lies in one.
	alias string
	// isLinkedFolder is set for source code that a link leads to, as after npm link.
	isLinkedFolder bool
	// shipper is set if no manager installed the folder. It is the package, or the tool's cache, among whose files it lies.
	shipper *installedFolder

	// stated is the name and version in the folder's manifest.
	stated     release
	license    string
	needs      []lockfile.Dependency
	unreadable error
	// isMocked is set by the manifest that Berry writes in place of a package for another platform.
	isMocked bool

	// packages indexes the graph's: one, or several if the folder's identity is in dispute.
	packages   []int
	isRecorded bool
	// isProblem is set once the user has been told that the folder was not checked.
	isProblem bool
}

func (f *installedFolder) readManifest(fsys fs.FS) {
	m, err := project.Read(fsys, path.Join(f.path, project.FileName))
	if f.unreadable = err; err == nil {
		f.stated = release{m.Name, m.Version}
		f.license = strings.Clone(m.License())
		f.needs = lockfile.Declared(m)
		f.isMocked = m.Document.Get("mocked").True()
	}
}

// modulesWalk finds the packages below node_modules folders. Node.js loads from
// such a folder wherever it lies, so the walk looks for them among each package's files too.
type modulesWalk struct {
	*lockfile.Graph
	fsys  fs.FS
	links *linkResolver
	// tree and byPath index folders, where the roots come first.
	folders []*installedFolder
	tree    *installtree.Tree
	byPath  map[string]int
	// walked holds the real path of each folder that packages were looked for in, so that no loop of links matters.
	walked map[string]bool
	// unsearched holds the folders whose files searchShipped has yet to look among.
	unsearched []*installedFolder
	// shipper is the one that it is in at present.
	shipper *installedFolder
}

func newModulesWalk(fsys fs.FS, name string) *modulesWalk {
	return &modulesWalk{
		Graph: &lockfile.Graph{Path: name, Format: lockfile.Installed}, fsys: fsys,
		links: newLinkResolver(fsys), tree: installtree.New(0), byPath: map[string]int{}, walked: map[string]bool{},
	}
}

func (w *modulesWalk) register(f *installedFolder) int {
	w.byPath[f.path] = len(w.folders)
	w.folders = append(w.folders, f)
	return len(w.folders) - 1
}

func treeKey(dir string) string {
	if dir == "." || dir == outside {
		return ""
	}
	return dir
}

func (w *modulesWalk) unreadable(name string, err error) {
	gap, cause := lockfile.Gap{Path: name}, textfile.Cause(err).Error()
	if syntax, ok := errors.AsType[*doctree.Error](err); ok {
		gap.Line, cause = syntax.Line, syntax.Message
	}
	gap.Message = fmt.Sprintf("this cannot be read (%s), so what is installed here was not checked; look at it, and at its permissions",
		cause)
	w.Gaps = append(w.Gaps, gap)
}

// list returns the real path and the entries of a folder, the first time that it is asked for.
func (w *modulesWalk) list(dir string) (string, []fs.DirEntry) {
	target, err := w.links.real(dir)
	if errors.Is(err, errOutside) {
		w.leftOut(dir)
	} else if err != nil && !isAbsent(err) {
		w.unreadable(dir, err)
	}
	if err != nil || w.walked[target] {
		return "", nil
	}
	w.walked[target] = true
	entries, err := fs.ReadDir(w.fsys, target)
	if err != nil && !isAbsent(err) {
		w.unreadable(dir, err)
	}
	return target, entries
}

func (w *modulesWalk) leftOut(link string) {
	w.Gaps = append(w.Gaps, lockfile.Gap{Path: link,
		Message: "this link leads out of the scanned folder, so the packages there were not all checked; scan a folder that holds both"})
}

// walk visits the packages in modules, which are installed for the folder owner.
func (w *modulesWalk) walk(modules, owner string) {
	modules, entries := w.list(modules)
	for _, entry := range entries {
		switch name := entry.Name(); {
		case slices.Contains(stores, name):
			w.walkStore(path.Join(modules, name))
		case name == setAsideByPNPM:
			w.walk(path.Join(modules, name), path.Join(modules, name))
		case name[0] == '.' || entry.Type().IsRegular():
			w.visitSetAside(modules, entry)
		case isScopeFolder(name):
			scope, members := w.list(path.Join(modules, name))
			for _, member := range members {
				if member.Name()[0] != '.' && !member.Type().IsRegular() {
					w.visit(path.Join(scope, member.Name()), member, name+"/"+member.Name(), owner)
				} else {
					w.visitSetAside(scope, member)
				}
			}
		default:
			w.visit(path.Join(modules, name), entry, name, owner)
		}
	}
}

// visitSetAside takes a package that a manager renamed to make room for another. Nothing loads it now, but its install script has run.
func (w *modulesWalk) visitSetAside(parent string, entry fs.DirEntry) {
	if !entry.IsDir() {
		return
	}
	name := entry.Name()
	dir := path.Join(parent, name)
	f := installedFolder{path: dir}
	f.readManifest(w.fsys)
	// The folder must be named after its package, as those of tools' caches are not.
	own := path.Base(f.stated.name)
	if f.stated.version != "" && (name == setAsideByPNPM+"_"+own || strings.HasPrefix(name, "."+own+"-")) {
		w.links.noteReal(dir)
		w.folderAt(dir, "")
	} else {
		w.unsearched = append(w.unsearched, &f)
	}
}

// searchFiles walks each node_modules folder at any depth below dir, but for those that were walked before. It follows no other link.
func (w *modulesWalk) searchFiles(dir string) {
	entries, err := fs.ReadDir(w.fsys, dir)
	if err != nil && !isAbsent(err) {
		w.unreadable(dir, err)
	}
	for _, entry := range entries {
		if entry.Name() == modulesFolder {
			w.walk(path.Join(dir, modulesFolder), dir)
		} else if entry.IsDir() {
			w.searchFiles(path.Join(dir, entry.Name()))
		}
	}
}

func (w *modulesWalk) walkStore(store string) {
	store, entries := w.list(store)
	for _, entry := range entries {
		dir := path.Join(store, entry.Name())
		switch {
		case entry.Type().IsRegular():
		case entry.Name() == modulesFolder: // links, for packages that use what they do not declare
			w.walk(dir, store)
		default:
			w.walk(path.Join(dir, modulesFolder), w.links.realOrSame(dir))
			if own := path.Join(dir, "package"); path.Base(store) == ".store" && w.holdsMore(own, 0) {
				w.folderAt(w.links.realOrSame(own), "")
			}
		}
	}
}

// visit takes one entry of a node_modules folder.
func (w *modulesWalk) visit(dir string, entry fs.DirEntry, alias, owner string) {
	var index int
	if entry.IsDir() {
		w.links.noteReal(dir)
		index = w.folderAt(dir, alias)
	} else {
		index = w.follow(dir, alias)
	}
	if index != none {
		w.tree.Place(treeKey(owner), alias, index)
	}
}

// follow returns the folder that a link leads to, or none.
func (w *modulesWalk) follow(link, alias string) int {
	target, err := w.links.real(link)
	switch {
	case errors.Is(err, errOutside):
		f := &installedFolder{path: link, alias: alias, isLinkedFolder: !strings.Contains(target, modulesFolder)}
		w.Account.Seen++
		if f.readManifest(w.fsys); !f.isLinkedFolder {
			f.isProblem = true
			w.leftOut(link)
		}
		return w.register(f)
	case err != nil:
		if !isAbsent(err) {
			w.unreadable(link, err)
		}
		return none
	}
	if index, ok := w.byPath[target]; ok {
		return index
	}
	// The target is a package if it lies in a node_modules folder, which may be a store anywhere on the disk.
	modules, name := path.Split(target)
	if modules = path.Clean(modules); isScopeFolder(path.Base(modules)) {
		modules, name = path.Dir(modules), path.Base(modules)+"/"+name
	}
	switch {
	case path.Base(modules) == modulesFolder || w.walked[modules]:
		index := w.folderAt(target, name)
		w.walk(modules, path.Dir(modules))
		return index
	case path.Base(path.Dir(modules)) == ".store":
		return w.folderAt(target, "")
	case w.walked[target] || !w.holdsMore(target, 0):
		return none
	}
	f := &installedFolder{path: target, alias: alias, isLinkedFolder: true}
	f.readManifest(w.fsys)
	w.Account.Seen++
	index := w.register(f)
	w.walk(path.Join(target, modulesFolder), target)
	return index
}

// folderAt returns the package in a real folder, or none if it holds nothing.
func (w *modulesWalk) folderAt(dir, alias string) int {
	if index, ok := w.byPath[dir]; ok {
		return index
	}
	w.Account.Seen++
	f := &installedFolder{path: dir, alias: alias, shipper: w.shipper}
	f.readManifest(w.fsys)
	index := none
	switch {
	case isAbsent(f.unreadable) && !w.holdsMore(dir, 0):
		w.Account.LeaveOut("empty")
	case f.isMocked && !w.holdsMore(dir, 1):
		w.Account.LeaveOut("other-platform")
	default:
		index = w.register(f)
	}
	w.byPath[dir] = index
	w.walk(path.Join(dir, modulesFolder), dir)
	w.unsearched = append(w.unsearched, f)
	return index
}

// searchShipped looks among the files of every folder found so far, and of those that it finds there.
// It comes last, so that a link among them cannot make an installed package seem shipped.
func (w *modulesWalk) searchShipped() {
	for ; len(w.unsearched) > 0; w.unsearched = w.unsearched[1:] {
		w.shipper = w.unsearched[0]
		w.searchFiles(w.shipper.path)
	}
}

// holdsMore reports whether a folder has more entries than count, apart from node_modules. An uninstall can leave one with none.
func (w *modulesWalk) holdsMore(dir string, count int) bool {
	entries, err := fs.ReadDir(w.fsys, dir)
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name() == modulesFolder })
	return (err != nil && !isAbsent(err)) || len(entries) > count
}
