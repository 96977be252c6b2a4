package lockfile

import (
	"path"
	"strings"

	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/semver"
)

func before(s, separator string) string {
	s, _, _ = strings.Cut(s, separator)
	return s
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// looksLikeVersion tells a version from an address or a path.
func looksLikeVersion(s string) bool {
	return s != "" && isDigit(s[0]) && !strings.Contains(s, "/") && !strings.Contains(s, ":") && !isArchive(s)
}

// isVersion also takes the loose spellings that the managers do, such as "v1.0.0".
func isVersion(s string) bool {
	if looksLikeVersion(s) {
		return true
	}
	_, ok := semver.ParseLoose(s)
	return ok
}

func isArchive(s string) bool {
	return strings.HasSuffix(s, ".tgz") || strings.HasSuffix(s, ".tar.gz") || strings.HasSuffix(s, ".tar")
}

// sourceOf classifies a request, or an address, by the rules of npm's package
// arguments and the protocols that the other managers add.
func sourceOf(spec string) Source {
	if strings.IndexByte(spec, ':') < 0 && strings.IndexByte(spec, '/') < 0 {
		switch {
		case isArchive(spec):
			return Tarball
		case spec == "." || spec == "..":
			return File
		}
		return Registry
	}
	address := before(spec, "#")
	switch {
	case hasAnyPrefix(spec, "npm:", "catalog:"):
		return Registry
	case strings.HasPrefix(spec, "jsr:"):
		return JSR
	case strings.HasPrefix(spec, "workspace:"):
		return Workspace
	case hasAnyPrefix(spec, "git+", "git:", "git@", "ssh:", "github:", "gitlab:", "bitbucket:", "gist:", "sourcehut:"):
		return Git
	case hasAnyPrefix(spec, "https:", "http:"):
		if isGitAddress(address) {
			return Git
		}
		return Tarball
	case hasAnyPrefix(spec, "file:", "link:", "portal:", "exec:", ".", "/", "~/"), len(spec) > 2 && spec[1] == ':':
		if isArchive(before(address, "::")) {
			return Tarball
		}
		return File
	case !strings.Contains(address, ":"):
		if isArchive(address) {
			return Tarball
		}
		if strings.Count(address, "/") == 1 {
			return Git // GitHub's owner/repository
		}
		return File
	case strings.HasSuffix(address, ".git"):
		return Git
	}
	return Registry
}

// isGitAddress reports whether the managers fetch this web address as a repository.
func isGitAddress(address string) bool {
	_, rest, _ := strings.Cut(address, "://")
	return strings.HasSuffix(address, ".git") || strings.HasPrefix(rest, "codeload.github.com/") ||
		hasAnyPrefix(rest, "github.com/", "gitlab.com/", "bitbucket.org/") && strings.Count(rest, "/") == 2
}

// aliasTarget returns the package that "npm:name@range" or "npm:name" asks for.
func aliasTarget(spec string) (name, rest string, ok bool) {
	target, ok := strings.CutPrefix(spec, "npm:")
	if !ok || target == "" {
		return "", "", false
	}
	if name, rest = project.SplitName(target); rest == "" && isRange(name) {
		return "", "", false
	}
	return name, rest, true
}

// isRange tells a version range from a tag, an alias or an address.
func isRange(spec string) bool {
	_, ok := semver.ParseRange(spec)
	return ok && spec != ""
}

// downloads reports whether address is where a registry commonly keeps the named package.
func downloads(address, name string) bool { return strings.Contains(address, "/"+name+"/-/") }

// folderOf returns the folder that a "file:" or "portal:" request names, relative
// to base. It returns "" for any other request, and for an archive.
func folderOf(base, spec string) string {
	if base == "" || !hasAnyPrefix(spec, "file:", "portal:") || sourceOf(spec) != File {
		return ""
	}
	if _, folder, _ := strings.Cut(spec, ":"); !path.IsAbs(folder) {
		return path.Join(base, folder)
	}
	return ""
}

func isLocal(spec string) bool {
	source := sourceOf(spec)
	return source == File || source == Tarball && !strings.HasPrefix(spec, "http")
}

// localPath returns the path in a request for a local folder or archive.
func localPath(spec string) string {
	if hasAnyPrefix(spec, "file:", "link:", "portal:") {
		_, spec, _ = strings.Cut(spec, ":")
	}
	return path.Clean(strings.ReplaceAll(before(before(spec, "::"), "#"), `\`, "/"))
}
