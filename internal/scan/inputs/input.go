// Package inputs settles what a scan reads, and hands it over one Input at a time.
//
// Select finds the files and their policy, so that bad usage fails before any download.
// Each then reads what is on the disk, and EachPast what is in the commits.
package inputs

import (
	"io/fs"
	"path/filepath"

	"github.com/fscan-dev/fscan/internal/inventory"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/policy"
	"github.com/fscan-dev/fscan/internal/scan/history"
	"github.com/fscan-dev/fscan/internal/scan/notices"
	"github.com/fscan-dev/fscan/internal/scan/since"
	"github.com/fscan-dev/fscan/lockfile"
)

// Kind says where the packages of an Input come from.
type Kind int

const (
	// Present is a lockfile, an SBOM or an installed tree, as it is now.
	Present Kind = iota
	// Pins is the exact versions that a manifest asks for, and that no lockfile answers.
	Pins
	// Program is one version of Node.js or of a package manager that a project names. Unless that is exact, it has no graph.
	Program
	// Removed is a lockfile that the change of Options.Since removes, with nothing in its place.
	Removed
	// Past is a version that stands for part of a file's history.
	Past
)

// Input is one set of packages to check, with all that the scan needs to know about it.
type Input struct {
	Kind Kind
	// Name is relative to the absolute folder Root; Path to the working directory.
	Root, Name, Path string
	Policy           policy.Policy
	// Whole is its graph, and Chosen the part that Options.Workspaces chooses. Removed has neither.
	Whole, Chosen *lockfile.Graph
	// Files are those below Root. Past has none, since today's say nothing of it.
	Files fs.FS
	// Ref is what Options.Since had in its place, if that was asked.
	Ref *since.Comparison
	// Version is set for Past, and so is Repository, the folder whose history has it.
	Version    *history.Version
	Repository string
	// Programs are the lines that name a Program. Its findings stand at the first.
	Programs []ProgramPin
	// Replaced are the versions that Options.Since had in the files of those lines.
	Replaced []string
	// OwnManager is the pin, if any, of a package manager that this lockfile locks for no other reason.
	OwnManager project.ToolPin
	// PinnedBy is the Path of the lockfile, or else the manifest, of the project that has those lines.
	PinnedBy string
	// IsLoose is set for what is in no folder, and IsNamedFile for a file that the user named.
	IsLoose, IsNamedFile bool
	// HasSource is set for a project in a folder that is scanned as it is today.
	HasSource bool
	// OnlyMalware is set where no other advisory counts.
	OnlyMalware bool

	selection *Selection
	target    *target
	parse     func(files fs.FS, name string) (*lockfile.Graph, error)
}

func (s *Selection) newInput(t *target, name string) *Input {
	in := &Input{
		Root: t.dir, Name: name, Path: s.pathIn(t, name), Policy: t.policy, IsNamedFile: t.isFile,
		selection: s, target: t, parse: inventory.Read,
	}
	if t.ref != nil {
		in.parse = inventory.ReadStrictly
	}
	return in
}

// File returns its absolute path.
func (in *Input) File() string { return filepath.Join(in.Root, filepath.FromSlash(in.Name)) }

// load reads its graph.
func (in *Input) load(changed Overlay) (err error) {
	in.Files = in.selection.options.Folder(in.Root, changed)
	if in.Whole, err = in.parse(in.Files, in.Name); err != nil {
		return err
	}
	in.Chosen = in.Choose(in.Whole)
	return nil
}

// Reread returns in as it is with some files changed, and where it then has gaps.
// The result has no source, and is compared with no ref.
func (in *Input) Reread(changed Overlay) (*Input, notices.List, error) {
	again := *in
	again.Ref = nil
	again.HasSource = false
	if err := again.load(changed); err != nil {
		return nil, notices.List{}, err
	}
	return &again, in.selection.gaps(&again), nil
}
