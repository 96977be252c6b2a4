// Package purl reads and writes the package URLs of npm packages, such as pkg:npm/%40fastify/cors@9.0.1.
package purl

import (
	"errors"
	"path"
	"strings"

	"github.com/package-url/packageurl-go"
)

// ErrOtherEcosystem is Parse's error for a package URL that is not npm's, such as pkg:pypi/flask.
var ErrOtherEcosystem = errors.New("not the URL of an npm package")

var escapedSlash = strings.NewReplacer("%2F", "/", "%2f", "/")

// Parse returns the package that a URL names. The version is empty if the URL has none.
// It takes "@" and "/" escaped or not, as tools and advisories write them either way.
func Parse(url string) (name, version string, err error) {
	// Qualifiers and subpaths never change the package, so a malformed one must not hide it.
	if end := strings.IndexAny(url, "?#"); end >= 0 {
		url = url[:end]
	}
	if kind, isPURL := typeOf(url); isPURL && kind != packageurl.TypeNPM {
		return "", "", ErrOtherEcosystem
	}
	if !strings.Contains(strings.Replace(url, "/@", "/", 1), "@") { // the version's "@" may be escaped too
		url = strings.ReplaceAll(url, "%40", "@")
	}
	parsed, err := packageurl.FromString(escapedSlash.Replace(url))
	if err != nil {
		return "", "", err
	}
	name, version = Normalize(path.Join(parsed.Namespace, parsed.Name), parsed.Version)
	return name, version, nil
}

// HasUnknownType reports whether a URL's ecosystem is none that the standard lists or has been offered.
func HasUnknownType(url string) bool {
	kind, _ := typeOf(url)
	_, isKnown := packageurl.KnownTypes[kind]
	_, isCandidate := packageurl.CandidateTypes[kind]
	return !isKnown && !isCandidate
}

// IsGeneric reports whether a URL says nothing of its package's ecosystem.
func IsGeneric(url string) bool {
	kind, _ := typeOf(url)
	return kind == packageurl.TypeGeneric
}

// typeOf returns a URL's ecosystem, even when the rest breaks that ecosystem's rules.
func typeOf(url string) (kind string, isPURL bool) {
	rest, isPURL := strings.CutPrefix(strings.ToLower(url), "pkg:")
	kind, _, _ = strings.Cut(strings.TrimLeft(rest, "/"), "/")
	return kind, isPURL
}

// Format returns the canonical URL of a package. The version may be empty.
func Format(name, version string) string { return urlOf(name, version).ToString() }

func urlOf(name, version string) *packageurl.PackageURL {
	url := packageurl.PackageURL{Type: packageurl.TypeNPM, Name: name, Version: version}
	if scope, bare, scoped := strings.Cut(name, "/"); scoped {
		url.Namespace, url.Name = scope, bare
	}
	return &url
}
