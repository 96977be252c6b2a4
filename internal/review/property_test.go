package review_test

import (
	"flag"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/matcher"
)

var (
	seeds     = flag.Int("seeds", 12, "how many random changes to try with each package manager")
	firstSeed = flag.Int("first-seed", 0, "the seed of the first random change")
)

// The keys that a random change may bring: those that some manager reads, and names of packages.
var (
	packageKeys  = strings.Fields(`listed good leaf carrier leaf@^1.0.0 good@1.1.0 node_modules/listed node_modules/good/node_modules/leaf`)
	manifestKeys = strings.Fields(`name version dependencies devDependencies optionalDependencies peerDependencies bundleDependencies
		acceptDependencies peerDependenciesMeta dependenciesMeta overrides resolutions workspaces catalog pnpm installConfig flat
		trustedDependencies patchedDependencies description`)
	entryKeys = strings.Fields(`resolved _resolved resolution tarball integrity checksum link linkType inBundle bundled bundledDependencies
		dev optional peer extraneous hasShrinkwrap requires id uid conditions os specifier optionalPeers lockfileVersion`)
	settingsKeys = map[string]string{
		".npmrc": `package-lock lockfile shrinkwrap force global prefix tag legacy-peer-deps install-links install-strategy omit
			save-exact engine-strict fund audit prefer-dedupe node-linker auto-install-peers resolution-mode shamefully-hoist`,
		"pnpm-workspace.yaml": `lockfile overrides catalog packageExtensions configDependencies autoInstallPeers nodeLinker
			resolutionMode preferFrozenLockfile onlyBuiltDependencies shamefullyHoist dedupePeerDependents saveExact`,
		".yarnrc": `--install.no-lockfile --install.force --install.flat --install.pure-lockfile save-prefix ignore-engines ignore-optional`,
		".yarnrc.yml": `packageExtensions catalog lockfileFilename checksumBehavior defaultProtocol nmHoistingLimits
			enableGlobalCache compressionLevel enableScripts enableTransparentWorkspaces`,
		"bunfig.toml": `exact frozenLockfile peer optional dev production auto linker saveTextLockfile`,
	}
)

// randomValues are in JSON. None names any place but the registry on loopback.
func (p trial) randomValues() []string {
	values := strings.Fields(`true false null 5 "" "false" "true" [] {} "*" "latest" "1.0.0" "1.1.0" "^1.1.0" "v1.1.0" "2.0.0"
		"listed" "listed@1.0.0" "good@1.1.0" "npm:listed@1.0.0" "npm:1.1.0" "good@npm:1.1.0" "good@npm:listed"
		["listed"] ["leaf"] {"listed":"1.0.0"} {"leaf":"1.1.0"} {"version":"1.1.0"} {"dependencies":{"listed":"1.0.0"}}`)
	target := p.archive("listed", "1.0.0")
	return append(values, fmt.Sprintf("%q", target.Tarball), fmt.Sprintf("%q", target.Integrity))
}

// changeAtRandom changes one key or field of the lockfile, the manifest or a file of settings.
func (p trial) changeAtRandom(seed int) string {
	random := rand.New(rand.NewPCG(uint64(seed), uint64(crc32.ChecksumIEEE([]byte(p.Manager.Tool)))))
	isYarnClassic := p.Manager.Tool == "yarn"
	file, keys := p.Manager.Lockfile, slices.Concat(packageKeys, manifestKeys, entryKeys)
	switch random.IntN(5) {
	case 0:
		file, keys = "package.json", slices.Concat(packageKeys, manifestKeys)
	case 1:
		manager, _ := project.ManagerOf(p.graph().Format)
		file = pick(random, slices.DeleteFunc(slices.Clone(manager.Settings), func(name string) bool { return settingsKeys[name] == "" }))
		keys = strings.Fields(settingsKeys[file])
	}
	document := &value{kind: doctree.Map}
	if settingsKeys[file] == "" {
		document = valueOf(p.parse(file, isYarnClassic))
	}
	change := document.mutate(random, keys, p.randomValues())
	p.Write(file, document.write(file, isYarnClassic))
	return file + ": " + change
}

func (p trial) parse(file string, isYarnClassic bool) doctree.Node {
	text := []byte(p.Read(file))
	document, err := project.Parse(file, text)
	switch {
	case file == "yarn.lock" && isYarnClassic:
		document, err = doctree.ParseYarn(text)
	case file == "yarn.lock":
		document, err = project.Parse("yarn.yaml", text)
	}
	p.check(err)
	return document
}

func (p trial) graph() *lockfile.Graph {
	g, err := lockfile.ReadStrictly(os.DirFS(p.Dir), p.Manager.Lockfile)
	p.check(err)
	return g
}

// tryAtRandom holds the gate to its promise: it fails, or the frozen install holds only what fscan read.
// It reports whether there was an install to judge.
func (p trial) tryAtRandom(seed int) (hasInstalled bool) {
	change := p.changeAtRandom(seed)
	if exit, _ := p.gate(); exit != 0 {
		p.T.Logf("stopped: %s", change)
		return false
	}
	known := map[string]bool{}
	for _, read := range matcher.Packages(p.graph()) {
		known[read.Name+"@"+strings.TrimPrefix(read.Version, "v")] = true
	}
	installed := p.installWith(p.frozenInstall())
	if *installAll {
		installed = append(installed, p.installWith(p.plainInstall())...)
	}
	p.T.Logf("passed: %s; the install holds %q", change, installed)
	if unseen := slices.DeleteFunc(slices.Clone(installed), func(id string) bool { return known[id] }); len(unseen) > 0 {
		p.T.Errorf("the gate passed %s, and the install holds %q", change, unseen)
	}
	return len(installed) > 0
}
