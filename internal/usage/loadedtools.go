package usage

import (
	"path"
	"slices"
	"strings"
)

// patterns are names, in which * stands for anything but a slash.
type patterns []string

func patternsOf(text string) patterns { return strings.Fields(text) }

func (p patterns) match(name string) bool {
	return slices.ContainsFunc(p, func(pattern string) bool {
		if !strings.Contains(pattern, "*") {
			return pattern == name
		}
		matches, _ := path.Match(pattern, name)
		return matches
	})
}

var (
	// testFrameworks make a test of any file that imports them.
	testFrameworks = patternsOf(`vitest @vitest/* jest @jest/* jest-* ts-jest mocha chai chai-* tap tape ava jasmine jasmine-* karma karma-*
		cypress @playwright/test @testing-library/* @vue/test-utils @nestjs/testing supertest sinon storybook @storybook/* @stryker-mutator/*
		@cucumber/* testcontainers @testcontainers/*`)

	// toolPackages build, check or release a project. The app loads one only where it says so, and no bundle holds one by itself.
	toolPackages = patternsOf(`@types/* typescript typescript-eslint ts-node ts-node-dev tsx nodemon rimraf concurrently npm-run-all*
		eslint eslint-* @eslint/* @*/eslint-* @typescript-eslint/* prettier prettier-* stylelint stylelint-* standard neostandard xo @biomejs/*
		husky lint-staged commitlint @commitlint/* commitizen semantic-release @semantic-release/* release-it standard-version @changesets/*
		npm-check-updates patch-package nyc c8 coveralls babel-jest turbo lerna nx typedoc jsdoc node-gyp prebuild-install
		vite @vitejs/* rollup @rollup/* rolldown esbuild tsup webpack webpack-cli webpack-dev-* webpack-bundle-analyzer *-webpack-plugin
		babel-loader ts-loader sass-loader postcss-loader @babel/core @babel/cli @babel/preset-* @babel/plugin-* @babel/helper* @babel/traverse
		@swc/core @swc/cli postcss postcss-* autoprefixer tailwindcss @tailwindcss/* sass node-sass less cssnano svgo terser browserslist
		rollup-plugin-terser workbox-build gulp gulp-* grunt grunt-* react-scripts @vue/cli-* @angular/cli @angular-devkit/*
		@angular/compiler-cli @nestjs/cli @nestjs/schematics @sveltejs/vite-plugin-* svelte-check svelte-preprocess vue-tsc`)

	// fileReaders are what a build's plugins find, watch, rewrite and test source with.
	fileReaders = patternsOf(`glob fast-glob globby tinyglobby minimatch micromatch picomatch chokidar unplugin @vue/compiler-* jsdom happy-dom`)

	// bundlerConfigs and checkerConfigs are the first words of the names of tools' settings. Those of a bundler can ship code.
	bundlerConfigs = patternsOf(`vite webpack rollup rolldown rspack rsbuild esbuild tsup tsdown babel babelrc svelte vue craco metro
		gulpfile gruntfile`)
	checkerConfigs = patternsOf(`eslint eslintrc prettier prettierrc stylelint stylelintrc commitlint commitlintrc lint-staged lintstagedrc
		jest vitest mocharc karma ava nyc playwright cypress wdio protractor stryker postcss postcssrc tailwind uno unocss windi
		release releaserc versionrc ncurc knip typedoc drizzle prisma hardhat hygen plopfile dangerfile pnpmfile`)

	// scriptFolders hold, at the top of a package, what is usually no part of the app.
	scriptFolders = patternsOf(`scripts script tools tooling bench benchmark benchmarks`)
	// testFolders may hold tests at any depth, and routeFolders hold files that a framework loads by their place.
	testFolders     = patternsOf(`test tests testing e2e mocks fixtures test-* *-tests __*__`)
	routeFolders    = patternsOf(`routes pages app api controllers plugins`)
	testHelperWords = patternsOf(`setup teardown mock mocks fixture fixtures`)
	// hiddenAppFolders are the only hidden folders that do not belong to a tool.
	hiddenAppFolders = patternsOf(`.server .client .vitepress .vuepress .next .nuxt .output .svelte-kit .build .dist .generated`)

	// injectedPackages are put into a build's output by a compiler or a bundler, with no import in the source.
	injectedPackages = patternsOf(`tslib @babel/runtime @babel/runtime-* @swc/helpers core-js core-js-pure regenerator-runtime
		node-libs-browser node-stdlib-browser *-browserify workbox-core workbox-window zone.js ember-*`)

	// driverPackages are loaded by another package, which a setting, a URL or their mere presence tells to.
	driverPackages = patternsOf(`pg pg-* mysql mysql2 mariadb sqlite3 better-sqlite3 tedious mssql oracledb mongodb redis ioredis
		pug jade ejs hbs handlebars mustache nunjucks pino-* sharp canvas encoding bufferutil utf-8-validate @nestjs/platform-*`)

	processStarters = patternsOf(`node:child_process execa shelljs zx cross-spawn`)

	// frameworksByExtension are what a file is compiled to use.
	frameworksByExtension = map[string][]string{
		".svelte": {"svelte", "@sveltejs/kit"},
		".vue":    {"vue", "nuxt", "quasar"},
		".astro":  {"astro"},
		".marko":  {"marko"},
		".jsx":    jsxFrameworks,
		".tsx":    jsxFrameworks,
		".mdx":    jsxFrameworks,
		".pug":    {"pug"},
		".jade":   {"jade", "pug"},
		".ejs":    {"ejs"},
		".njk":    {"nunjucks"},
	}
	jsxFrameworks = []string{
		"react", "react-dom", "preact", "solid-js", "vue", "next", "gatsby", "expo", "@emotion/react", "@builder.io/qwik", "@docusaurus/core",
	}
)

func isTool(name string) bool { return toolPackages.match(name) || testFrameworks.match(name) }

// staysInBuild reports whether a package that a bundler's plugin depends on is kept out of the bundle.
func staysInBuild(name string) bool { return isTool(name) || fileReaders.match(name) }

var (
	addonBuilders = patternsOf(`node-gyp prebuild-install cmake-js`)
	// addonFinders are loaded to find a binary, and need addonFetchers only to download it.
	addonFinders  = patternsOf(`node-pre-gyp @*/node-pre-gyp sqlite3 @*/sqlite3`)
	addonFetchers = patternsOf(`tar make-dir mkdirp node-fetch needle request https-proxy-agent npm-packlist`)
	// installers run addonBuilders as their job.
	installers = patternsOf(`npm npm-* libnpm* @npmcli/* pnpm @pnpm/* @electron/* electron-*`)
)

// onlyInstalls reports whether a package needs its dependency only to be installed or type-checked.
func onlyInstalls(dependent, dependency string) bool {
	return strings.HasPrefix(dependency, "@types/") ||
		(addonBuilders.match(dependency) && !installers.match(dependent)) ||
		(addonFetchers.match(dependency) && addonFinders.match(dependent)) || onlyCleans(dependent, dependency)
}

// onlyCleans reports whether a fixed import stands in a function that only a build calls. Before its move to @mapbox, it stood at the top.
func onlyCleans(dependent, dependency string) bool {
	return dependent == "@mapbox/node-pre-gyp" && dependency == "rimraf"
}

// oddCommands has the packages whose names do not tell their commands.
var oddCommands = map[string][]string{
	"typescript": {"tsc"}, "@angular/cli": {"ng"}, "nuxt": {"nuxi"}, "@sveltejs/kit": {"svelte-kit"}, "ts-node-dev": {"tsnd"},
	"npm-run-all": {"run-p", "run-s"}, "npm-run-all2": {"run-p", "run-s", "npm-run-all"},
	// nodemon runs TypeScript with it.
	"ts-node": {"nodemon"},
}

// likelyCommands goes by a package's name, since a lockfile does not list commands.
func likelyCommands(name string) []string {
	scope, base, isScoped := strings.Cut(strings.TrimPrefix(name, "@"), "/")
	spellings := []string{name}
	switch {
	case scope == "types":
		return nil
	case isScoped:
		shortScope := strings.TrimSuffix(strings.TrimSuffix(scope, "js"), "-run")
		spellings = []string{base, scope + "-" + base, shortScope + "-" + base}
	}
	commands := slices.Clone(oddCommands[name])
	for _, spelling := range spellings {
		commands = append(commands, spelling, strings.TrimSuffix(spelling, "-cli"))
	}
	slices.Sort(commands)
	return slices.Compact(commands)
}
