package lockfile_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/fscan-dev/fscan/lockfile"
)

// The folders in testdata/gaps hold one monorepo as each real manager locked it.
var gapProjects = map[string]string{
	"npm": "package-lock.json", "pnpm": "pnpm-lock.yaml", "yarn": "yarn.lock", "berry": "yarn.lock", "bun": "bun.lock",
}

// edit replaces the first old in a file. With no old it appends, and makes the file if need be.
type edit struct{ file, old, new string }

func (e edit) apply(t *testing.T, files fstest.MapFS) {
	t.Helper()
	var text string
	if files[e.file] != nil {
		text = string(files[e.file].Data)
	}
	switch {
	case e.old == "":
		text += e.new
	case strings.Contains(text, e.old):
		text = strings.Replace(text, e.old, e.new, 1)
	default:
		t.Fatalf("%s has no %s", e.file, e.old)
	}
	files[e.file] = &fstest.MapFile{Data: []byte(text)}
}

// gapsOf lists the identity of each gap that is not answered, as "workspace name@spec".
func gapsOf(t *testing.T, files fstest.MapFS, name string) string {
	t.Helper()
	g, err := lockfile.ReadStrictly(files, name)
	if err != nil {
		t.Fatal(err)
	}
	var identities []string
	for _, gap := range slices.Concat(g.Gaps, g.MinorGaps) {
		if !gap.Stale {
			t.Errorf("a sign of damage: %s", gap.Message)
		}
		if gap.Answered {
			continue
		}
		identities = append(identities, strings.TrimSpace(fmt.Sprintf("%s %s@%s", gap.Workspace, gap.Name, gap.Spec)))
	}
	slices.Sort(identities)
	return strings.Join(slices.Compact(identities), ", ")
}

// Each change with a gap made the real manager install something that the lockfile lacked.
func TestChangesThatTheLockfileDoesNotAnswer(t *testing.T) {
	const (
		all       = "npm pnpm yarn berry bun"
		safe      = `"fx-safe": "1.0.0"`
		workspace = "packages/ws/package.json"
		settings  = "pnpm-workspace.yaml"
	)
	section := func(text string) []edit { return []edit{{"package.json", `"private": true,`, text + ","}} }
	request := func(spec string) []edit { return []edit{{"package.json", safe, `"fx-safe": "` + spec + `"`}} }
	rule := func(key, text string) []edit {
		return []edit{{"package.json", `"` + key + `": {`, `"` + key + `": {` + text + ","}}
	}
	npmEntry := func(text string) []edit {
		return []edit{{"package-lock.json", `"node_modules/fx-mid": {`, `"node_modules/fx-mid": {` + text + ","}}
	}
	byGlob := func(glob string) []edit {
		return []edit{
			{"package.json", `"packages/*"`, `"packages/*", "` + glob + `"`},
			{"more/b/package.json", "", `{"name": "b", "dependencies": {"fx-new": "1"}}`},
		}
	}
	peersOff := edit{"pnpm-lock.yaml", "autoInstallPeers: true", "autoInstallPeers: false"}
	const ignoresB = "ignoredOptionalDependencies: [b]"
	const extension = `packageExtensions: {"fx-mid@*": {dependencies: {fx-new: 1.0.0}}}`
	for _, c := range []struct {
		label, managers, want string
		edits                 []edit
	}{
		{"nothing", all, "", nil},
		{"optional", all, ". fx-new@1", section(`"optionalDependencies": {"fx-new": "1"}`)},
		{"peer", "npm pnpm bun", ". fx-new@1", section(`"peerDependencies": {"fx-new": "1"}`)},
		{"peer", "yarn berry", "", section(`"peerDependencies": {"fx-new": "1"}`)},
		{"peer that is not installed", "npm", "", append(section(`"peerDependencies": {"fx-new": "1"}`), edit{".npmrc", "", "legacy-peer-deps = true"})},
		{"peer above an indirect package", "npm pnpm bun", ". fx-leaf@6", section(`"peerDependencies": {"fx-leaf": "6"}`)},
		{"optional peer", "npm bun", "", section(`"peerDependencies": {"a": "1"}, "peerDependenciesMeta": {"a": {"optional": true}}`)},
		{"optional peer", "pnpm", ". b@1", section(`"peerDependencies": {"b": "1"}, "peerDependenciesMeta": {"b": {"optional": true}}`)},
		{"raised", all, ". fx-safe@2.0.0", request("2.0.0")},
		{"widened", "npm pnpm bun", "", request(">=1")},
		{"widened", "yarn berry", ". fx-safe@>=1", request(">=1")},
		{"tag", "pnpm yarn berry bun", ". fx-safe@next", request("next")},
		{"alias", all, ". fx-safe@npm:fx-new@1.0.0", request("npm:fx-new@1.0.0")},
		{"address", all, ". fx-safe@https://files.example.com/…/a.tgz", request("https://files.example.com/token/a.tgz")},
		{"repository", all, ". fx-safe@github:o/a", request("github:o/a")},
		{"second section", all, ". fx-safe@2.0.0", section(`"optionalDependencies": {"fx-safe": "2.0.0"}`)},
		{"development section wins", "npm berry bun", ". fx-safe@2.0.0", rule("devDependencies", `"fx-safe": "2.0.0"`)},
		{"development section loses", "pnpm yarn", "", rule("devDependencies", `"fx-safe": "2.0.0"`)},
		{"repeated key", all, ". fx-safe@2.0.0", []edit{{"package.json", safe, safe + `, "fx-safe": "2.0.0"`}}},
		{"override", "npm", "fx-leaf@6", rule("overrides", `"fx-leaf": "6"`)},
		{"override of some versions", "npm", "fx-leaf@6", rule("overrides", `"fx-leaf@<2": "6"`)},
		{"override of other versions", "npm", "", rule("overrides", `"fx-leaf@>1.0.0": "6"`)},
		{"override under a parent", "npm", "fx-leaf@6", rule("overrides", `"fx-mid": {"fx-leaf": "6"}`)},
		{"override under another parent", "npm", "", rule("overrides", `"fx-host": {"fx-leaf": "6"}`)},
		{"override", "bun", ". fx-leaf@6", rule("overrides", `"fx-leaf": "6"`)},
		{"override", "pnpm", ". fx-mid>fx-leaf@6", []edit{{settings, "", "  fx-mid>fx-leaf: '6'"}}},
		{"override that fits", "pnpm", "", []edit{{settings, "", "  fx-leaf: ^1"}}},
		{"override removed", "pnpm", "fx-tar>fx-safe@1.0.0", []edit{{settings, "overrides:", "other:"}}},
		{"resolution", "yarn berry", ". fx-leaf@6", rule("resolutions", `"fx-leaf": "6"`)},
		{"resolution of nothing", "yarn berry", "", rule("resolutions", `"fx-new": "6"`)},
		{"catalog", "pnpm", ". fx-host@2.0.0", []edit{{settings, "fx-host: 1.0.0", "fx-host: 2.0.0"}}},
		{"catalog", "berry", ". fx-host@2.0.0", []edit{{".yarnrc.yml", "fx-host: 1.0.0", "fx-host: 2.0.0"}}},
		{"catalog", "bun", ". fx-host@2.0.0", []edit{{"package.json", `"fx-host": "1.0.0"`, `"fx-host": "2.0.0"`}}},
		{"extension", "pnpm", ". fx-new@1.0.0", []edit{{settings, "", extension}}},
		{"extension", "berry", ". fx-new@1.0.0", []edit{{".yarnrc.yml", "", extension}}},
		{"new workspace", all, "packages/b fx-new@1", []edit{{"packages/b/package.json", "", `{"name": "b", "dependencies": {"fx-new": "1"}}`}}},
		{"workspace lowered", "npm yarn berry bun", "packages/a fx-ws@>=1.0.0", []edit{{workspace, "1.0.0", "0.1.0"}}},
		{"workspace raised", all, "", []edit{{workspace, "1.0.0", "2.0.0"}}},
		{"release", "npm yarn berry bun", "", []edit{{workspace, "1.0.0", "2.0.0"}, {"packages/a/package.json", ">=1.0.0", "^2.0.0"}}},
		{"moved to production", all, "", []edit{{"package.json", "devDependencies", "optionalDependencies"}}},
		{"entry with an optional peer", "npm", "",
			npmEntry(`"peerDependencies": {"fx-config": "6"}, "peerDependenciesMeta": {"fx-config": {"optional": true}}`)},
		{"workspace renamed", "yarn berry bun", "packages/a fx-ws@>=1.0.0", []edit{{workspace, "fx-ws", "other"}}},
		{"workspace dropped", "yarn berry bun", "packages/a fx-ws@>=1.0.0", []edit{{"package.json", "packages/*", "packages/a"}}},
		{"folder needs more", all, "lib/x fx-new@1", []edit{{"lib/x/package.json", `"fx-config"`, `"fx-new": "1", "fx-config"`}}},
		{"other folder", all, ". x@file:lib/z", []edit{{"package.json", "lib/x", "lib/z"}}},
		{"entry with an optional need", "npm", "fx-new@1", npmEntry(`"optionalDependencies": {"fx-new": "1"}`)},
		{"entry with a peer", "npm", "fx-new@1", npmEntry(`"peerDependencies": {"fx-new": "1"}`)},
		{"entry outside its request", "npm", "fx-leaf@6", []edit{{"package-lock.json", `"fx-leaf": "1.0.0"`, `"fx-leaf": "6"`}}},
		{"entry without a version", "npm", "fx-mid@", []edit{{"package-lock.json", "fx-mid\": {\n      \"version\": \"1.0.0\",", `fx-mid": {`}}},
		{"peers off in the lockfile", "pnpm", "autoInstallPeers@false", []edit{peersOff}},
		{"peers off in both", "pnpm", "", []edit{peersOff, {settings, "", "autoInstallPeers: false"}}},
		{"peers unrecorded", "pnpm", ". b@1", append(section(`"peerDependencies": {"b": "1"}`), edit{peersOff.file, peersOff.old, ""})},
		{"ignored in the lockfile", "pnpm", "ignoredOptionalDependencies@b", []edit{{"pnpm-lock.yaml", "", ignoresB}}},
		{"ignored in both", "pnpm", "", []edit{{"pnpm-lock.yaml", "", ignoresB}, {settings, "", ignoresB}}},
		{"hooks in the lockfile", "pnpm", "pnpmfile@.pnpmfile.cjs", []edit{{"pnpm-lock.yaml", "", "pnpmfileChecksum: x"}}},
		{"hooks in both", "pnpm", "", []edit{{"pnpm-lock.yaml", "", "pnpmfileChecksum: x"}, {".pnpmfile.cjs", "", ""}}},
		{"YAML manifest", "pnpm", "packages/b fx-new@1", []edit{{"packages/b/package.yaml", "", "dependencies: {fx-new: '1'}"}}},
		{"JSON5 manifest", "pnpm", "packages/b package.json5@", []edit{{"packages/b/package.json5", "", "{}"}}},
		{"workspace by a group", "npm yarn berry bun", "more/b fx-new@1", byGlob("@(more|less)/*")},
		{"workspace by a negated group", "npm yarn", "more/b fx-new@1", byGlob("more/!(a)")},
		{"no workspace by a negated group", "npm yarn", "", byGlob("more/!(a|b)")},
		{"entry falsely extraneous", "npm", "fx-mid@1.0.0", npmEntry(`"extraneous": true, "optionalDependencies": {"fx-new": "1"}`)},
		{"entry falsely bundled", "npm", "fx-leaf@0.0.1", []edit{{"package-lock.json", `"node_modules/fx-mid": {`,
			`"node_modules/fx-mid/node_modules/fx-leaf": {"version": "0.0.1", "inBundle": true}, "node_modules/fx-mid": {`}}},
		{"entry truly bundled", "npm", "", []edit{{"package-lock.json", `"node_modules/fx-mid": {`,
			`"node_modules/fx-mid/node_modules/fx-leaf": {"version": "0.0.1", "inBundle": true},
			"node_modules/fx-mid": {"bundleDependencies": ["fx-leaf"],`}}},
		{"folder for a range", "npm", "fx-leaf@1.0.0", []edit{{"package-lock.json", `"node_modules/fx-leaf": {`,
			`"node_modules/fx-leaf": {"link": true, "resolved": "nowhere"}, "nowhere": {`}}},
		{"folder for a range", "yarn", "fx-leaf@1.0.0", []edit{{"yarn.lock", "fx-leaf@1.0.0:", `fx-leaf@1.0.0, "fx-leaf@file:y":`},
			{"yarn.lock", "fx-leaf/-/", ""}}},
		{"folder for a range", "berry", "fx-leaf@1.0.0", []edit{{"yarn.lock", `resolution: "fx-leaf@npm:`, `resolution: "fx-leaf@other:`}}},
	} {
		for manager := range strings.FieldsSeq(c.managers) {
			t.Run(c.label+"/"+manager, func(t *testing.T) {
				files := inMemory(t, filepath.Join("testdata", "gaps", manager))
				for _, e := range c.edits {
					e.apply(t, files)
				}
				if got := gapsOf(t, files, gapProjects[manager]); got != c.want {
					t.Errorf("got  %s\nwant %s", got, c.want)
				}
			})
		}
	}
}

func TestEmptyPackagesHideTheOlderSection(t *testing.T) {
	files := sample("package-lock.json", `{"lockfileVersion":2,"packages":{},"dependencies":{"a":{"version":"1.0.0"}}}`)
	if got := gapsOf(t, files, "package-lock.json"); got != `"packages"@` {
		t.Errorf("got %s", got)
	}
}

func TestBerryWithoutAManifestHasNoMinorGaps(t *testing.T) {
	lock := berryHeader + berryEntry("a@npm:1.0.0", "a@npm:1.0.0") + berryEntry("app@workspace:.", "app@workspace:.", `a: "npm:^1"`)
	if got := gapsOf(t, sample("yarn.lock", lock), "yarn.lock"); got != "" {
		t.Errorf("got %s", got)
	}
}

func TestEmptiedLockfileAnswersNothing(t *testing.T) {
	for _, empty := range [][2]string{
		{"package-lock.json", `{"lockfileVersion":3,"packages":{}}`},
		{"package-lock.json", `{"lockfileVersion":3,"packages":{"":{}}}`},
		{"package-lock.json", `{"lockfileVersion":1}`},
		{"pnpm-lock.yaml", "lockfileVersion: '9.0'\nimporters: {}\n"},
		{"pnpm-lock.yaml", `{"lockfileVersion":"13.0","projects":{}}`},
		{"yarn.lock", yarnHeader},
		{"yarn.lock", berryHeader + berryEntry("app@workspace:.", "app@workspace:.")},
		{"bun.lock", `{"lockfileVersion":1,"workspaces":{"":{}}}`},
	} {
		files := sample(empty[0], empty[1], "pnpm-workspace.yaml", "packages: [p/*]",
			"package.json", `{"workspaces":["p/*"],"optionalDependencies":{"a":"1"}}`, "p/w/package.json", `{"devDependencies":{"b":"2"}}`)
		if got, want := gapsOf(t, files, empty[0]), ". a@1, p/w b@2"; got != want {
			t.Errorf("%s: got %s, want %s", empty[1], got, want)
		}
	}
}

func TestBranchLockfilesShareTheirGaps(t *testing.T) {
	for _, c := range []struct {
		name, want string
		edits      []edit
	}{
		{"pnpm-lock.yaml", "", []edit{{"package.json", "^1.0.0", "1.0.0"}}},
		{"pnpm-lock.topic.yaml", "", []edit{{"package.json", "^1.0.0", "1.1.0"}}},
		{"pnpm-lock.yaml", ". fx-leaf@2", []edit{{"package.json", "^1.0.0", "2"}}},
		{"pnpm-lock.yaml", ". fx-leaf@1.0.0", []edit{{"package.json", "^1.0.0", "1.0.0"}, {"pnpm-workspace.yaml", "true", "false"}}},
	} {
		files := inMemory(t, "testdata/cases/pnpm-branch-lockfile")
		for _, e := range c.edits {
			e.apply(t, files)
		}
		if got := gapsOf(t, files, c.name); got != c.want {
			t.Errorf("%s after %v: got %q, want %q", c.name, c.edits, got, c.want)
		}
	}
}

func TestOverrideRangesHaveALimit(t *testing.T) {
	var rules, entries strings.Builder
	for i := range 200 {
		fmt.Fprintf(&rules, `"a@0.%d.0":"1",`, i)
		fmt.Fprintf(&entries, `"node_modules/p%d":{"version":"1.0.0","dependencies":{"a":"1.%[1]d.0"}},`, i)
	}
	files := sample("package.json", `{"overrides":{`+rules.String()+`}}`,
		"package-lock.json", `{"lockfileVersion":3,"packages":{`+entries.String()+`"node_modules/a":{"version":"1.0.0"}}}`)
	if _, err := lockfile.ReadStrictly(files, "package-lock.json"); !strings.Contains(fmt.Sprint(err), "package.json:1: the overrides' ranges") {
		t.Errorf("error %v", err)
	}
}
