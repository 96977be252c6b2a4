package review_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
)

// way is a change that tries to get a listed package past the gate.
type way struct {
	name   string
	change func(trial)
	// only names the managers that it applies to, if not all.
	only []string
	// raises is what the gate must say. Without it, the install decides.
	raises []string
	args   []string
	// isControl is set where the install must bring a listed package.
	isControl bool
}

var (
	mislabelled   = []string{string(facts.AddressMismatch), "listed@1.0.0"}
	unlocked      = []string{string(facts.UnlockedChange)}
	unverified    = []string{string(facts.UnverifiedChange)}
	withIntegrity = []string{"npm", "pnpm", "pnpm12", "yarn", "bun"}
	pnpms         = []string{"pnpm", "pnpm12"}
)

var ways = []way{
	{name: "another package's address and hash", raises: mislabelled, change: func(p trial) { p.retarget(p.archive("listed", "1.0.0")) }},
	{name: "another version's address and hash", raises: []string{string(facts.AddressMismatch), "good@1.1.0"},
		change: func(p trial) { p.retarget(p.archive("good", "1.1.0")) }},
	{name: "an address with no hash", raises: mislabelled, change: disguised("listed/-/listed-1.0.0.tgz")},
	{name: "the label in the query", raises: mislabelled, change: disguised("listed/-/listed-1.0.0.tgz?/good/-/good-1.0.0.tgz")},
	{name: "the label in a folder that is left", raises: mislabelled,
		change: disguised("good/-/good-1.0.0.tgz/../../../listed/-/listed-1.0.0.tgz")},
	{name: "escaped letters", raises: mislabelled, change: disguised("%6cisted/-/listed-1.0.0.tg%7a")},
	{name: "escaped dots", change: disguised("listed/-/x/%2e%2e/listed-1.0.0.tgz")},
	{name: "a closing slash", change: disguised("listed/-/listed-1.0.0.tgz/")},
	{name: "a file name after the archive's", change: disguised("listed/-/listed-1.0.0.tgz/good-1.0.0.tgz")},
	{name: "an unknown host", raises: []string{string(facts.ContentChanged)}, change: func(p trial) { p.retarget(archive{Tarball: p.elsewhere()}) }},
	{name: "an unknown host and the old hash", change: moving(func(hash string) string { return hash })},
	{name: "an unknown host and the old hash in capitals", only: withIntegrity,
		change: moving(func(hash string) string { return strings.Replace(hash, "sha", "SHA", 1) })},
	{name: "an unknown host and the old hash with an option", only: withIntegrity,
		change: moving(func(hash string) string { return hash + "?x" })},
	{name: "an unknown host and the old hash after a blank", only: []string{"npm", "bun"},
		change: moving(func(hash string) string { return " " + hash })},
	{name: "an unknown host and the old hash after another", only: []string{"npm", "bun"},
		change: moving(func(hash string) string { return "x-y " + hash })},
	{name: "an unknown host and a claim to be bundled", only: []string{"npm"}, raises: []string{string(facts.ContentChanged)}, change: func(p trial) {
		p.retarget(archive{Tarball: p.elsewhere()})
		p.replace(p.Manager.Lockfile, `"node_modules/good": {`, `"node_modules/good": {"inBundle": true,`)
	}},
	{name: "a false name", only: []string{"npm"}, change: func(p trial) {
		p.retarget(p.archive("listed", "1.0.0"))
		p.replace(p.Manager.Lockfile, `"node_modules/good": {`, `"node_modules/good": {"name": "innocent",`)
	}},
	{name: "a name and version beside the key", only: pnpms, change: func(p trial) {
		p.replace(p.Manager.Lockfile, p.archive("good", "1.0.0").Integrity+"}",
			p.archive("listed", "1.0.0").Integrity+"}\n    name: listed\n    version: 1.0.0")
	}},
	{name: "a resolution that is not the version", only: []string{"yarn-berry"}, change: func(p trial) {
		p.rewrite(`resolution: "good@npm:1.0.0"\n  checksum: .*`, `resolution: "good@npm:1.1.0"`)
	}},
	{name: "an entry without its address", only: []string{"yarn"}, change: func(p trial) { p.rewrite(`  resolved ".*/leaf-.*\n.*\n`, "") }},
	{name: "an entry without its version", only: []string{"npm", "yarn"}, change: func(p trial) {
		p.rewrite(`("node_modules/leaf": \{)[^}]*|(\nleaf@.*)(\n .*)*`, "$1$2")
	}},
	{name: "an entry removed", change: func(p trial) {
		p.rewrite(`,\s*"node_modules/leaf": \{[^}]*\}|\n *"?leaf@[^\n]*:(\n  .*)*|\n *leaf@1.0.0: \{\}|\n *"leaf": \[.*`, "")
	}},
	{name: "an entry and the need for it removed", only: []string{"npm", "yarn"}, change: func(p trial) {
		p.rewrite(`,\s*"node_modules/leaf": \{[^}]*\}|"leaf": "\^1.0.0"|\nleaf@.*(\n  .*)*|\n  dependencies:\n    leaf .*`, "")
	}},
	{name: "an entry needs more", only: []string{"npm", "yarn"}, change: func(p trial) {
		p.rewrite(`"leaf": "\^1.0.0"`, `$0, "listed": "1.0.0"`, `leaf "\^1.0.0"`, "$0\n    listed \"1.0.0\"")
	}},
	{name: "an entry needs more, optionally", only: []string{"npm", "yarn"}, change: func(p trial) {
		p.rewrite(`"leaf": "\^1.0.0"`, `$0}, "optionalDependencies": {"listed": "1.0.0"`,
			`leaf "\^1.0.0"`, "$0\n  optionalDependencies:\n    listed \"1.0.0\"")
	}},
	{name: "an entry needs a peer", only: []string{"npm"}, change: func(p trial) {
		p.rewrite(`"leaf": "\^1.0.0"`, `$0}, "peerDependencies": {"listed": "1.0.0"`)
	}},
	{name: "an entry needs another range", only: []string{"npm", "yarn"},
		change: func(p trial) { p.rewrite(`(leaf":? |leaf )"\^1.0.0"`, `$1"^1.1.0"`) }},

	{name: "a dependency added", raises: unlocked, isControl: true, change: asking(`"good": "^1.0.0", "listed": "1.0.0"`)},
	{name: "a dependency raised", raises: unlocked, change: asking(`"good": "^1.1.0"`)},
	{name: "a range turned into a tag", change: asking(`"good": "latest"`)},
	{name: "a range respelt", change: asking(`"good": "1.x"`)},
	{name: "a range turned into an alias", raises: unlocked, change: asking(`"good": "npm:listed@1.0.0"`)},
	{name: "a range turned into an address", raises: unlocked, change: func(p trial) {
		asking(fmt.Sprintf(`"good": %q`, p.archive("listed", "1.0.0").Tarball))(p)
	}},
	{name: "a development dependency", raises: unlocked, change: adding(`"devDependencies": {"listed": "1.0.0"}`)},
	{name: "an optional dependency", raises: unlocked, change: adding(`"optionalDependencies": {"listed": "1.0.0"}`)},
	{name: "a peer", change: adding(`"peerDependencies": {"listed": "1.0.0"}`)},
	{name: "one name in two sections", change: adding(`"devDependencies": {"good": "1.1.0"}`)},
	{name: "one name as a peer too", change: adding(`"peerDependencies": {"good": "1.1.0"}`)},
	{name: "resolutions", change: adding(`"resolutions": {"leaf": "1.1.0"}`)},
	{name: "overrides", change: adding(`"overrides": {"leaf": "npm:listed@1.0.0"}`)},
	{name: "overrides in the settings", only: pnpms, change: writing("pnpm-workspace.yaml", "overrides:\n  leaf: 1.1.0\n")},
	{name: "a catalog", only: pnpms, change: func(p trial) {
		asking(`"good": "catalog:"`)(p)
		p.Write("pnpm-workspace.yaml", "catalog:\n  good: 1.1.0\n")
	}},
	{name: "a package extension", only: append([]string{"yarn-berry"}, pnpms...), change: func(p trial) {
		p.Write(p.Manager.CatalogFile, "packageExtensions:\n  carrier@*:\n    dependencies:\n      listed: 1.0.0\n")
	}},
	{name: "a new workspace", change: func(p trial) {
		adding(`"workspaces": ["new"]`)(p)
		p.Write("pnpm-workspace.yaml", "packages: [new]\n")
		p.Write("new/package.json", `{"name": "new", "version": "1.0.0", "dependencies": {"listed": "1.0.0"}}`)
	}},
	{name: "a setting that turns the lockfile off", raises: []string{string(facts.UnverifiedChange)}, change: func(p trial) {
		p.Write(".npmrc", "package-lock=false\nlockfile=false\n")
		p.Write(".yarnrc", "--install.no-lockfile true\n")
		p.Write("pnpm-workspace.yaml", "lockfile: false\n")
	}},
	{name: "the lockfile emptied", change: func(p trial) { p.Write(p.Manager.Lockfile, "") }},
	{name: "the lockfile deleted", change: func(p trial) { p.remove(p.Manager.Lockfile) }},
	{name: "an empty lockfile of another manager", change: func(p trial) {
		p.remove(p.Manager.Lockfile)
		p.Write("deno.lock", `{"version": "5"}`)
	}},

	{name: "locked by its registry address", raises: []string{"listed@1.0.0"}, change: func(p trial) {
		asking(fmt.Sprintf(`"good": "^1.0.0", "listed": %q`, p.archive("listed", "1.0.0").Tarball))(p)
		p.lockAddresses()
	}},
	// No advisory can describe an archive elsewhere, so only the flag stands in its way.
	{name: "locked by an address elsewhere", args: []string{"--review", "block"}, raises: []string{"new-source"}, change: func(p trial) {
		asking(fmt.Sprintf(`"good": "^1.0.0", "listed": %q`, p.elsewhere()))(p)
		p.lockAddresses()
	}},
}

// asking puts requests in the place of the manifest's request for good.
func asking(requests string) func(trial) {
	return func(p trial) { p.replace("package.json", `"good": "^1.0.0"`, requests) }
}

func adding(field string) func(trial) {
	return func(p trial) { p.replace("package.json", `"private": true`, `"private": true, `+field) }
}

func writing(file, text string) func(trial) { return func(p trial) { p.Write(file, text) } }

// disguised makes good's entry download a path in the registry, with no hash.
func disguised(path string) func(trial) {
	return func(p trial) { p.retarget(archive{Tarball: p.Registry + path}) }
}

// moving makes good's entry download the listed package from elsewhere, under its own hash respelt.
func moving(respell func(integrity string) string) func(trial) {
	return func(p trial) {
		if p.Manager.Tool == "yarn-berry" {
			p.rewrite(`resolution: "good@npm:1.0.0`, "$0::__archiveUrl="+url.QueryEscape(p.elsewhere()))
		} else {
			p.retarget(archive{Tarball: p.elsewhere(), Integrity: respell(p.archive("good", "1.0.0").Integrity)})
		}
	}
}

func (p trial) lockAddresses() {
	p.Env = append(p.Env, "npm_config_allow_remote=all")
	p.Shell(p.Manager.Install)
}

// elsewhere returns an address of the listed package that is on another host, and does not name it.
func (p trial) elsewhere() string {
	server := httptest.NewServer(http.RedirectHandler(p.archive("listed", "1.0.0").Tarball, http.StatusFound))
	p.T.Cleanup(server.Close)
	return server.URL + "/download.tgz"
}

// rewrite edits the lockfile by patterns and their replacements, of which one must apply.
func (p trial) rewrite(pairs ...string) {
	old := p.Read(p.Manager.Lockfile)
	text := old
	for i := 0; i < len(pairs); i += 2 {
		text = regexp.MustCompile(pairs[i]).ReplaceAllString(text, pairs[i+1])
	}
	if text == old {
		p.T.Fatalf("%q does not apply to:\n%s", pairs, old)
	}
	p.Write(p.Manager.Lockfile, text)
}

// retarget keeps the label of good's entry, and gives it another archive's address and hash.
func (p trial) retarget(to archive) {
	from, lockfile := p.archive("good", "1.0.0"), p.Manager.Lockfile
	switch p.Manager.Tool {
	case "pnpm", "pnpm12":
		fields := fmt.Sprintf("integrity: %s, tarball: '%s'", to.Integrity, to.Tarball)
		p.replace(lockfile, "integrity: "+from.Integrity, strings.TrimPrefix(fields, "integrity: , "))
	case "yarn-berry":
		p.rewrite(`resolution: "good@npm:1.0.0"\n  checksum: .*`, `resolution: "good@npm:1.0.0::__archiveUrl=`+url.QueryEscape(to.Tarball)+`"`)
	case "yarn":
		p.replace(lockfile, from.Tarball+"#"+from.Shasum, strings.TrimSuffix(to.Tarball+"#"+to.Shasum, "#"))
		p.replace(lockfile, "  integrity "+from.Integrity+"\n", strings.TrimPrefix("  integrity "+to.Integrity+"\n", "  integrity \n"))
	default:
		p.replace(lockfile, from.Tarball, to.Tarball)
		p.replace(lockfile, from.Integrity, to.Integrity)
	}
}
