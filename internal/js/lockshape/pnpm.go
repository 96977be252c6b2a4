package lockshape

import (
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
)

func pnpm(c *checker, document doctree.Node) {
	if strings.HasPrefix(document.Get("lockfileVersion").Text(), "13") {
		pnpm13Document(c, document)
	} else {
		pnpm9Document(c, document)
	}
}

var pnpm9Document, pnpm13Document = pnpm9(), pnpm13()

// These are alike in every version of the format.
var (
	pnpmAnswer   = object(fields{"specifier": text, "version": text}).with("specifier", "version")
	pnpmSettings = fields{
		"autoInstallPeers": boolean, "excludeLinksFromLockfile": boolean, "injectWorkspacePackages": boolean,
		"dedupePeers": boolean, "peersSuffixMaxLength": number,
	}
	pnpmRules = fields{
		"catalogs": mapOf(isAny, byName(pnpmAnswer)), "overrides": textMap, "time": textMap,
		"packageExtensionsChecksum": text, "pnpmfileChecksum": text,
		"patchedDependencies":         mapOf(isAny, text.or(doctree.Map, object(fields{"hash": text, "path": text}))),
		"ignoredOptionalDependencies": texts, "neverBuiltDependencies": texts, "onlyBuiltDependencies": texts,
	}
	pnpmPackage = fields{
		"resolution": pnpmResolution,
		"name":       name, "version": text, "engines": textMap.or(doctree.List, texts), "os": platforms, "cpu": platforms, "libc": platforms,
		"deprecated": text, "hasBin": boolean, "requiresBuild": boolean, "prepare": boolean, "bundledDependencies": bundled,
	}
)

// pnpmResolutions has the fields for each type, so that one type's cannot pass for another's address.
var pnpmResolutions = map[string]rule{
	"":          object(fields{"integrity": integrity, "tarball": address, "gitHosted": boolean, "path": text}),
	"git":       object(fields{"type": text, "repo": address, "commit": text, "path": text}),
	"directory": object(fields{"type": text, "directory": text}),
}

func pnpmResolution(c *checker, n doctree.Node) {
	if check, isKnown := pnpmResolutions[n.Get("type").Text()]; isKnown {
		check(c, n)
	} else {
		c.stray(n, oddValue)
	}
}

func pnpmProject(answer rule) fields {
	answers := byName(answer.or(doctree.Scalar, text))
	return fields{
		"dependencies": answers, "devDependencies": answers, "optionalDependencies": answers,
		"configDependencies": answers, "packageManagerDependencies": answers,
		"specifiers": requests, "publishDirectory": text, "linkDirectory": boolean,
		"dependenciesMeta": mapOf(isAny, object(fields{"injected": boolean, "built": boolean, "unplugged": boolean, "optional": boolean})),
	}
}

// pnpm9 is for versions 5 and 6 too.
func pnpm9() rule {
	importer := pnpmProject(pnpmAnswer)
	snapshot := fields{
		"dependencies": requests, "optionalDependencies": requests, "transitivePeerDependencies": texts,
		"optional": boolean, "dev": boolean, "patched": boolean, "id": text,
	}
	entry := object(pnpmPackage, snapshot, fields{
		"peerDependencies": requests, "peerDependenciesMeta": mapOf(isAny, object(fields{"optional": boolean})),
	}).with("resolution")
	emptyHeading := textThat(isOneOf(""))
	return object(importer, pnpmRules, fields{
		"lockfileVersion": text, "settings": object(pnpmSettings), "importers": mapOf(isAny, object(importer)),
		"packages":  mapOf(isAny, entry).or(doctree.Scalar, emptyHeading),
		"snapshots": mapOf(isDescriptor, object(snapshot)).or(doctree.Scalar, emptyHeading),
	})
}

func pnpm13() rule {
	// An answer names the peers that it is installed with, which are answers again.
	answerFields := fields{"specifier": text, "version": text, "optional": boolean, "below": boolean}
	answer := object(answerFields).or(doctree.Scalar, text)
	answers := byName(answer)
	answerFields["with"] = answers
	snapshot := fields{"dependencies": answers, "optionalDependencies": answers, "peerDependencies": answers, "optional": boolean}
	return object(fields{
		"lockfileVersion": text,
		"settings": object(pnpmSettings, pnpmRules, fields{
			"autoDedupe": boolean, "dedupeInjectedDeps": boolean, "dedupePeerDependents": boolean, "linkWorkspacePackages": boolean,
		}),
		"projects": mapOf(isAny, object(pnpmProject(answer), fields{"name": text})),
		"packages": mapOf(isDescriptor, object(pnpmPackage, snapshot, fields{"integrity": integrity, "snapshots": listOf(object(snapshot))})),
	})
}
