package steering

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/lockfile"
)

// edit is a key whose value differs. One side may be absent.
type edit struct {
	before, after doctree.Node
	// graph is the project's lockfile, and is empty if it has none.
	graph *lockfile.Graph
}

// judge reports whether an edit is known to be safe.
type judge func(edit) bool

func turnsTo(safe string) judge { return func(e edit) bool { return e.after.Text() == safe } }

func isRemoved(e edit) bool { return !e.after.Exists() }

// staysPublic accepts spelling out the default registry, and leaving it out again.
func staysPublic(e edit) bool {
	isPublic := func(value doctree.Node) bool {
		address := strings.TrimSuffix(value.Text(), "/")
		return !value.Exists() || address == "https://registry.npmjs.org" || address == "https://registry.yarnpkg.com"
	}
	return isPublic(e.before) && isPublic(e.after)
}

// allowsNoMore accepts a list or map of the packages that may run scripts, if it gains none.
// Without the key, some managers allow more.
func allowsNoMore(e edit) bool {
	had := map[string]bool{}
	for item := range e.before.All() {
		had[item.Key()+" "+item.Text()] = true
	}
	for item := range e.after.All() {
		if item.Text() != "false" && !had[item.Key()+" "+item.Text()] {
			return false
		}
	}
	return e.after.Kind() == doctree.List || e.after.Kind() == doctree.Map
}

var (
	installEvents = words(`preinstall install postinstall prepublish preprepare prepare postprepare
		predependencies dependencies postdependencies pnpm:devPreinstall`)
	fetchingCommand = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(npx|pnpx|bunx|corepack)\b|\byarn\s*($|[;&|)]|--)|` +
			`\b(npm|pnpm|yarn|bun|deno)\b[^;&|]*\s(i|in|install|ci|add|up|update|upgrade|exec|x|dlx|create)\b`)
	})
)

// installsNothing accepts a script, unless an install runs it and it has a manager fetch more.
// What else a script does is the project's own code.
func installsNothing(e edit) bool {
	return !slices.Contains(installEvents, e.after.Key()) || !fetchingCommand().MatchString(e.after.Text())
}

// release is a manager at an exact version, as "packageManager" names it.
type release struct{ program, major, version string }

var releasePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(npm|pnpm|yarn|bun)@((\d+)\.\d+\.\d+(?:-[\w.]+)?)(?:\+sha\d+\.\w+)?$`)
})

func releaseOf(value doctree.Node) (release, bool) {
	text := value.Text()
	if value.Key() != "packageManager" {
		text = value.Key() + "@" + text // Volta has a key for each manager.
	}
	parts := releasePattern().FindStringSubmatch(text)
	if parts == nil {
		return release{}, false
	}
	return release{program: parts[1], version: parts[2], major: parts[3]}, true
}

// keepsManager accepts a later release within one major version, since another major reads
// other settings and formats. It also accepts any release that reads the lockfile as its usual ones do.
func keepsManager(e edit) bool {
	before, hadRelease := releaseOf(e.before)
	after, hasRelease := releaseOf(e.after)
	if hadRelease && hasRelease && before.program == after.program && before.major == after.major {
		return semver.Order(before.version, after.version) <= 0
	}
	wasUsual := !e.before.Exists() || before.isUsualFor(e.graph.Format)
	isUsual := !e.after.Exists() || after.isUsualFor(e.graph.Format)
	return wasUsual && isUsual
}

// isUsualFor reports whether r installs from a format as the manager does when no release is named.
// That is never so for pnpm and Berry, whose major versions differ too much.
func (r release) isUsualFor(format lockfile.Format) bool {
	switch format {
	case lockfile.NPM:
		return r.program == "npm" && semver.Order(r.version, "7.0.0") >= 0
	case lockfile.Yarn:
		return r.program == "yarn" && r.major == "1" && semver.Order(r.version, "1.22.0") >= 0
	case lockfile.Bun:
		return r.program == "bun" && semver.Order(r.version, "1.2.0") >= 0
	}
	return false
}

// isLockedImport accepts an entry of Deno's import map that is gone, is a path, or has an answer in the lockfile.
func isLockedImport(e edit) bool {
	target := e.after.Text()
	if !e.after.Exists() || strings.HasPrefix(target, "./") || strings.HasPrefix(target, "../") {
		return true
	}
	scheme, request, _ := strings.Cut(target, ":")
	at := strings.LastIndex(request, "@")
	if at <= 0 || (scheme != "npm" && scheme != "jsr") {
		return false
	}
	allowed, isRange := semver.ParseRange(request[at+1:])
	for _, root := range e.graph.Roots {
		for _, d := range e.graph.Packages[root].Dependencies {
			p := &e.graph.Packages[d.To]
			locked, isVersion := semver.ParseLoose(p.Version)
			isSame := p.Name == request[:at] && (p.Source == lockfile.JSR) == (scheme == "jsr")
			if isSame && isRange && isVersion && allowed.Allows(locked) {
				return true
			}
		}
	}
	return false
}
