package lockshape

import (
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/installtree"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/js/spec"
)

// The values that several formats have.
var (
	text      = textThat(isAny)
	texts     = listOf(text)
	textMap   = mapOf(isAny, text)
	boolean   = literalThat(isOneOf("true", "false"))
	number    = literalThat(func(s string) bool { return consistsOf(s, digits) })
	name      = textThat(project.IsPackageName)
	integrity = textThat(isIntegrity)
	address   = textThat(isPlainAddress)
	requests  = byName(text)
	platforms = text.or(doctree.List, texts)
	bundled   = boolean.or(doctree.List, listOf(name))
)

func byName(value rule) rule { return mapOf(project.IsPackageName, value) }

func isAny(string) bool { return true }

func isOneOf(values ...string) func(string) bool {
	return func(s string) bool { return slices.Contains(values, s) }
}

const (
	digits = "0123456789"

	base64Digits = digits + "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+/="
)

func consistsOf(s, characters string) bool { return s != "" && strings.Trim(s, characters) == "" }

// isIntegrity takes an empty value too: a missing hash is only flagged.
func isIntegrity(s string) bool {
	for word := range strings.FieldsSeq(s) {
		algorithm, digest, _ := strings.Cut(word, "-")
		if !slices.Contains([]string{"sha1", "sha256", "sha384", "sha512"}, algorithm) || !consistsOf(digest, base64Digits) {
			return false
		}
	}
	return s == strings.TrimSpace(s)
}

// isPlainAddress refuses what one manager would tidy or decode, and another take as it is.
func isPlainAddress(s string) bool {
	if strings.HasPrefix(s, "http") {
		return !strings.ContainsAny(s, " \t\r\n\\") && !strings.Contains(s, "/../")
	}
	return !spec.IsLocal(s) || !strings.ContainsAny(s, "\t\r\n%?")
}

func isVersion(s string) bool {
	_, ok := semver.Parse(s)
	return ok && spec.LooksLikeVersion(s)
}

// isInstallPath takes a folder of the project, or a package's place below node_modules.
func isInstallPath(key string) bool {
	_, alias := installtree.SplitPath(key)
	return key == "" || (key == path.Clean(key) && (alias == "" || project.IsPackageName(alias)))
}

// isDescriptor takes "name@anything".
func isDescriptor(s string) bool {
	name, _ := spec.SplitName(s)
	return project.IsPackageName(name)
}

// isDescriptorList takes a key of Yarn's, such as `"a@^1.0.0", a@1.x`.
func isDescriptorList(key string) bool {
	for descriptor := range strings.SplitSeq(key, ",") {
		if !isDescriptor(strings.Trim(descriptor, `" `)) {
			return false
		}
	}
	return true
}

// isLocator takes a resolution of Berry's, if one of its own fetchers serves it and runs nothing.
func isLocator(locator string) bool {
	name, reference := spec.Unpatch(spec.SplitName(locator))
	if !project.IsPackageName(name) || strings.Contains(locator, "virtual:") {
		return false
	}
	reference, parameters, _ := strings.Cut(reference, "::")
	if version, isPublished := strings.CutPrefix(reference, "npm:"); isPublished {
		isOneAddress := strings.HasPrefix(parameters, "__archiveUrl=") && !strings.Contains(parameters, "&")
		return isVersion(version) && (parameters == "" || isOneAddress)
	}
	protocol, _, _ := strings.Cut(reference, ":")
	isKnown := slices.Contains([]string{"workspace", "portal", "link", "file", "http", "https"}, protocol)
	return (isKnown || spec.SourceOf(reference) == spec.Git) && isPlainAddress(reference)
}
