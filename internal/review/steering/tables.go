package steering

import (
	"maps"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/js/project"
)

// table says which keys of one kind of file may change. Any other needs a maintainer's look.
// A key below another is written "above>below", and "*" stands for any text.
type table struct {
	// harmless keys choose neither a package, nor where it comes from, nor code that runs.
	// They match in camel case and with dashes alike.
	harmless []string
	// modelled keys are held to the lockfile beside them, by the lockfile package.
	modelled []string
	// judged keys may change in some ways only.
	judged map[string]judge
}

var words = strings.Fields

const (
	npmHarmless = `access audit audit-level color commit-hooks engine-strict fetch-retr* fetch-timeout foreground-scripts
		fund git-tag-version init-* init.* loglevel logs-max maxsockets message min-release-age* prefer-dedupe prefer-offline
		prefer-online preid progress provenance save save-exact save-prefix sign-git-* strict-peer-deps tag-version-prefix
		timing unicode update-notifier always-auth email //*:_authToken //*:_auth //*:username //*:_password //*:always-auth `

	pnpmHarmless = `allowed-deprecated-versions audit-config audit-level catalog-mode child-concurrency cleanup-unused-catalogs
		dedupe-peer-dependents enable-pre-post-scripts engine-strict fetch-retr* fetch-timeout git-checks
		hoist hoist-pattern hoist-workspace-packages ignore-workspace-root-check loglevel minimum-release-age*
		network-concurrency node-linker package-manager-strict* peer-dependency-rules prefer-offline public-hoist-pattern
		publish-branch reporter save-exact save-prefix save-workspace-protocol shamefully-hoist shell-emulator
		strict-dep-builds strict-peer-dependencies supported-architectures trust-policy* update-config update-notifier
		verify-deps-before-run workspace-concurrency ignored-built-dependencies `

	yarnHarmless = `disable-self-update-check emoji ignore-engines init-* lastUpdateCheck network-concurrency network-timeout
		no-progress save-exact save-prefix version-* --add.exact --frozen-lockfile --install.frozen-lockfile
		--ignore-engines --install.ignore-engines --network-timeout --install.network-timeout`

	berryHarmless = `changeset* defaultSemverRangePrefix enableColors enableHyperlinks enableInlineBuilds enableMessageNames
		enableProgressBars enableTelemetry enableTimers enableTips httpRetry httpTimeout init* logFilters networkConcurrency
		nmHoistingLimits nmMode nmSelfReferences nodeLinker npmAlwaysAuth npmAudit* npmAuthIdent npmAuthToken npmMinimalAgeGate
		npmPreapprovedPackages npmPublish* pnpEnableEsmLoader pnpFallbackMode pnpMode preferInteractive preferReuse
		progressBarStyle supportedArchitectures tsEnableAutoTypes`

	// Only "install" speaks to Bun's package manager. The other sections are for its runtime.
	bunHarmless = `console define jsx* loader logLevel preload run serve smol telemetry test
		install>concurrentScripts install>exact install>frozenLockfile install>hoistPattern install>linker install>logLevel
		install>minimumReleaseAge* install>publicHoistPattern install>saveTextLockfile`

	denoHarmless = `$schema bench compilerOptions coverage description exclude exports fmt license lint minimumDependencyAge
		name publish tasks test version`
)

var pnpmTable = table{
	harmless: words(pnpmHarmless),
	modelled: words("packages catalog catalogs overrides packageExtensions ignoredOptionalDependencies"),
	judged: map[string]judge{
		"registry": staysPublic, "ignoreScripts": turnsTo("true"), "blockExoticSubdeps": turnsTo("true"),
		"onlyBuiltDependencies": allowsNoMore, "allowBuilds": allowsNoMore,
	},
}

// settingsTables has the table of each file of settings, by its name.
var settingsTables = map[string]table{
	project.NPMSettings: {
		harmless: words(npmHarmless + pnpmHarmless),
		modelled: words("legacy-peer-deps"),
		judged:   map[string]judge{"registry": staysPublic, "ignore-scripts": turnsTo("true"), "package-lock": turnsTo("true")},
	},
	project.PNPMSettings: pnpmTable,
	project.AubeSettings: {harmless: pnpmTable.harmless, modelled: words("packages catalog catalogs overrides")},
	project.YarnSettings: {
		harmless: words(yarnHarmless),
		judged:   map[string]judge{"registry": staysPublic, "ignore-scripts": turnsTo("true")},
	},
	project.BerrySettings: {
		harmless: words(berryHarmless),
		modelled: words("catalog catalogs packageExtensions"),
		judged: map[string]judge{
			"npmRegistryServer": staysPublic, "enableScripts": turnsTo("false"),
			"enableHardenedMode": turnsTo("true"), "enableImmutableInstalls": turnsTo("true"),
		},
	},
	project.BunSettings: {
		harmless: words(bunHarmless),
		judged:   map[string]judge{"install>registry": staysPublic, "install>ignoreScripts": turnsTo("true")},
	},
}

var denoTable = table{
	harmless: words(denoHarmless),
	modelled: words("workspace"),
	judged:   map[string]judge{"imports>*": isLockedImport},
}

// manifestSections are the parts of a manifest that speak to a package manager, besides
// the requests, overrides and catalogs that are compared with the lockfile.
var manifestSections = words(`acceptDependencies allowScripts aube bundleDependencies bundledDependencies dependenciesMeta
	devEngines engines flat installConfig packageExtensions packageManager patchedDependencies pnpm scripts
	trustedDependencies volta workspaces`)

var manifestTable = table{
	harmless: append(below("pnpm", words(pnpmHarmless)), words(`engines>node engines>npm engines>pnpm engines>yarn engines>bun
		engines>deno engines>vscode volta>node installConfig>hoistingLimits dependenciesMeta>*>unplugged`)...),
	modelled: words("workspaces pnpm>overrides pnpm>packageExtensions pnpm>ignoredOptionalDependencies aube>overrides"),
	judged: map[string]judge{
		"packageManager": keepsManager, "scripts>*": installsNothing, "dependenciesMeta>*>built": turnsTo("false"),
		"pnpm>onlyBuiltDependencies": allowsNoMore, "pnpm>allowBuilds": allowsNoMore,
		"volta>npm": keepsManager, "volta>pnpm": keepsManager, "volta>yarn": keepsManager, "volta>extends": isRemoved,
		"trustedDependencies": allowsNoMore, "allowScripts": allowsNoMore,
	},
}

// hooks are the files that a manager loads by their name alone, and of which fscan understands nothing.
var hooks = words(`.pnpmfile.cjs .pnpmfile.mjs pnpmfile.js .npm-extension.cjs .npm-extension.mjs .corepack.env .env.yarn
	yarn.config.cjs pnpm-config.json`)

// FileNames lists the manifests, settings and hooks that are found by their name.
func FileNames() []string {
	return slices.Concat([]string{project.FileName, "deno.json", "deno.jsonc"}, hooks, slices.Sorted(maps.Keys(settingsTables)))
}

func below(section string, keys []string) (all []string) {
	for _, key := range keys {
		all = append(all, section+">"+key)
	}
	return all
}
