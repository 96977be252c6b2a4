package lockshape

import (
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/spec"
)

var formats = map[string]rule{
	"npm": npm(), "pnpm": pnpm, "yarn": yarn(), "yarn-berry": berry(), "yarn-6": yarn6(), "bun": bun(), "deno": deno(),
}

var requestSections = fields{
	"dependencies": requests, "devDependencies": requests, "optionalDependencies": requests, "peerDependencies": requests,
}

func npm() rule {
	common := fields{
		"version": text, "integrity": integrity,
		"dev": boolean, "optional": boolean, "devOptional": boolean, "peer": boolean, "extraneous": boolean,
	}
	// npm copies these from a package's manifest, in whatever form its author chose.
	copied := fields{
		"license": anything, "engines": anything, "funding": anything, "deprecated": anything, "bin": anything,
		"os": anything, "cpu": anything, "libc": anything, "workspaces": anything, "peerDependenciesMeta": anything,
	}
	entry := object(common, requestSections, copied, fields{
		"name": text, "resolved": address, "link": boolean, "inBundle": boolean, "ideallyInert": boolean,
		"hasInstallScript": boolean, "hasShrinkwrap": boolean, "bundleDependencies": bundled, "acceptDependencies": requests,
	})
	legacy := fields{"resolved": addressOrFalse, "from": text, "bundled": boolean, "requires": requests}
	legacyEntries := byName(object(common, legacy))
	legacy["dependencies"] = legacyEntries
	return object(fields{
		"name": text, "version": text, "lockfileVersion": number, "requires": boolean,
		"packages": mapOf(isInstallPath, entry), "dependencies": legacyEntries,
	})
}

// addressOrFalse allows for npm 5 and 6, which wrote false for "not known".
func addressOrFalse(c *checker, n doctree.Node) {
	if !n.IsJSONLiteral() || n.Text() != "false" {
		address(c, n)
	}
}

func yarn() rule {
	return mapOf(isDescriptorList, object(requestSections, fields{
		"name": name, "version": text, "uid": text, "resolved": address, "integrity": integrity,
	}))
}

const yarnMetadata = "__metadata"

func berry() rule {
	// Berry reads every value as a string.
	marks := mapOf(isAny, object(fields{"optional": text, "built": text, "unplugged": text, "injected": text}))
	entry := object(fields{
		"version": text, "resolution": textThat(isLocator), "checksum": text, "conditions": text,
		"languageName": text, "linkType": textThat(isOneOf("hard", "soft")), "bin": textMap,
		"dependencies": requests, "peerDependencies": requests, "dependenciesMeta": marks, "peerDependenciesMeta": marks,
	})
	metadata := object(fields{"version": text, "cacheKey": text})
	isKey := func(key string) bool { return key == yarnMetadata || isDescriptorList(key) }
	return mapOf(isKey, func(c *checker, n doctree.Node) {
		if n.Key() == yarnMetadata {
			metadata(c, n)
		} else {
			entry(c, n)
		}
	})
}

func yarn6() rule {
	resolution := object(fields{
		"resolution": textThat(isDescriptor), "version": text, "requirements": anything,
		"dependencies": requests, "peerDependencies": requests,
		"optionalDependencies": texts, "optionalPeerDependencies": texts, "missingPeerDependencies": texts,
	})
	return object(fields{
		yarnMetadata: object(fields{"version": number}), "workspaces": textMap,
		"entries": mapOf(isDescriptorList, object(fields{"checksum": anything, "flags": anything, "resolution": resolution})),
	})
}

func bun() rule {
	common := fields{"optionalPeers": texts, "bin": text.or(doctree.Map, textMap), "binDir": text}
	details := object(requestSections, common, fields{
		"os": platforms, "cpu": platforms, "libc": platforms, "bundled": boolean, "hasInstallScript": boolean,
	})
	published := tuple(4, textThat(isDescriptor), address, details, integrity)
	repository := tuple(3, textThat(isDescriptor), details, text, integrity)
	other := tuple(1, text, details, integrity)
	entry := func(c *checker, n doctree.Node) {
		var resolution string
		for first := range n.All() {
			_, resolution = spec.SplitName(first.Text())
			break
		}
		switch source := spec.SourceOf(resolution); {
		case isVersion(resolution):
			published(c, n)
		case source == spec.Git && !strings.HasPrefix(resolution, "http"):
			repository(c, n)
		case (source != spec.Registry || resolution == "root:" || resolution == "") && isPlainAddress(resolution):
			other(c, n)
		default:
			c.stray(n, oddValue)
		}
	}
	return object(fields{
		"lockfileVersion": number, "configVersion": number,
		"workspaces":          mapOf(isAny, object(requestSections, common, fields{"name": text, "version": text})),
		"trustedDependencies": texts, "patchedDependencies": textMap, "overrides": mapOf(isAny, text.or(doctree.Map, textMap)),
		"catalog": requests, "catalogs": mapOf(isAny, requests), "packages": mapOf(isBunPath, entry),
	})
}

// isBunPath takes a place such as "a/@scope/b".
func isBunPath(key string) bool {
	for part := range strings.SplitSeq(key, "/") {
		if !project.IsPackageName(strings.TrimPrefix(part, "@")) {
			return false
		}
	}
	return true
}

func deno() rule {
	needs := texts.or(doctree.Map, textMap)
	npmEntries := mapOf(isDescriptor, object(fields{
		"integrity": integrity, "tarball": address, "dependencies": needs, "optionalDependencies": needs, "optionalPeers": needs,
		"os": texts, "cpu": texts, "deprecated": boolean, "scripts": boolean, "bin": boolean,
	}))
	sections := fields{
		"specifiers": textMap, "npm": npmEntries,
		"jsr": mapOf(isDescriptor, object(fields{"integrity": text, "dependencies": texts})),
	}
	member := fields{"dependencies": texts, "packageJson": object(fields{"dependencies": texts, "overrides": anything})}
	return object(sections, fields{
		"version": text, "packages": object(sections), "remote": textMap, "redirects": textMap,
		"workspace": object(member, fields{"members": mapOf(isAny, object(member))}),
	})
}
