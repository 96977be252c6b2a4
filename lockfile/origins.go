package lockfile

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"sync"
)

// otherLayouts matches the paths of GitHub Packages and JSR, which do not follow npm's.
var otherLayouts = sync.OnceValue(func() []*regexp.Regexp {
	const name, version = `((?:@[\w.-]+/)?[\w.-]+)`, `(\d+\.\d+\.\d+[\w.+-]*)`
	return []*regexp.Regexp{
		regexp.MustCompile(`^download/` + name + `/` + version + `/[0-9a-f]+$`),
		regexp.MustCompile(`^~/\d+/` + name + `/` + version + `\.tgz$`),
	}
})

// otherLayout returns the name@version that a path names in one of those layouts, or in cnpm's.
func otherLayout(file string) string {
	if decoded, err := url.PathUnescape(file); err == nil {
		file = decoded
	}
	for _, layout := range otherLayouts() {
		if match := layout.FindStringSubmatch(file); match != nil {
			return match[1] + "@" + match[2]
		}
	}
	// cnpm has "download" in the place of the "-".
	if name, version := registryShape(strings.Replace(file, "/download/", "/-/", 1)); strings.HasPrefix(file, name+"/download/") {
		return name + "@" + version
	}
	return ""
}

// revisions matches what tells one commit or release of an archive from the next.
var revisions = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\d+\.\d+\.\d+|\b[0-9a-f]{7,40}(\.tar\.gz|\.tgz)?$|@[\w.-]+$`)
})

// originOf returns a digest that is equal for all commits of a repository, or releases of an archive.
// place is an address after its "//". It is not kept, since it may hold a token.
func originOf(place string, source Source) string {
	authority, file, _ := strings.Cut(place, "/")
	host := strings.ToLower(authority[strings.LastIndexByte(authority, '@')+1:])
	switch {
	case strings.Contains(file, ".."), strings.Contains(strings.ToLower(file), "%2e"):
	case host == "codeload.github.com":
		host, file = "github.com", before(file, "/tar.gz/")
	case source == Git:
		file = strings.TrimSuffix(file, ".git")
	default:
		file = revisions().ReplaceAllString(file, "*")
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(host+"/"+file)))
}
