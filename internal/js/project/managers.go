package project

import (
	"path"
	"slices"
	"strings"
)

// The managers' settings files.
const (
	NPMSettings   = ".npmrc"
	YarnSettings  = ".yarnrc"
	BunSettings   = "bunfig.toml"
	PNPMSettings  = "pnpm-workspace.yaml"
	BerrySettings = ".yarnrc.yml"
	AubeSettings  = "aube-workspace.yaml"
)

// BunBinaryLockfile is recognised only to say how to convert it.
const BunBinaryLockfile = "bun.lockb"

// Manager describes one package manager. Its files are named relative to the project's folder.
type Manager struct {
	// Name is for people, and Program is what they type.
	Name, Program string
	// Format is the text of the lockfile.Format that the manager writes.
	Format string
	// Lockfiles are the names that the manager reads, the usual one first.
	Lockfiles []string
	// Overrides are the places where a project forces a version, the strongest first.
	Overrides []Place
	// overriding says how the manager applies them.
	overriding overriding
	// Workspaces are the places that list a project's workspace folders.
	Workspaces []Place
	// Catalogs are the places that hold a "catalog" and named "catalogs" of ranges.
	Catalogs []Place
	// Extensions are the places where a project adds to what packages need.
	Extensions []Place
	// Settings are the manager's configuration files.
	Settings []string
	// InheritsSettings is set if the manager also reads them in every folder above.
	InheritsSettings bool
	// ReadOnly is set if fscan reads the lockfile, but neither runs the manager nor writes commands for it.
	ReadOnly bool
}

// Place is a section of a JSON or YAML file.
type Place struct {
	File string
	// Keys lead from the top of the file to the section.
	Keys []string
}

// Below returns the place that further keys lead to.
func (p Place) Below(keys ...string) Place { return Place{p.File, slices.Concat(p.Keys, keys)} }

func in(file string, keys ...string) Place { return Place{file, keys} }

// Managers has a row for each package manager. Where two share a lockfile's name, the first
// is assumed until the content is known. Where two share a format, the file's name decides.
var Managers = []Manager{
	{
		Name: "npm", Program: "npm", Format: "npm",
		overriding: overriding{reachesDeep: true},
		Lockfiles:  []string{"package-lock.json", "npm-shrinkwrap.json"},
		Overrides:  []Place{in(FileName, "overrides")},
		Workspaces: []Place{in(FileName, "workspaces")},
		Settings:   []string{NPMSettings},
	},
	{
		Name: "pnpm", Program: "pnpm", Format: "pnpm",
		Lockfiles:  []string{"pnpm-lock.yaml"},
		Overrides:  []Place{in(PNPMSettings, "overrides"), in(FileName, "pnpm", "overrides"), in(FileName, "resolutions")},
		Workspaces: []Place{in(PNPMSettings, "packages")},
		Catalogs:   []Place{in(PNPMSettings)},
		Extensions: []Place{in(PNPMSettings, "packageExtensions"), in(FileName, "pnpm", "packageExtensions")},
		Settings:   []string{NPMSettings, PNPMSettings},
	},
	{
		Name: "Yarn 1", Program: "yarn", Format: "yarn",
		overriding: overriding{reachesDeep: true, sparesProject: true},
		Lockfiles:  []string{"yarn.lock"},
		Overrides:  []Place{in(FileName, "resolutions")},
		Workspaces: []Place{in(FileName, "workspaces")},
		Settings:   []string{NPMSettings, YarnSettings}, InheritsSettings: true,
	},
	{
		Name: "Yarn Berry", Program: "yarn", Format: "yarn-berry",
		overriding: overriding{matchesText: true},
		Lockfiles:  []string{"yarn.lock"},
		Overrides:  []Place{in(FileName, "resolutions")},
		Workspaces: []Place{in(FileName, "workspaces")},
		Catalogs:   []Place{in(BerrySettings)},
		Extensions: []Place{in(BerrySettings, "packageExtensions")},
		Settings:   []string{BerrySettings}, InheritsSettings: true,
	},
	{
		Name: "Yarn 6", Program: "yarn", Format: "yarn-6", ReadOnly: true,
		overriding: overriding{matchesText: true},
		Lockfiles:  []string{"yarn.lock"},
		Overrides:  []Place{in(FileName, "resolutions")},
		Workspaces: []Place{in(FileName, "workspaces")},
		Catalogs:   []Place{in(BerrySettings)},
		Extensions: []Place{in(BerrySettings, "packageExtensions")},
		Settings:   []string{BerrySettings}, InheritsSettings: true,
	},
	{
		Name: "Bun", Program: "bun", Format: "bun",
		overriding: overriding{readsOnePlace: true},
		Lockfiles:  []string{"bun.lock"},
		Overrides:  []Place{in(FileName, "overrides"), in(FileName, "resolutions")},
		Workspaces: []Place{in(FileName, "workspaces")},
		Catalogs:   []Place{in(FileName), in(FileName, "workspaces")},
		Settings:   []string{NPMSettings, BunSettings},
	},
	{
		Name: "Deno", Program: "deno", Format: "deno",
		Lockfiles:  []string{"deno.lock"},
		Overrides:  []Place{in(FileName, "overrides")},
		Workspaces: []Place{in("deno.json", "workspace"), in("deno.jsonc", "workspace"), in(FileName, "workspaces")},
		Settings:   []string{NPMSettings},
	},
	{
		Name: "aube", Program: "aube", Format: "pnpm", ReadOnly: true,
		Lockfiles: []string{"aube-lock.yaml"},
		Overrides: []Place{
			in(AubeSettings, "overrides"), in(PNPMSettings, "overrides"), in(FileName, "overrides"),
			in(FileName, "aube", "overrides"), in(FileName, "pnpm", "overrides"), in(FileName, "resolutions"),
		},
		Workspaces: []Place{in(AubeSettings, "packages"), in(PNPMSettings, "packages"), in(FileName, "workspaces")},
		Catalogs:   []Place{in(PNPMSettings), in(AubeSettings)},
		Settings:   []string{NPMSettings, AubeSettings, PNPMSettings},
	},
}

// WriterOf is ManagerOf for a file whose path is known, which tells apart the managers that share a format.
func WriterOf[Format ~string](format Format, file string) Manager {
	manager, _ := ManagerOfLockfile(path.Base(file))
	if manager.Format != string(format) {
		manager, _ = ManagerOf(format)
	}
	return manager
}

// ManagerOf returns the manager that writes a lockfile.Format. An inventory
// such as an SBOM has none, and then the zero Manager lists nothing.
func ManagerOf[Format ~string](format Format) (Manager, bool) {
	return findManager(func(m Manager) bool { return m.Format == string(format) })
}

// ManagerOfLockfile returns the manager that gives its lockfile this base name.
func ManagerOfLockfile(base string) (Manager, bool) {
	if base == BunBinaryLockfile {
		return ManagerOf("bun")
	}
	if IsBranchLockfile(base) {
		return ManagerOf("pnpm")
	}
	return findManager(func(m Manager) bool { return slices.Contains(m.Lockfiles, base) })
}

// IsBranchLockfile reports whether base is a name that pnpm's gitBranchLockfile gives, "pnpm-lock.BRANCH.yaml".
func IsBranchLockfile(base string) bool {
	rest, ok := strings.CutPrefix(base, "pnpm-lock.")
	return ok && strings.HasSuffix(rest, ".yaml")
}

func findManager(match func(Manager) bool) (Manager, bool) {
	if i := slices.IndexFunc(Managers, match); i >= 0 {
		return Managers[i], true
	}
	return Manager{}, false
}

// LockfileNames lists the names of the lockfiles that can be read, in order of preference.
func LockfileNames() []string {
	var names []string
	for _, m := range Managers {
		names = append(names, m.Lockfiles...)
	}
	return slices.Compact(names)
}
