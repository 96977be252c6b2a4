package inventory

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/account"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/js/spec"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/lockfile"
)

// ReadInstalled reads what is in the node_modules folder at name, and in those of
// its project's workspaces. Links are followed as far as fsys reaches.
//
// A package can rewrite its own package.json, so the package manager's records, the project's
// lockfile and the folder's name count too. Where they disagree, the graph has a package for each claim,
// and a Stale gap says so. The other gaps are folders and manifests that cannot be read.
// Every error is an [*lockfile.Error].
func ReadInstalled(fsys fs.FS, name string) (*lockfile.Graph, error) {
	if _, err := fs.ReadDir(fsys, name); err != nil {
		return nil, &lockfile.Error{Path: name, Message: textfile.Cause(err).Error() + "; check the folder and its permissions", Cause: err}
	}
	r := installedReader{modulesWalk: newModulesWalk(fsys, name)}
	projectDir := r.links.realOrSame(path.Dir(name))
	if name == "." {
		projectDir = outside
	}
	r.addRoots(projectDir)
	r.walk(name, projectDir)
	for _, root := range r.folders[1:len(r.Roots)] {
		r.walk(path.Join(root.path, modulesFolder), root.path)
	}
	r.searchShipped()
	r.records = readInstallRecords(fsys, name, projectDir)
	r.noteRequests(projectDir)
	for _, f := range r.folders[len(r.Roots):] {
		r.identify(f)
	}
	if projectDir != outside {
		r.compareWithLockfiles(projectDir)
	}
	r.linkFolders()
	r.noteEmptyInstall()
	r.settleAccount()
	return r.settle(), nil
}

// installedReader turns the folders of a walk into packages.
type installedReader struct {
	*modulesWalk
	records installRecords
	aliases map[aliasing]bool
	// overridden holds the names that the project's overrides replace.
	overridden map[string]bool
	// present holds the name and version in each manifest.
	present map[release]bool
}

// aliasing is a request by a name that need not be the package's own. target is the package that it names, if any.
type aliasing struct{ name, target string }

func (r *installedReader) addRoots(projectDir string) {
	dirs := []string{"."}
	if projectDir != outside {
		dirs = append(dirs, project.WorkspaceFolders(r.fsys, projectDir)...)
	}
	for _, dir := range dirs {
		f := &installedFolder{path: r.links.realOrSame(path.Join(projectDir, dir))}
		if projectDir != outside {
			f.readManifest(r.fsys)
		}
		f.packages = []int{r.AddRoot(dir, f.stated.name, f.stated.version, 0)}
		r.register(f)
	}
}

// noteEmptyInstall keeps a tree that was never filled from passing for one that needs nothing.
func (r *installedReader) noteEmptyInstall() {
	declaresAny := slices.ContainsFunc(r.folders, func(f *installedFolder) bool { return len(f.needs) > 0 })
	if declaresAny && len(r.folders) == len(r.Roots) {
		r.Gaps = append(r.Gaps, lockfile.Gap{Path: r.Path, Stale: true,
			Message: "holds none of the packages that the project asks for; run its install"})
	}
}

// noteRequests gathers what may explain a folder whose name is not its package's.
func (r *installedReader) noteRequests(projectDir string) {
	r.aliases = map[aliasing]bool{}
	r.overridden = map[string]bool{}
	r.present = map[release]bool{}
	note := func(name, request string) {
		if target, _, isAlias := spec.Alias(request); isAlias {
			r.aliases[aliasing{name, target}] = true
		} else if lockfile.Source(spec.SourceOf(request)) != lockfile.Registry || strings.HasPrefix(request, "catalog:") {
			r.aliases[aliasing{name, ""}] = true
		}
	}
	for _, f := range r.folders {
		r.present[f.stated] = true
		for _, d := range f.needs {
			note(d.Name, d.Spec)
		}
	}
	for _, manager := range project.Managers {
		for _, override := range manager.ReadOverrides(r.fsys, projectDir) {
			r.overridden[override.Name] = true
			note(override.Name, override.Spec)
		}
	}
}

// identify adds a package for each thing that a folder is said to hold.
func (r *installedReader) identify(f *installedFolder) {
	stated := lockfile.Package{Name: cmp.Or(f.stated.name, f.alias), Version: f.stated.version, Source: lockfile.Registry}
	if f.isLinkedFolder {
		stated.Source = lockfile.File
		f.packages = []int{r.Add(stated)}
		return
	}
	claims, witness := r.claimsOn(f, stated)
	if f.shipper != nil && stated.Version == "" && witness != byManager {
		// A bundler leaves such folders, with code and no manifest.
		claims, stated.Source = nil, lockfile.Bundle
	}
	var others []string
	for _, claim := range claims {
		claim.Name = cmp.Or(claim.Name, stated.Name)
		if claim.Source != lockfile.Registry {
			claim.Name, claim.Version = stated.Name, stated.Version
		}
		f.packages = append(f.packages, r.Add(claim))
		if !isSameRelease(claim, stated) {
			others = append(others, plaintext.Request(claim.Name, claim.Version))
		}
	}
	f.isRecorded = len(claims) > 0 && witness == byManager
	hasIdentity := stated.Version != ""
	if len(claims) == 0 || (len(others) == len(claims) && hasIdentity) {
		f.packages = append(f.packages, r.Add(stated))
	}
	file := path.Join(f.path, project.FileName)
	switch {
	case f.shipper != nil && !errors.Is(f.unreadable, fs.ErrPermission):
		// No manager put it there, so an odd manifest is no sign of tampering.
	case len(others) > 0 && hasIdentity:
		r.Gaps = append(r.Gaps, lockfile.Gap{Path: file, Stale: true, Message: fmt.Sprintf(
			"this says %.200s, but %s says %.200s; each was checked, since malware rewrites its manifest to hide; "+
				"if nobody edited it, find out what did",
			plaintext.Request(stated.Name, stated.Version), witness, strings.Join(others, " or "))})
	case len(others) > 0:
		r.Gaps = append(r.Gaps, lockfile.Gap{Path: file, Stale: true, Message: fmt.Sprintf(
			"this is missing or gives no version, so the package was checked as %.200s, which %s says; if nobody edited it, "+
				"find out what did",
			strings.Join(others, " or "), witness)})
	case f.unreadable != nil && !errors.Is(f.unreadable, fs.ErrNotExist):
		f.isProblem = true
		r.unreadable(file, f.unreadable)
	}
}

const (
	byManager = "the package manager's record"
	byFolder  = "its folder's name"
)

// claimsOn returns what a folder holds according to anything but its own manifest.
func (r *installedReader) claimsOn(f *installedFolder, stated lockfile.Package) (claims []lockfile.Package, witness string) {
	if claim, ok := r.records.byFolder[f.path]; ok {
		return []lockfile.Package{claim}, byManager
	}
	if claim, ok := claimOfStore(f.path, stated); ok {
		return []lockfile.Package{claim}, byManager
	}
	// Yarn 1 does not say where it put each version, so an unknown one stands for all that are nowhere else.
	for _, claim := range r.records.byAlias[f.alias] {
		if claim.Name == "" { // The address names no package, so this could be anything.
			return nil, ""
		} else if isSameRelease(claim, stated) {
			return []lockfile.Package{claim}, byManager
		} else if !r.present[release{claim.Name, claim.Version}] {
			claims = append(claims, claim)
		}
	}
	if len(claims) > 0 {
		return claims, byManager
	}
	if claim, ok := claimOfCNPM(f.alias); ok {
		return []lockfile.Package{claim}, byFolder
	}
	isAlias := r.aliases[aliasing{f.alias, stated.Name}] || r.aliases[aliasing{f.alias, ""}]
	if !isAlias && !strings.EqualFold(f.alias, stated.Name) && f.alias != "" {
		return []lockfile.Package{{Name: f.alias, Version: stated.Version, Source: lockfile.Registry}}, byFolder
	}
	return nil, ""
}

// isSameRelease allows for registries, which drop a version's "v" and build number.
func isSameRelease(a, b lockfile.Package) bool {
	first, firstOK := semver.ParseLoose(a.Version)
	second, secondOK := semver.ParseLoose(b.Version)
	return a.Name == b.Name && (a.Version == b.Version || (firstOK && secondOK && first.Compare(second) == 0))
}

// linkFolders resolves each manifest's requests as Node.js would. One that finds nothing is
// no fault, since an install may leave out development, optional and other workspaces' packages.
func (r *installedReader) linkFolders() {
	// requested gives the source of each folder that is asked for only by address.
	requested := map[*installedFolder]lockfile.Source{}
	for i, f := range r.folders {
		r.tree.Enter(treeKey(f.path))
		for _, d := range f.needs {
			found := r.tree.Find(d.Name)
			if found == none || (d.Kind == lockfile.Development && i >= len(r.Roots)) {
				continue
			}
			target := r.folders[found]
			for _, from := range f.packages {
				for _, to := range target.packages {
					d.To = to
					r.Link(from, d)
				}
			}
			if requested[target] != lockfile.Registry && d.Kind != lockfile.Peer {
				requested[target] = lockfile.Source(spec.SourceOf(d.Spec))
			}
		}
	}
	r.linkShipped()
	for f, source := range requested {
		p := &r.Packages[f.packages[0]]
		if !f.isRecorded && !r.overridden[f.alias] && p.Source == lockfile.Registry && source != lockfile.Workspace {
			p.Source = source
		}
	}
}

// linkShipped makes each package that lies among another's files a dependency of that one, and so gives it that one's scope.
func (r *installedReader) linkShipped() {
	for _, f := range r.folders {
		if f.shipper == nil {
			continue
		}
		for _, to := range f.packages {
			r.Packages[to].Bundled = true
			for _, from := range f.shipper.packages {
				r.Link(from, lockfile.Dependency{Name: cmp.Or(f.alias, r.Packages[to].Name), To: to})
			}
		}
	}
}

// settleAccount says what became of each folder that the walk took for a package.
func (r *installedReader) settleAccount() {
	isFromRegistry := func(index int) bool { return r.Packages[index].Source == lockfile.Registry }
	for _, f := range r.folders[len(r.Roots):] {
		switch {
		case f.isProblem:
			r.Account.Problems++
		case slices.ContainsFunc(f.packages, isFromRegistry):
			r.Account.Checked++
		case len(f.packages) > 0:
			r.Account.LeaveOut(account.Reason(r.Packages[f.packages[0]].Source))
		}
	}
}

func (r *installedReader) settle() *lockfile.Graph {
	if r.folders[0].unreadable != nil || r.folders[0].path == outside {
		// With no project, as in a global folder, each package that nothing needs was installed for itself.
		r.Adopt(lockfile.Undeclared, func(i int) (name, spec string, ok bool) { return r.Packages[i].Name, "", true })
	}
	r.DoubtUnreached(nil)
	r.Finish()
	return r.Graph
}
