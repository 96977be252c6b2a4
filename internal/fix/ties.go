package fix

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/scan"
	"github.com/fscan-dev/fscan/internal/upgrade"
)

// readTies reads the project itself, since the copy has only the settings that decide versions.
func readTies(project scan.Project) upgrade.Ties {
	top := filepath.VolumeName(project.File) + string(filepath.Separator)
	dir := filepath.Clean(strings.TrimPrefix(filepath.Dir(project.File), top))
	return upgrade.ReadTies(os.DirFS(top), filepath.ToSlash(dir), project.Graph)
}

// checkTies refuses a move that would lose a patch or a setting. The setting is not moved
// along, since it may be an approval of that version's scripts, which only a person can give.
func checkTies(ties upgrade.Ties, id manager.PackageID, to string) error {
	switch tie, isLost := ties.LostBy(id.Name, id.Version, to); {
	case !isLost:
		return nil
	case tie.IsPatch:
		return refusal.New(refusal.Unsupported, "Upgrade it by hand, and carry the patch over or drop it.",
			"The project patches %s (%s).", id, tie.Where)
	default:
		return refusal.New(refusal.Unsupported, "Add the same entry for "+id.Name+"@"+to+", then run fscan fix again.",
			"%s has an entry for %s that would not apply to %s.", tie.Where, id, to)
	}
}
