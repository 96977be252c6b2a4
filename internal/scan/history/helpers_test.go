package history

import (
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/matcher"
)

// malware affects every version from 2.0.0 of these packages, which sort first, in the middle and last.
var malware = func() map[string][]advisories.Advisory {
	known := map[string][]advisories.Advisory{}
	for _, name := range []string{"@a/evil", "evil", "pad-050x", "zz-evil"} {
		known[name] = []advisories.Advisory{{ID: "MAL-1", Malware: true, Ranges: []advisories.Range{{From: "2.0.0"}}}}
	}
	return known
}()

func matchMalware(g *lockfile.Graph) ([]matcher.Result, error) { return matcher.Match(g, malware), nil }

// locked holds a lockfile's versions by package name.
type locked map[string]string

// padded adds enough packages for a lockfile to be skimmed.
func padded(packages locked) locked {
	all := locked{}
	for i := range 100 {
		all[fmt.Sprintf("pad-%03d", i)] = "1.0.0"
	}
	maps.Copy(all, packages)
	return all
}

// each fills in a pattern for every package: %[1]s is the name, and %[2]s the version.
func (l locked) each(pattern, separator string) string {
	var items []string
	for _, name := range slices.Sorted(maps.Keys(l)) {
		items = append(items, fmt.Sprintf(pattern, name, l[name]))
	}
	return strings.Join(items, separator)
}

const hash = "sha512-AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=="

// format writes a lockfile as its manager lays it out.
type format struct {
	file  string
	write func(locked) string
}

var formats = map[string]format{
	"npm": {"package-lock.json", npmLock},
	"npm 1": {"package-lock.json", func(l locked) string {
		return "{\n  \"lockfileVersion\": 1,\n  \"dependencies\": {\n" + l.each(legacyEntry, ",\n") + "\n  }\n}\n"
	}},
	"pnpm": {"pnpm-lock.yaml", func(l locked) string {
		return "lockfileVersion: '9.0'\n\nimporters:\n\n  .:\n    dependencies:\n" +
			l.each("      '%[1]s':\n        specifier: %[2]s\n        version: %[2]s\n", "") +
			"\npackages:\n\n" + l.each("  '%s@%s':\n    resolution: {integrity: "+hash+"}\n\n", "") +
			"snapshots:\n\n" + l.each("  '%s@%s': {}\n", "\n")
	}},
	"yarn": {"yarn.lock", func(l locked) string {
		return "# yarn lockfile v1\n\n\n" + l.each("\"%[1]s@%[2]s\":\n  version \"%[2]s\"\n  integrity "+hash+"\n", "\n")
	}},
	"berry": {"yarn.lock", func(l locked) string {
		const entry = "\"%[1]s@npm:%[2]s\":\n  version: %[2]s\n  resolution: \"%[1]s@npm:%[2]s\"\n  checksum: 10/00\n  linkType: hard\n"
		return "# This file is generated\n\n__metadata:\n  version: 8\n\n" +
			"\"app@workspace:.\":\n  version: 0.0.0-use.local\n  resolution: \"app@workspace:.\"\n  dependencies:\n" +
			l.each("    \"%s\": \"npm:%s\"\n", "") + "  linkType: soft\n\n" + l.each(entry, "\n")
	}},
	"bun": {"bun.lock", func(l locked) string {
		return "{\n  \"lockfileVersion\": 1,\n  \"workspaces\": {\n    \"\": {\n      \"dependencies\": {\n" +
			l.each("        %q: %q,\n", "") + "      },\n    },\n  },\n  \"packages\": {\n" +
			l.each(`    "%[1]s": ["%[1]s@%[2]s", "", {}, "`+hash+"\"],\n", "\n") + "  }\n}\n"
	}},
}

const legacyEntry = "    %q: {\n      \"version\": %q,\n      \"integrity\": \"" + hash + "\"\n    }"

func npmLock(l locked) string {
	return "{\n  \"lockfileVersion\": 3,\n  \"packages\": {\n    \"\": {\n      \"dependencies\": {\n" +
		l.each("        %q: %q", ",\n") + "\n      }\n    },\n" +
		l.each(strings.Replace(legacyEntry, "%q", `"node_modules/%s"`, 1), ",\n") + "\n  }\n}\n"
}

// commit is one commit of a repository to be made. The nth is dated n days after start.
type commit struct {
	parents []int
	// files is all that the commit holds. Content that starts with "-> " makes a link.
	files map[string]string
	// refs are full names.
	refs []string
}

var start = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func dayOf(n int) time.Time { return start.AddDate(0, 0, n) }

// line makes a history without branches, whose last commit is main.
func line(states ...map[string]string) []commit {
	commits := make([]commit, len(states))
	for i, files := range states {
		if commits[i].files = files; i > 0 {
			commits[i].parents = []int{i - 1}
		}
	}
	commits[len(commits)-1].refs = []string{"refs/heads/main"}
	return commits
}

// makeRepository returns the folder of a new repository with an empty work tree, and the id of each commit.
func makeRepository(t *testing.T, commits []commit) (dir string, ids []string) {
	t.Helper()
	testenv.Tool(t, "git")
	dir = t.TempDir()
	testenv.Git(t, dir, "init", "--quiet", "--initial-branch=main")
	var script strings.Builder
	for i, c := range commits {
		// The author's date differs, as it does after a rebase.
		fmt.Fprintf(&script, "reset refs/made\ncommit refs/made\nmark :%d\nauthor a <a@example.com> 1 +0000\n", i+1)
		fmt.Fprintf(&script, "committer a <a@example.com> %d +0200\ndata 0\n", dayOf(i).Unix())
		for n, parent := range c.parents {
			fmt.Fprintf(&script, "%s :%d\n", []string{"from", "merge"}[min(n, 1)], parent+1)
		}
		script.WriteString("deleteall\n")
		for name, content := range c.files {
			mode := "100644"
			if target, isLink := strings.CutPrefix(content, "-> "); isLink {
				mode, content = "120000", target
			}
			fmt.Fprintf(&script, "M %s inline %s\ndata %d\n%s\n", mode, name, len(content), content)
		}
		for _, ref := range c.refs {
			fmt.Fprintf(&script, "\nreset %s\nfrom :%d\n", ref, i+1)
		}
		fmt.Fprintf(&script, "\nget-mark :%d\n", i+1)
	}
	command := exec.Command("git", "fast-import", "--quiet")
	command.Dir, command.Stdin = dir, strings.NewReader(script.String())
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("git fast-import: %v\n%s", err, out)
	}
	testenv.Git(t, dir, "update-ref", "-d", "refs/made")
	return dir, strings.Fields(string(out))
}

// outcome is all that a search tells.
type outcome struct {
	Result
	// held and versions are by "path name@version".
	held     map[string]Held
	versions map[string]Version
	latest   map[string]string
}

func searchFor(t *testing.T, dir string, options Options) outcome {
	t.Helper()
	o := outcome{held: map[string]Held{}, versions: map[string]Version{}, latest: map[string]string{}}
	options.Match = matchMalware
	options.Visit = func(v Version) error {
		if v.Latest && o.latest[v.Path] != "" {
			t.Errorf("%s has two latest versions", v.Path)
		} else if v.Latest {
			o.latest[v.Path] = v.Commit
		}
		for _, h := range v.Held {
			key := v.Path + " " + h.Name + "@" + h.Version
			isHeld := func(p lockfile.Package) bool { return p.Name == h.Name && p.Version == h.Version }
			if _, twice := o.held[key]; twice || !slices.ContainsFunc(v.Graph.Packages, isHeld) {
				t.Errorf("%s is given twice, or with a version that lacks it", key)
			}
			o.held[key], o.versions[key] = h, v
		}
		return nil
	}
	var err error
	if o.Result, err = Search(t.Context(), dir, options); err != nil {
		t.Fatal(err)
	}
	return o
}

// summary gives each package's periods by the numbers of their commits, as "yarn.lock evil@2.0.0 1-3 5- [main]".
func (o outcome) summary(ids []string) []string {
	var lines []string
	for key, h := range o.held {
		for _, p := range h.Periods {
			if key += fmt.Sprintf(" %d-", slices.Index(ids, p.AddedIn)); p.RemovedIn != "" {
				key += fmt.Sprint(slices.Index(ids, p.RemovedIn))
			}
		}
		lines = append(lines, fmt.Sprint(key, " ", slices.Sorted(slices.Values(h.Refs))))
	}
	slices.Sort(lines)
	return lines
}
