package inputs

import (
	"cmp"
	"errors"
	"io"
	"path/filepath"
	"time"

	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/policy"
)

// Options are those of a scan that say what to read. fscan.Options documents them.
type Options struct {
	// Dir is the absolute working directory.
	Dir                string
	Paths, Workspaces  []string
	AllowNoLockfiles   bool
	Installed, History bool
	HistoryFrom        time.Time
	Since, Config      string
	// Settings win over a policy file.
	Settings policy.Settings
	Stdin    io.Reader
	OnRead   func(path string)
	// Memory, if set, keeps the manifests and settings of the disk from being read twice.
	Memory *project.Memory
	// Terminal, if set, is shown the progress of long work.
	Terminal io.Writer
}

// Check refuses options that ask for different things to be read.
func (o Options) Check() error {
	var clash string
	switch {
	case !o.HistoryFrom.IsZero() && !o.History:
		return errors.New("--history-from narrows a search of history; add --history")
	case o.History && o.Installed:
		clash = "--history and --installed"
	case o.History && len(o.Workspaces) > 0:
		clash = "--history and --workspace"
	case o.Since != "" && (o.History || o.Installed):
		clash = o.needsFolder() + " and --since"
	default:
		return nil
	}
	return errors.New(clash + " cannot be used together; drop one of the two")
}

// Absolute returns the path of a name that the user or a report gives.
func (o Options) Absolute(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(o.Dir, name)
}

// Relative returns the name that reports give to an absolute path.
func (o Options) Relative(file string) string {
	name, _ := filepath.Rel(o.Dir, file) // Fails across Windows drives.
	return filepath.ToSlash(cmp.Or(name, file))
}

// needsFolder returns the flag, if any, that only a folder can serve.
func (o Options) needsFolder() string {
	switch {
	case o.History:
		return "--history"
	case o.Installed:
		return "--installed"
	case o.Since != "":
		return "--since"
	}
	return ""
}

// isSweep reports whether the scan is of many paths for an incident, where one fault must not stop the rest.
func (o Options) isSweep() bool { return (o.History || o.Installed) && len(o.Paths) > 1 }
