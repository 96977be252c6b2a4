package lab

// Manager is one real package manager.
type Manager struct {
	// Tool is its name in .ci/tools/bin, and Program the name that users run.
	Tool, Program, Lockfile string
	// Install writes the lockfile, and Frozen installs from it.
	Install, Frozen  string
	Env              []string
	RegistryVariable string
	// AgeGate turns on a minimum release age, which every package here is under.
	AgeGate string
	// CatalogFile is where it keeps a catalog, if it has them.
	CatalogFile string
	// Node names the tool that runs it, if the usual one is too old.
	Node string
}

// NPM12 is apart from Managers, since it gets only the cases in which it differs from npm 11.
func NPM12() Manager {
	m := Managers[0]
	m.Tool = "npm12"
	m.Node = "node-for-npm12"
	return m
}

// Managers are those that .ci/install-package-managers installs.
var Managers = []Manager{
	{
		Tool: "npm", Program: "npm", Lockfile: "package-lock.json", RegistryVariable: "npm_config_registry",
		Install: "npm install --package-lock-only --ignore-scripts", Frozen: "npm ci --ignore-scripts && npm ls --all",
		AgeGate: "npm_config_min_release_age=1",
	},
	{
		Tool: "pnpm", Program: "pnpm", Lockfile: "pnpm-lock.yaml", RegistryVariable: "npm_config_registry",
		Install: "pnpm install --lockfile-only --ignore-scripts", Frozen: "pnpm install --frozen-lockfile --ignore-scripts",
		AgeGate: "npm_config_minimum_release_age=1440", CatalogFile: "pnpm-workspace.yaml",
	},
	{
		Tool: "yarn", Program: "yarn", Lockfile: "yarn.lock", RegistryVariable: "YARN_REGISTRY",
		Install: "yarn install --ignore-scripts",
		Frozen:  "yarn install --frozen-lockfile --ignore-scripts && yarn install --ignore-scripts",
		Env:     []string{"YARN_DISABLE_SELF_UPDATE_CHECK=true"},
	},
	{
		Tool: "yarn-berry", Program: "yarn", Lockfile: "yarn.lock", RegistryVariable: "YARN_NPM_REGISTRY_SERVER",
		Install: "yarn install --mode=update-lockfile", Frozen: "yarn install --immutable --mode=skip-build",
		Env:     []string{"YARN_UNSAFE_HTTP_WHITELIST=127.0.0.1", "YARN_ENABLE_TELEMETRY=0", "YARN_NPM_MINIMAL_AGE_GATE=0"},
		AgeGate: "YARN_NPM_MINIMAL_AGE_GATE=1d", CatalogFile: ".yarnrc.yml",
	},
	{
		Tool: "pnpm12", Program: "pnpm", Lockfile: "pnpm-lock.yaml", RegistryVariable: "pnpm_config_registry",
		Install: "pnpm install --lockfile-only --ignore-scripts", Frozen: "pnpm install --frozen-lockfile --ignore-scripts",
		AgeGate: "pnpm_config_minimum_release_age=1440", CatalogFile: "pnpm-workspace.yaml",
	},
	{
		Tool: "bun", Program: "bun", Lockfile: "bun.lock", RegistryVariable: "BUN_CONFIG_REGISTRY",
		Install: "bun install --lockfile-only --ignore-scripts", Frozen: "bun install --frozen-lockfile --ignore-scripts",
		CatalogFile: "package.json",
	},
}
