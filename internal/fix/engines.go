package fix

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/semver"
)

const (
	// lastOfLine stands for the newest release of a line, whichever that is.
	lastOfLine = 999
	// maxNodeMajor ends the search for the lowest Node.js that a range allows.
	maxNodeMajor = 99
)

// findNode sets the version of Node.js that the project runs on, and the line that says so.
func (s *session) findNode(ctx context.Context) {
	s.node, s.nodePin = declaredNode(os.DirFS(filepath.Dir(s.project.File)))
	if s.node == "" {
		s.node = manager.NodeVersion(ctx, manager.ParseEnvironment(s.options.Environ))
		return
	}
	s.nodePin.File = path.Join(path.Dir(s.project.Path), s.nodePin.File)
}

// declaredNode returns the lowest version that the project pins, else the lowest line that its engines allow, else "".
func declaredNode(fsys fs.FS) (version string, pin project.NodePin) {
	for _, other := range project.NodePins(fsys, ".") {
		if v := lastOfLowestLine(other.Text); v != "" && (version == "" || isBelow(v, version)) {
			version, pin = v, other
		}
	}
	if version != "" {
		return version, pin
	}
	engines := project.Place{File: project.FileName, Keys: []string{"engines", "node"}}.Read(fsys, ".")
	return lastOfLowestLine(engines.Text()), project.NodePin{File: project.FileName, Line: engines.Line(), Text: engines.Text()}
}

// lastOfLowestLine returns the last version that a range allows in its lowest major, or "" if it has no lower end.
func lastOfLowestLine(text string) string {
	if v, isExact := semver.Parse(text); isExact {
		return v.String()
	}
	if v := lowestNode(text, semver.Version{}); v != nil && v.Major > 0 {
		allowed, _ := semver.ParseRange(text)
		for minor := uint64(lastOfLine); minor > v.Minor; minor-- {
			if last := (semver.Version{Major: v.Major, Minor: minor, Patch: lastOfLine}); allowed.Allows(last) {
				return last.String()
			}
		}
		return v.String()
	}
	return ""
}

// lowestNode returns the last patch of the lowest minor version above floor that a range allows, or nil.
func lowestNode(text string, floor semver.Version) *semver.Version {
	const maxMinor = 50
	allowed, isRange := semver.ParseRange(text)
	for major := floor.Major; isRange && major <= maxNodeMajor; major++ {
		for minor := range uint64(maxMinor) {
			if v := (semver.Version{Major: major, Minor: minor, Patch: lastOfLine}); v.Compare(floor) > 0 && allowed.Allows(v) {
				return &v
			}
		}
	}
	return nil
}

// nodeWords gives a version as people write it: 20 for the last of that line.
func nodeWords(version string) string {
	last := fmt.Sprint(".", lastOfLine)
	return strings.TrimSuffix(strings.TrimSuffix(version, last), last)
}
