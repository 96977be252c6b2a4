package usage_test

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/go-json-experiment/json"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/render/evidence"
	"github.com/fscan-dev/fscan/internal/usage"
	"github.com/fscan-dev/fscan/lockfile"
)

// entry is one of the "packages" of a package-lock.json.
type entry struct {
	Name            string            `json:"name,omitempty"`
	Version         string            `json:"version,omitempty"`
	Resolved        string            `json:"resolved,omitempty"`
	Link            bool              `json:"link,omitzero"`
	Workspaces      []string          `json:"workspaces,omitempty"`
	Dependencies    map[string]string `json:"dependencies,omitempty"`
	DevDependencies map[string]string `json:"devDependencies,omitempty"`
}

func needs(names ...string) map[string]string {
	dependencies := map[string]string{}
	for _, name := range names {
		dependencies[name] = "*"
	}
	return dependencies
}

// locked writes a lockfile, and a package.json for each folder in it, beside files.
func locked(t *testing.T, entries map[string]entry, files map[string]string) (fstest.MapFS, *lockfile.Graph) {
	t.Helper()
	fsys := mapFS(files)
	all := maps.Clone(entries)
	for dir, e := range entries {
		if strings.Contains(dir, "node_modules/") {
			continue
		}
		manifest, _ := json.Marshal(e)
		fsys[path.Join(dir, "package.json")] = &fstest.MapFile{Data: manifest}
		if dir != "" {
			all["node_modules/"+e.Name] = entry{Resolved: dir, Link: true}
		}
	}
	packages, _ := json.Marshal(all)
	fsys["package-lock.json"] = &fstest.MapFile{Data: []byte(`{"lockfileVersion": 3, "packages": ` + string(packages) + "}")}
	graph, err := lockfile.Read(fsys, "package-lock.json")
	if err != nil {
		t.Fatal(err)
	}
	return fsys, graph
}

const (
	usesTemplate = "import _ from 'lodash'\n_.template('a')"
	usesGet      = "import _ from 'lodash'\n_.get({}, 'a')"
)

func template() usage.Query {
	return usage.Query{Package: "lodash", Version: "4.17.20", IDs: []string{"CVE-2021-23337"}}
}

func TestVerdictsOnALockfile(t *testing.T) {
	oldLodash, newLodash := entry{Version: "4.17.20"}, entry{Version: "4.17.21"}
	single := map[string]entry{"": {Dependencies: needs("lodash")}, "node_modules/lodash": oldLodash}
	monorepo := func(a, b map[string]string, more map[string]entry) map[string]entry {
		entries := map[string]entry{
			"":  {Workspaces: []string{"a", "b"}},
			"a": {Name: "a", Dependencies: a}, "b": {Name: "b", Dependencies: b}, "node_modules/lodash": oldLodash,
		}
		maps.Copy(entries, more)
		return entries
	}
	fastify := map[string]entry{
		"node_modules/fastify": {Version: "5.0.0", Dependencies: needs("find-my-way")}, "node_modules/find-my-way": {Version: "9.0.0"},
	}
	with := func(entries map[string]entry, more map[string]entry) map[string]entry {
		entries = maps.Clone(entries)
		maps.Copy(entries, more)
		return entries
	}
	http2 := usage.Query{Package: "find-my-way", Version: "9.0.0", IDs: []string{"CVE-2026-47219"}}
	for name, c := range map[string]struct {
		entries   map[string]entry
		files     map[string]string
		query     usage.Query
		want      facts.UsageStatus
		reason    string
		first     string
		testsOnly bool
	}{
		"no rule": {
			entries: single, files: map[string]string{"app.js": usesGet},
			query: usage.Query{Package: "lodash", Version: "4.17.20", IDs: []string{"X"}},
			want:  facts.UsageUnknown, reason: "No rule", first: "app.js",
		},
		"malware is never cleared": {
			entries: single, files: map[string]string{"app.js": usesGet},
			query: usage.Query{Package: "lodash", Version: "4.17.20", IDs: template().IDs, Malware: true}, want: facts.UsageUnknown,
			reason: "Malware",
		},
		"no source": {entries: single, query: template(), want: facts.UsageUnknown, reason: "No source"},
		"only a test meets it": {
			entries: single, files: map[string]string{"app.js": usesGet, "app.test.js": usesTemplate}, query: template(),
			want: facts.InUse, first: "app.test.js", testsOnly: true,
		},
		"a test that the app imports is no test": {
			entries: single, files: map[string]string{"app.js": "import './test/page.js'", "test/page.js": usesTemplate}, query: template(),
			want: facts.InUse, first: "test/page.js",
		},
		"an unmodelled dependent": {
			entries: with(single, map[string]entry{
				"": {Dependencies: needs("lodash", "mailer")}, "node_modules/mailer": {Version: "1.0.0", Dependencies: needs("lodash")},
			}),
			files: map[string]string{"app.js": usesGet, "a.js": "import 'mailer'"}, query: template(), want: facts.UsageUnknown,
			reason: "used by mailer",
		},
		"the imports of the direct dependency are the evidence": {
			entries: map[string]entry{
				"": {Dependencies: needs("mailer")}, "node_modules/mailer": {Version: "1.0.0", Dependencies: needs("pages")},
				"node_modules/pages": {Version: "1.0.0", Dependencies: needs("lodash")}, "node_modules/lodash": oldLodash,
			},
			files: map[string]string{"a.js": "// import 'mailer'", "b.js": "import 'mailer'"}, query: template(),
			want: facts.UsageUnknown, reason: "used by pages", first: "b.js",
		},
		"a modelled dependent": {
			entries: with(fastify, map[string]entry{"": {Dependencies: needs("fastify")}}),
			files:   map[string]string{"app.js": "require('fastify')()"}, query: http2, want: facts.NotInUse, first: "app.js",
		},
		"an unmodelled dependent of a modelled one": {
			entries: with(fastify, map[string]entry{
				"": {Dependencies: needs("fastify", "kit")}, "node_modules/kit": {Version: "1.0.0", Dependencies: needs("fastify")},
			}),
			files: map[string]string{"app.js": "require('fastify')()"}, query: http2, want: facts.UsageUnknown, reason: "used by kit",
		},
		"one workspace of two meets it": {
			entries: monorepo(needs("lodash"), needs("lodash"), nil), files: map[string]string{"a/a.js": usesGet, "b/b.js": usesTemplate},
			query: template(), want: facts.InUse, first: "b/b.js",
		},
		"one workspace of two has no source": {
			entries: monorepo(needs("lodash"), needs("lodash"), nil), files: map[string]string{"a/a.js": usesGet},
			query: template(), want: facts.UsageUnknown, reason: "No source",
		},
		"the workspace that meets it has another version": {
			entries: monorepo(needs("lodash"), needs("lodash"), map[string]entry{"b/node_modules/lodash": newLodash}),
			files:   map[string]string{"a/a.js": usesGet, "b/b.js": usesTemplate}, query: template(), want: facts.NotInUse,
			first: "a/a.js",
		},
		"a sibling that is imported has another version": {
			entries: monorepo(needs("lodash", "b"), needs("lodash"), map[string]entry{"b/node_modules/lodash": newLodash}),
			files:   map[string]string{"a/a.js": usesGet + "\nimport 'b'", "b/index.js": usesTemplate}, query: template(),
			want: facts.NotInUse,
		},
		"a workspace imports what it does not declare": {
			entries: monorepo(needs("lodash"), nil, nil), files: map[string]string{"a/a.js": usesGet, "b/b.js": usesTemplate},
			query: template(), want: facts.InUse, first: "b/b.js",
		},
		"the halves of a trigger are in different workspaces": {
			entries: monorepo(needs("fastify"), needs("fastify"), fastify),
			files: map[string]string{
				"a/a.js": "require('fastify')({ http2: true })",
				"b/b.js": "require('fastify')().get('/', (_, reply) => reply.trailer('a'))",
			},
			query: usage.Query{Package: "fastify", Version: "5.0.0", IDs: []string{"CVE-2026-92081"}}, want: facts.NotInUse,
		},
		"an alias has the version, and the plain name another": {
			entries: map[string]entry{
				"":                    {Dependencies: map[string]string{"lodash": "*", "old": "npm:lodash@4.17.20"}},
				"node_modules/lodash": newLodash, "node_modules/old": {Name: "lodash", Version: "4.17.20"},
			},
			files: map[string]string{"a.js": usesTemplate, "b.js": "require('old').get({}, 'a')"}, query: template(),
			want: facts.NotInUse, first: "b.js",
		},
		"the line that meets it imports a kindred package": {
			entries: with(single, map[string]entry{"": {Dependencies: needs("lodash", "lodash-es")}, "node_modules/lodash-es": oldLodash}),
			files:   map[string]string{"a.js": usesGet, "b.js": "import { template } from 'lodash-es'\ntemplate('a')"},
			query:   template(), want: facts.NotInUse,
		},
		"a dependent of a package that re-exports it": {
			entries: map[string]entry{
				"": {Dependencies: needs("cron")}, "node_modules/cron": {Version: "1.0.0", Dependencies: needs("moment-timezone")},
				"node_modules/moment-timezone": {Version: "0.5.0", Dependencies: needs("moment")},
				"node_modules/moment":          {Version: "2.0.0"},
			},
			files: map[string]string{"a.js": "import 'cron'"},
			query: usage.Query{Package: "moment", Version: "2.0.0", IDs: []string{"CVE-2022-31129"}},
			want:  facts.UsageUnknown, reason: "used by cron",
		},
		"the app's lines are no evidence for a nested copy": {
			entries: map[string]entry{
				"": {Dependencies: needs("express", "kit")}, "node_modules/kit": {Version: "1.0.0", Dependencies: needs("express")},
				"node_modules/express": {Version: "4.21.0"}, "node_modules/kit/node_modules/express": {Version: "4.17.1"},
			},
			files: map[string]string{"a.js": "module.exports = (req, res) => res.redirect(req.query.to)"},
			query: usage.Query{Package: "express", Version: "4.17.1", IDs: []string{"CVE-2024-29041"}}, want: facts.UsageUnknown,
			reason: "used by kit",
		},
		"a project inside has its own lockfile": {
			entries: single, query: template(), want: facts.NotInUse,
			files: map[string]string{
				"app.js": usesGet, "site/a.js": usesTemplate, "site/package.json": `{"dependencies": {"lodash": "*"}}`,
				"site/yarn.lock": "",
			},
		},
		"build output is left out": {
			entries: single, files: map[string]string{"src/app.js": usesGet, "dist/app.js": usesTemplate, ".gitignore": "/dist\n"},
			query: template(), want: facts.NotInUse,
		},
		"a folder called build may be source": {
			entries: single, files: map[string]string{"src/app.js": usesGet, "build/app.js": usesTemplate}, query: template(),
			want: facts.InUse,
		},
	} {
		t.Run(name, func(t *testing.T) {
			fsys, graph := locked(t, c.entries, c.files)
			verdicts, err := usage.ForLockfile(fsys, graph, usage.BuiltinRules()).Judge(t.Context(), []usage.Query{c.query})
			if err != nil {
				t.Fatal(err)
			}
			got := evidence.Usage(verdicts[0])
			isFirst := c.first == "" || len(got.Evidence) > 0 && got.Evidence[0].Path == c.first
			if got.Status != c.want || !strings.Contains(got.Reason, c.reason) || got.TestsOnly != c.testsOnly || !isFirst {
				t.Errorf("got %+v", got)
			}
		})
	}
}

// closedFS fails the test if anything is opened.
type closedFS struct{ t *testing.T }

func (c closedFS) Open(name string) (fs.File, error) {
	c.t.Errorf("%s was opened", name)
	return nil, fs.ErrNotExist
}

func lodashProject(t *testing.T) (fstest.MapFS, *lockfile.Graph) {
	entries := map[string]entry{"": {Dependencies: needs("lodash")}, "node_modules/lodash": {Version: "4.17.20"}}
	return locked(t, entries, map[string]string{"app.js": usesTemplate})
}

func TestNoFindingsReadNoSource(t *testing.T) {
	_, graph := lodashProject(t)
	if verdicts, err := usage.ForLockfile(closedFS{t}, graph, usage.BuiltinRules()).Judge(t.Context(), nil); err != nil ||
		len(verdicts) > 0 {
		t.Errorf("got %v, %v", verdicts, err)
	}
}

func TestACancelledCallSpoilsNoOther(t *testing.T) {
	fsys, graph := lodashProject(t)
	project := usage.ForLockfile(fsys, graph, usage.BuiltinRules())
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if _, err := project.Judge(cancelled, []usage.Query{template()}); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
			if verdicts, err := project.Judge(t.Context(), []usage.Query{template()}); err != nil || verdicts[0].Status != facts.InUse {
				t.Errorf("got %v, %v", verdicts, err)
			}
		})
	}
	group.Wait()
}

func TestWorkspaceGlobsAreCleaned(t *testing.T) {
	for _, glob := range []string{"./packages/*", "packages/*/", `packages\\*`} {
		fsys := mapFS(map[string]string{
			"package.json":                 `{"workspaces": ["` + glob + `"]}`,
			"packages/api/package.json":    `{"name": "api", "dependencies": {"lodash": "*", "shared": "*"}}`,
			"packages/api/app.js":          "require('shared')\n" + usesGet,
			"packages/shared/package.json": `{"name": "shared"}`,
			"packages/shared/index.js":     usesTemplate,
		})
		got, err := usage.ForFolder(fsys, "packages/api", usage.BuiltinRules()).Judge(t.Context(), []usage.Query{template()})
		if err != nil || got[0].Status != facts.InUse || got[0].Evidence[0].Path != "packages/shared/index.js" {
			t.Errorf("%s: got %+v, %v", glob, got, err)
		}
	}
}
