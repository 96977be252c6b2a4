package history

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/fscan-dev/fscan/internal/files/discover"
	"github.com/fscan-dev/fscan/internal/inventory"
	"github.com/fscan-dev/fscan/lockfile"
)

// version is one distinct content of a lockfile, a manifest or another file that names workspaces.
type version struct {
	blob   string
	isLink bool
	// path and commit are the newest place where it was written.
	path   string
	commit int

	// affected gives the scope of each affected package; that is known only under Options.WorstScope.
	affected map[release]lockfile.Scope
	hasGraph bool
	// fault says why the version cannot be read, or why it does not tell all.
	fault string

	// needsNothing is set on a manifest that is known to have no dependencies.
	needsNothing bool
	// hasWorkspace, if set, tells whether the file names a folder as a workspace.
	hasWorkspace func(dir string) bool
}

// release is one version of one package.
type release struct{ name, version string }

// unlisted is the version of every lockfile in a commit whose files are unknown.
var unlisted = &version{fault: "git does not have the commit's files"}

// unread is every version of a submodule, and of a lockfile that is skipped.
var unread = &version{}

func (v *version) holds(r release) bool {
	if v == nil {
		return false
	}
	_, ok := v.affected[r]
	return ok
}

func (v *version) isFaulty() bool { return v != nil && v.fault != "" }

func (s *search) readVersions(ctx context.Context) error {
	blobs := make([]string, len(s.versions))
	for i, v := range s.versions {
		blobs[i] = v.blob
	}
	seen := newEntryCache(s.Match)
	return s.repository.Blobs(ctx, blobs, func(i int, content []byte, unreadable error) error {
		s.Progress(len(s.commits)+(i+1)*len(s.commits)/len(blobs), 2*len(s.commits))
		switch v := s.versions[i]; {
		case unreadable != nil:
			v.fault = unreadable.Error()
		case !discover.IsLockfile(path.Base(v.path)):
			return cmp.Or(s.readManifest(v, content), ctx.Err())
		case v.isLink:
			v.fault = linkFault(v.path, string(content))
		default:
			return s.readVersion(ctx, v, content, seen)
		}
		return ctx.Err()
	})
}

// linkFault is empty for a link to a lockfile that is searched under its own name.
func linkFault(name, target string) string {
	resolved := path.Join(path.Dir(name), target)
	if !path.IsAbs(target) && fs.ValidPath(resolved) && discover.IsLockfile(path.Base(resolved)) {
		return ""
	}
	return "it is a link to a file that is not searched"
}

func (s *search) readVersion(ctx context.Context, v *version, content []byte, seen *entryCache) error {
	guess, err := seen.skim(v.path, content)
	if err != nil {
		return err
	}
	if guess.isCertain && (!s.WorstScope || len(guess.affected) == 0) {
		v.affected, v.hasGraph = guess.affected, true
		return nil
	}
	g, err := readAlone(v.path, content)
	if err == nil && s.needsManifests(g, guess) {
		g, err = s.readInProject(ctx, s.commits[v.commit].ID, v.path)
	}
	if refusal, ok := errors.AsType[*lockfile.Error](err); ok {
		v.fault = causeOf(refusal.Message)
		return nil
	} else if err != nil {
		return err
	}
	if err := s.matchVersion(v, g); err != nil {
		return err
	}
	v.fault = damage(g)
	seen.learn(guess, v)
	return nil
}

func (s *search) matchVersion(v *version, g *lockfile.Graph) error {
	results, err := s.Match(g)
	v.affected, v.hasGraph = map[release]lockfile.Scope{}, true
	for _, r := range results {
		v.affected[release{r.Name, r.Version}] = r.Scope
	}
	return err
}

// needsManifests reports whether the lockfile alone leaves open what matters here: Yarn's files do
// not say what is for development, and Yarn 1's do not list the workspaces that entries may need.
func (s *search) needsManifests(g *lockfile.Graph, guess skimmed) bool {
	wantsScopes := s.WorstScope && (len(guess.affected) > 0 || !guess.isSplit)
	return (wantsScopes && g.Format != lockfile.NPM && g.Format != lockfile.PNPM) || (g.Format == lockfile.Yarn && damage(g) != "")
}

// damage describes the first entry that a lockfile needs and lacks, or what the reader passed over.
func damage(g *lockfile.Graph) string {
	if i := slices.IndexFunc(g.Gaps, func(gap lockfile.Gap) bool { return !gap.Stale }); i >= 0 {
		return causeOf(g.Gaps[i].Message)
	}
	if g.Account.Unaccounted() != 0 {
		return "it has entries in a part that fscan does not know"
	}
	return ""
}

// causeOf drops the remedy from a reader's message, since an old commit cannot be repaired.
func causeOf(message string) string {
	cause, _, _ := strings.Cut(message, "; ")
	return cause
}

// readAlone reads a lockfile with no manifest beside it.
func readAlone(name string, content []byte) (*lockfile.Graph, error) {
	return inventory.Read(fstest.MapFS{name: {Data: content}}, name)
}
