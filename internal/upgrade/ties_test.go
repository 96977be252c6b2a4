package upgrade

import (
	"testing"
	"testing/fstest"

	"github.com/fscan-dev/fscan/lockfile"
)

func TestWhatAnUpgradeWouldLose(t *testing.T) {
	g := &lockfile.Graph{Format: lockfile.PNPM, Roots: []int{0, 1}, Packages: []lockfile.Package{
		{Dir: ".", Dependencies: []lockfile.Dependency{{Name: "nick", To: 2}}}, {Dir: "api"}, {Name: "@s/leaf", Version: "1.0.0"},
	}}
	const manifest, settings = "repo/app/package.json", "repo/pnpm-workspace.yaml"
	for _, c := range []struct{ file, text, want string }{
		{"repo/app/patches/@s+leaf+1.0.0.patch", "", "patches/@s+leaf+1.0.0.patch"},
		{"repo/app/patches/@s+leaf+1.0.0.dev.patch", "", "patches/@s+leaf+1.0.0.dev.patch"},
		{"repo/app/patches/old/mid++@s+leaf+1.0.0+001+why.patch", "", "patches/old/mid++@s+leaf+1.0.0+001+why.patch"},
		{"repo/app/api/patches/nick+1.0.0.patch", "", "api/patches/nick+1.0.0.patch"},
		{"repo/app/patches/@s+leaf+0.9.0.patch", "", ""},
		{"repo/app/patches/leaf+1.0.0.patch", "", ""},
		{manifest, `{"scripts": {"postinstall": "patch-package --patch-dir 'our fixes' && tsc"}}`, "our fixes/@s+leaf+1.0.0.patch"},
		{manifest, `{"patchedDependencies": {"@s/leaf@^1.0.0": "a.patch"}}`, "patchedDependencies in package.json"},
		{manifest, `{"pnpm": {"patchedDependencies": {"@s/leaf": "a.patch"}}}`, "patchedDependencies in package.json"},
		{manifest, `{"resolutions": {"@s/leaf": "patch:@s/leaf@npm%3A1.0.0#a.patch"}}`, "resolutions in package.json"},
		{manifest, `{"dependenciesMeta": {"@s/leaf@1.0.0": {"built": false}}}`, "dependenciesMeta in package.json"},
		{manifest, `{"dependenciesMeta": {"@s/leaf": {"built": false}}}`, ""},
		{manifest, `{"dependenciesMeta": {"@s/leaf@1.0.0": {"built": false}, "@s/leaf@1.0.1": {"built": false}}}`, ""},
		{manifest, `{"allowScripts": {"@s/leaf@1.0.0": false, "@s/leaf": true}}`, "allowScripts in package.json"},
		{manifest, `{"allowScripts": {"@s/leaf@1.0.0 || 1.0.1": true}}`, ""},
		{manifest, `{"lavamoat": {"allowScripts": {"mid>@s/leaf#1.0.0": true}}}`, "lavamoat.allowScripts in package.json"},
		{settings, "allowBuilds: {'@s/leaf@0.9.0 || 1.0.0': true}", "allowBuilds in ../pnpm-workspace.yaml"},
		{settings, "onlyBuiltDependencies: ['@s/leaf@1.0.0']", "onlyBuiltDependencies in ../pnpm-workspace.yaml"},
		{settings, "onlyBuiltDependencies: ['@s/leaf']", ""},
		{settings, "minimumReleaseAgeExclude: ['@s/leaf@1.0.0']", ""},
		{"repo/app/.yarnrc.yml", "packageExtensions: {'@s/leaf@1.0.0': {dependencies: {a: '1'}}}", "packageExtensions in .yarnrc.yml"},
		{"repo/app/.yarnrc.yml", "packageExtensions: {'@s/leaf@*': {dependencies: {a: '1'}}}", ""},
	} {
		files := fstest.MapFS{c.file: {Data: []byte(c.text)}, "repo/app/our fixes/@s+leaf+1.0.0.patch": {}}
		ties := ReadTies(files, "repo/app", g)
		tie, _ := ties.LostBy("@s/leaf", "1.0.0", "1.0.1")
		if tie.Where != c.want {
			t.Errorf("%s %s: got %q, want %q", c.file, c.text, tie.Where, c.want)
		}
		if _, isLost := ties.LostBy("@s/leaf", "1.0.0", ""); isLost != tie.IsPatch {
			t.Errorf("%s %s: only a patch needs its package to stay, but got %t", c.file, c.text, isLost)
		}
	}
}
