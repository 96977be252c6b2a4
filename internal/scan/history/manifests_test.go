package history

import (
	"maps"
	"testing"
)

func with(parts ...files) files {
	all := files{}
	for _, part := range parts {
		maps.Copy(all, part)
	}
	return all
}

func TestManifests(t *testing.T) {
	asks := func(dir, spec string) files {
		return files{dir + "package.json": `{"dependencies": {"evil": "` + spec + `"}}`}
	}
	ranged, pinned, member := asks("", "^1.0.0"), asks("", "2.0.0"), asks("apps/a/", "^1.0.0")
	root := files{"package.json": `{"workspaces": ["apps/*"]}`}
	pnpm := files{"pnpm-lock.yaml": formats["pnpm"].write(locked{"evil": "1.0.0"}), "pnpm-workspace.yaml": "packages: [apps/*]"}
	const pin = "package.json evil@2.0.0 "
	for name, c := range map[string]struct {
		commits          []commit
		options          Options
		held             []string
		problem, warning string
	}{
		"a gap that closed":    {commits: line(with(ranged, good), ranged, ranged, with(ranged, good)), problem: "from 2026-03-02 to 2026-03-04"},
		"a gap that is open":   {commits: line(with(ranged, good), ranged), problem: "from 2026-03-02 on"},
		"before the first one": {commits: line(ranged, with(ranged, good)), problem: "from 2026-03-01 to 2026-03-02"},
		"before the day":       {commits: line(pinned, with(ranged, good)), options: Options{From: dayOf(2)}},
		"nothing to lock":      {commits: line(files{"package.json": "{}"}, good, files{"go.mod": ""})},
		"a malformed manifest": {commits: line(files{"package.json": "{"}, good), problem: "from 2026-03-01 to 2026-03-02"},
		"on a side branch": {
			commits: []commit{{nil, with(ranged, good), main}, {[]int{0}, ranged, []string{"refs/heads/side"}}}, problem: "from 2026-03-02 on",
		},
		"a pin in a gap": {
			commits: line(with(ranged, good), pinned, with(ranged, good)), held: []string{pin + "1-2 []"}, problem: "from 2026-03-02 to 2026-03-03",
		},
		"a pin that the lockfile lacks": {commits: line(with(ranged, good), with(pinned, good), with(ranged, good)), held: []string{pin + "1-2 []"}},
		"a pin that the lockfile has":   {commits: line(with(pinned, bad), with(ranged, good)), held: []string{npmFile + " evil@2.0.0 0-1 []"}},
		"a workspace's pin": {
			commits: line(with(root, good, asks("apps/a/", "npm:zz-evil@2.0.0"))), held: []string{"apps/a/package.json zz-evil@2.0.0 0- [main]"},
		},
		"workspaces":           {commits: line(with(member, files{"apps/a/" + npmFile: good[npmFile]}), with(member, root, good), with(member, pnpm))},
		"a workspace's gap":    {commits: line(with(member, root, good), with(member, root)), problem: "from 2026-03-02 on"},
		"a second project":     {commits: line(with(good, member, files{"apps/a/" + npmFile: good[npmFile]}), with(good, member)), problem: "from 2026-03-02 on"},
		"a fixture":            {commits: line(with(good, asks("test/a/", "^1.0.0"))), warning: "from 2026-03-01 on"},
		"a lockfile's skipped": {commits: line(with(pinned, bad)), options: Options{Skip: func(name string) bool { return name == npmFile }}},
	} {
		t.Run(name, func(t *testing.T) {
			dir, ids := makeRepository(t, c.commits)
			o := searchFor(t, dir, c.options)
			wantSummary(t, o, ids, c.held...)
			wantNotices(t, o.Problems, unlockedOn(c.problem)...)
			wantNotices(t, o.Warnings, unlockedOn(c.warning)...)
		})
	}
}

func unlockedOn(dates string) [][]string {
	if dates == "" {
		return nil
	}
	return [][]string{{"unlocked-history", dates}}
}
