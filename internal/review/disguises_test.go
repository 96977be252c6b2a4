package review_test

import "fmt"

var npm, berry, bun, yarn = []string{"npm"}, []string{"yarn-berry"}, []string{"bun"}, []string{"yarn"}

const npmGood = `("node_modules/good": \{)[^}]*`

// disguises are ways that write what no package manager writes, and one still reads.
var disguises = []way{
	{name: "an address under _resolved", only: npm, raises: mislabelled, change: func(p trial) {
		p.rewrite(npmGood, fmt.Sprintf(`$1"version": "1.0.1", "_resolved": %q`, p.archive("listed", "1.0.0").Tarball))
	}},
	{name: "a claim to be extraneous", only: npm, change: rewriting(npmGood, `$0, "extraneous": true, "dependencies": {"listed": "1.0.0"}`)},
	{name: "a claim to be bundled", only: npm, change: rewriting(`"node_modules/leaf": \{`,
		`"node_modules/carrier/node_modules/leaf": {"inBundle": true, "dependencies": {"listed": "1.0.0"},`)},
	{name: "a link to nothing", only: npm, change: rewriting(npmGood, `$1"link": true, "resolved": "x"}, "x": {`)},
	{name: "a quoted setting", only: npm, change: writing(".npmrc", "[x\n\"shrinkwrap\"=false\n")},
	{name: "a loose version", only: berry, raises: []string{"good@v1.1.0"}, change: berryAs("good@npm:v1.1.0")},
	{name: "a virtual locator", only: berry, raises: []string{"good@1.1.0"}, change: berryAs("good@virtual:abc#npm:1.1.0")},
	{name: "a loose version", only: bun, raises: []string{"good@v1.1.0"},
		change: rewriting(`"good": \["good@.*`, `"good": ["good@v1.1.0", "", {}, ""],`)},
	{name: "an entry needs more, optionally", only: bun,
		change: rewriting(`("good@1.0.0", "[^"]*", )\{[^}]*\}`, `$1{"optionalDependencies": {"listed": "1.0.0"}}`)},
	{name: "a claim to be bundled", only: bun,
		change: rewriting(`("good@1.0.0", "[^"]*", )\{[^}]*\}`, `$1{"bundled": true, "dependencies": {"listed": "1.0.0"}}`)},
	{name: "a workspace for a version", only: yarn, change: rewriting(`(\ngood@.*)(\n .*)*`, "$1\n  version \"workspace:x\"")},
	{name: "a folder's key", only: yarn, change: rewriting(`\ngood@.*(\n .*)*`, "\ngood@^1.0.0, \"good@file:x\":\n  version \"1.1.0\"")},
	{name: "a range's entry without its address", only: yarn, raises: unverified, change: rewriting(`  resolved ".*/good-.*\n`, "")},
	{name: "a recorded setting left out", only: pnpms, raises: unverified, change: rewriting(`  excludeLinksFromLockfile: .*\n`, "")},
	{name: "the recorded settings left out", only: pnpms, change: rewriting(`settings:\n(  .*\n)*`, "")},
	{name: "peers turned off in the lockfile alone", only: pnpms, change: func(p trial) {
		p.rewrite(`autoInstallPeers: true`, "autoInstallPeers: false")
		adding(`"peerDependencies": {"listed": "1.0.0"}`)(p)
	}},
	{name: "a lockfile elsewhere", only: pnpms, change: writing("pnpm-workspace.yaml", "lockfileDir: sub\n")},
}

func rewriting(pairs ...string) func(trial) { return func(p trial) { p.rewrite(pairs...) } }

func berryAs(resolution string) func(trial) {
	return rewriting(`version: 1.0.0\n  resolution: "good@npm:1.0.0"\n  checksum: .*`, "version: 1.0.1\n  resolution: \""+resolution+`"`)
}
