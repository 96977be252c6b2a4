package spec

import (
	"path"
	"slices"
	"strings"
)

// Source says where a request sends the package manager.
type Source string

// The values are those of the report.
const (
	Registry  Source = "registry"
	Git       Source = "git"
	Tarball   Source = "tarball"
	File      Source = "file"
	Workspace Source = "workspace"
	JSR       Source = "jsr"
)

// SourceOf classifies a request, or an address, by the rules of npm's package
// arguments and the protocols that the other managers add.
func SourceOf(request string) Source {
	if !strings.Contains(request, ":") && !strings.Contains(request, "/") {
		switch {
		case IsArchive(request):
			return Tarball
		case request == "." || request == "..":
			return File
		}
		return Registry
	}
	address, _, _ := strings.Cut(request, "#")
	hasDriveLetter := len(request) > 2 && request[1] == ':'
	switch {
	case hasAnyPrefix(request, "npm:", "catalog:"):
		return Registry
	case strings.HasPrefix(request, "jsr:"):
		return JSR
	case strings.HasPrefix(request, "workspace:"):
		return Workspace
	case hasAnyPrefix(request, "git+", "git:", "git@", "ssh:", "github:", "gitlab:", "bitbucket:", "gist:", "sourcehut:"):
		return Git
	case hasAnyPrefix(request, "https:", "http:"):
		if isGitAddress(address) {
			return Git
		}
		return Tarball
	case hasAnyPrefix(request, "file:", "link:", "portal:", "exec:", ".", "/", "~/"), hasDriveLetter:
		if file, _, _ := strings.Cut(address, "::"); IsArchive(file) {
			return Tarball
		}
		return File
	case !strings.Contains(address, ":"):
		if IsArchive(address) {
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
	isRepositoryPage := hasAnyPrefix(rest, "github.com/", "gitlab.com/", "bitbucket.org/") && strings.Count(rest, "/") == 2
	return isRepositoryPage || strings.HasSuffix(address, ".git") || strings.HasPrefix(rest, "codeload.github.com/")
}

// IsArchive reports whether a path or an address ends as a package's archive does.
func IsArchive(text string) bool {
	return strings.HasSuffix(text, ".tgz") || strings.HasSuffix(text, ".tar.gz") || strings.HasSuffix(text, ".tar")
}

// IsLocal reports whether a request is for a folder or an archive on this machine.
func IsLocal(request string) bool {
	source := SourceOf(request)
	return source == File || (source == Tarball && !strings.HasPrefix(request, "http"))
}

// LocalPath returns the path in a request for a local folder or archive.
func LocalPath(request string) string {
	if hasAnyPrefix(request, "file:", "link:", "portal:") {
		_, request, _ = strings.Cut(request, ":")
	}
	request, _, _ = strings.Cut(request, "::")
	request, _, _ = strings.Cut(request, "#")
	return path.Clean(strings.ReplaceAll(request, `\`, "/"))
}

// Folder returns the folder that a "file:" or "portal:" request names, relative
// to base. It returns "" for any other request, and for an archive.
func Folder(base, request string) string {
	if base == "" || !hasAnyPrefix(request, "file:", "portal:") || SourceOf(request) != File {
		return ""
	}
	if _, folder, _ := strings.Cut(request, ":"); !path.IsAbs(folder) {
		return path.Join(base, folder)
	}
	return ""
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
