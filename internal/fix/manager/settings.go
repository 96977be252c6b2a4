package manager

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/js/project"
)

// A project's settings can make its manager run code (pnpmfile, plugins, yarn-path,
// a security scanner) or write elsewhere (lockfile-dir, cache), and each release adds
// more. So the copy gets only the settings named here: those that say where packages
// come from, which versions to lock, and how node_modules is laid out.

// npmSettings are for .npmrc and pnpm-workspace.yaml. Case and dashes do not count.
const npmSettings = `
	registry registries named-registries replace-registry-host omit-lockfile-registry-resolved registry-supports-time-field
	_auth _authToken _password username email always-auth ca cafile cert key certfile keyfile strict-ssl
	proxy http-proxy https-proxy noproxy maxsockets network-concurrency
	fetch-retries fetch-retry-factor fetch-retry-mintimeout fetch-retry-maxtimeout fetch-timeout
	before min-release-age min-release-age-exclude minimum-release-age minimum-release-age-exclude minimum-release-age-strict
	minimum-release-age-ignore-missing-time trust-policy trust-policy-exclude trust-policy-ignore-after trust-lockfile
	allow-directory allow-file allow-git allow-remote block-exotic-subdeps engine-strict node-version
	tag force legacy-peer-deps strict-peer-deps prefer-dedupe install-links install-strategy global-style legacy-bundling
	lockfile-version format-package-lock use-lockfile-v6 lockfile-include-tarball-url exclude-links-from-lockfile peers-suffix-max-length
	packages catalog catalogs catalog-mode overrides package-extensions patched-dependencies allow-unused-patches allow-non-applied-patches
	auto-install-peers auto-install-peers-from-highest-match strict-peer-dependencies peer-dependency-rules
	resolve-peers-from-workspace-root dedupe-peers dedupe-peer-dependents dedupe-injected-deps resolution-mode ignore-compatibility-db
	ignored-optional-dependencies allowed-deprecated-versions supported-architectures
	link-workspace-packages prefer-workspace-packages inject-workspace-packages shared-workspace-lockfile
	node-linker hoist hoist-pattern public-hoist-pattern shamefully-hoist hoist-workspace-packages
	ignore-workspace-cycles disallow-workspace-cycles`

const yarnSettings = `
	registry --registry --install.registry _auth _authToken _password username email always-auth ca cafile cert key strict-ssl
	proxy https-proxy network-timeout network-concurrency
	workspaces-experimental workspaces-nohoist-experimental unsafe-disable-integrity-migration`

const berrySettings = `
	npmRegistryServer npmRegistries npmScopes npmAlwaysAuth npmAuthIdent npmAuthToken unsafeHttpWhitelist networkSettings
	httpProxy httpsProxy httpRetry httpTimeout networkConcurrency enableNetwork
	enableStrictSsl caFilePath httpsCaFilePath httpsCertFilePath httpsKeyFilePath
	npmMinimalAgeGate npmPreapprovedPackages approvedGitRepositories
	catalog catalogs packageExtensions enableTransparentWorkspaces defaultProtocol defaultLanguageName
	compressionLevel checksumBehavior cacheMigrationMode supportedArchitectures nodeLinker`

// bunSettings are those of bunfig.toml's [install].
const bunSettings = `
	registry scopes ca cafile peer optional linker linkWorkspacePackages minimumReleaseAge minimumReleaseAgeExcludes`

// versionFiles tell version managers which program to start.
var versionFiles = []string{".tool-versions", ".node-version", ".nvmrc"}

func isListed(list, setting string) bool {
	plain := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, "-", "")) }
	return slices.ContainsFunc(strings.Fields(list), func(listed string) bool { return plain(listed) == plain(setting) })
}

// safeSettings returns what the copy gets of a settings file, and the names of the
// settings that it leaves out.
func safeSettings(name string, text []byte) (safe []byte, dropped []string, err error) {
	if text, err = textfile.Decode(text); err != nil {
		return nil, nil, err
	}
	switch name {
	case project.NPMSettings:
		safe, dropped = safeLines(doctree.ParseINI(text), text, npmSettings, `^"?[^\s="]+"?\s*(=.*)?$`)
	case project.YarnSettings:
		safe, dropped = safeLines(doctree.ParseYarnRC(text), text, yarnSettings, `^"?[^\s"]+"?:?\s+("[^"\\]*"|[^\s",]+)\s*(#.*)?$`)
	case project.PNPMSettings:
		return safeYAML(text, npmSettings)
	case project.BerrySettings:
		return safeYAML(text, berrySettings)
	case project.BunSettings:
		return safeBunfig(text)
	default:
		// A version such as "path:./bin" or "../../bin" names a program of the project's.
		version := regexp.MustCompile(`(?m)^(\w[\w-]*[ \t]+)?(\w[\w.+-]*|lts/[\w*]+)[ \t\r]*(#.*)?$`)
		for _, line := range version.FindAllSubmatch(text, -1) {
			safe = fmt.Appendf(safe, "%s%s\n", line[1], line[2])
		}
	}
	return safe, dropped, nil
}

// safeLines keeps the lines of listed settings. A line must also match the pattern of
// a plain one, since the manager could find a second setting in any other.
func safeLines(settings doctree.Node, text []byte, list, pattern string) (safe []byte, dropped []string) {
	plain := regexp.MustCompile(pattern)
	// As in "@scope:registry" and "//host/path/:_authToken".
	qualifier := regexp.MustCompile(`^(@|//)[^;#]*:`)
	lines := doctree.Lines(text)
	for setting := range settings.All() {
		line := strings.TrimSpace(lines[setting.Line()-1])
		if isListed(list, qualifier.ReplaceAllString(setting.Key(), "")) && plain.MatchString(line) {
			safe = append(safe, line+"\n"...)
		} else {
			dropped = append(dropped, setting.Key())
		}
	}
	return safe, dropped
}

func safeYAML(text []byte, list string) (safe []byte, dropped []string, err error) {
	// Decoding refuses an alias that expands without end, so expand need not.
	var settings map[string]yaml.Node
	if err := errors.Join(yaml.Unmarshal(text, &map[string]any{}), yaml.Unmarshal(text, &settings)); err != nil {
		return nil, nil, err
	}
	kept := &yaml.Node{Kind: yaml.MappingNode}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if value := settings[name]; isListed(list, name) {
			kept.Content = append(kept.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: name}, expand(&value))
		} else {
			dropped = append(dropped, name)
		}
	}
	safe, err = yaml.Marshal(kept)
	return safe, dropped, err
}

// expand copies a value without its comments, and without aliases, whose anchors may be left out.
func expand(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return expand(n.Alias)
	}
	plain := &yaml.Node{Kind: n.Kind, Style: n.Style, Value: n.Value}
	for _, child := range n.Content {
		plain.Content = append(plain.Content, expand(child))
	}
	return plain
}

func safeBunfig(text []byte) (safe []byte, dropped []string, err error) {
	var bunfig struct {
		Install map[string]any `toml:"install"`
	}
	if err := toml.Unmarshal(text, &bunfig); err != nil {
		return nil, nil, err
	}
	for name := range bunfig.Install {
		if !isListed(bunSettings, name) {
			delete(bunfig.Install, name)
			dropped = append(dropped, name)
		}
	}
	safe, err = toml.Marshal(bunfig)
	return safe, dropped, err
}
