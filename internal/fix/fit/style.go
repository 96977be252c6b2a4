package fit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/resolve"
	"github.com/fscan-dev/fscan/internal/code/syntax"
	"github.com/fscan-dev/fscan/internal/js/semver"
)

// style is how an import is carried out when the program runs.
type style int

const (
	required style = iota
	// native is an import that Node links itself.
	native
	// compiled is an import that has become a require. Its default is the module, unless that is marked __esModule.
	compiled
	// compiledAsNative is such an import whose default is always the module.
	compiledAsNative
	// bundled is an import that a bundler or a loader resolves, by rules of its own.
	bundled
)

var bundlers = []string{
	"webpack", "vite", "esbuild", "rollup", "parcel", "tsup", "tsx", "next", "nuxt", "astro", "react-scripts", "react-native",
	"@angular/core", "@vue/cli-service", "@sveltejs/kit", "@rspack/core", "@babel/core", "babel-core", "babel-cli", "esm", "@types/bun",
}

func styleOf(resolver *resolve.Resolver, imported *syntax.Node) style {
	file := imported.Module.File
	switch {
	case imported.Is(syntax.Wrapped) && imported.Index == 1:
		return compiledAsNative
	case imported.Is(syntax.Wrapped):
		return compiled
	case slices.Contains([]string{".jsx", ".tsx", ".vue", ".svelte", ".astro"}, file.Extension()):
		return bundled
	case imported.Is(syntax.Required):
		return required
	case isInstalled(file.Owner), file.Extension() == ".mjs":
		return native
	}
	hasBundler := slices.ContainsFunc(bundlers, file.Owner.Sees)
	if strings.HasSuffix(file.Extension(), "ts") {
		return typeScriptStyle(resolver, imported, hasBundler)
	}
	if hasBundler {
		return bundled
	}
	return native
}

func typeScriptStyle(resolver *resolve.Resolver, imported *syntax.Node, hasBundler bool) style {
	name := imported.Module.File.Path
	output := resolver.OutputOf(name)
	followsNode := strings.HasPrefix(output.Module, "node")
	switch {
	case output.Module == "commonjs":
		return compiled
	case output.Resolution == "bundler", output.Module == "preserve", hasBundler && !followsNode:
		return bundled
	case resolver.IsModule(name), followsNode && imported.Is(syntax.Dynamic):
		return native
	case followsNode, output.Module == "":
		return compiled
	}
	return bundled
}

func (s style) isRequire() bool { return s != native && s != bundled }

func (s style) conditions() resolve.Conditions {
	return resolve.Conditions{Require: s != native, Import: !s.isRequire(), Bundler: s == bundled}
}

// requiresModules is the range of Node.js in which require loads an ES module.
const requiresModules = "^20.19.0 || >=22.12.0"

func cannotRequireModules(node string) bool { return semver.Ranges{}.Excludes(requiresModules, node) }

// LastOfLine is the minor or patch number that stands for the newest release of a line of Node.js, whichever that is.
const LastOfLine = 999

// nodeWords gives a version as people write it: 20 for the last of that line.
func nodeWords(version string) string {
	last := "." + strconv.Itoa(LastOfLine)
	return strings.TrimSuffix(strings.TrimSuffix(version, last), last)
}
