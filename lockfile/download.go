package lockfile

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/js/spec"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// Download is where an entry is fetched from. It holds no credential.
type Download struct {
	// Address is for display: it lacks the user, the query and a download's folders.
	// It is empty where the file gives none, and the configured registry serves the entry.
	Address string
	// Host is in lower case, with its port unless that is the usual one. It is
	// empty for a local file, and for a path in the configured registry.
	Host string
	// Name and Version are what a registry-shaped address names: one whose path ends
	// in NAME/-/BASENAME-VERSION.tgz. Any other address leaves them empty.
	// ReadStrictly also knows some other layouts, and what a committed archive holds.
	Name, Version string

	// These are for an address that is not registry-shaped: see the functions of their names.
	otherLayout, origin string
}

// ParseDownload reads an address as the package managers do, which follow the
// browsers' rules and accept much that net/url refuses.
func ParseDownload(address string) Download {
	if address == "" {
		return Download{}
	}
	address = strings.TrimFunc(address, func(r rune) bool { return r <= ' ' })
	scheme, rest, _ := strings.Cut(cleanURL(address), ":")
	scheme = strings.ToLower(scheme)
	isWeb := scheme == "https" || scheme == "http"
	if !isWeb && (scheme == "file" || !strings.HasPrefix(rest, "//")) {
		return Download{Address: plaintext.WithoutSecrets(address)}
	}
	rest, fragment, _ := strings.Cut(strings.TrimLeft(rest, "/"), "#")
	authority, file, _ := strings.Cut(before(rest, "?"), "/")
	d := Download{Host: hostOf(scheme, authority)}
	d.Address = plaintext.WithoutSecrets(scheme + "://" + d.Host + "/" + file)
	if isWeb {
		d.Name, d.Version = registryShape(file)
	}
	if d.Name == "" {
		d.otherLayout, d.origin = otherLayout(file), originOf(rest, sourceOf(address))
	}
	if fragment != "" && sourceOf(address) == Git {
		d.Address += "#" + fragment
	}
	return d
}

// cleanURL drops tabs and line breaks, and takes a backslash for a slash.
func cleanURL(address string) string {
	for _, change := range [][2]string{{"\t", ""}, {"\r", ""}, {"\n", ""}, {`\`, "/"}} {
		address = strings.ReplaceAll(address, change[0], change[1])
	}
	return address
}

func hostOf(scheme, authority string) string {
	host := strings.ToLower(authority[strings.LastIndexByte(authority, '@')+1:])
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		port := host[colon+1:]
		isUsual := (scheme == "https" && port == "443") || (scheme == "http" && port == "80")
		// Git's "host:owner/repository" has no port.
		if isUsual || !isNumber(port) {
			return host[:colon]
		}
	}
	return host
}

// registryShape returns what a path such as "npm/@scope/a/-/a-1.2.3.tgz" names.
// Artifactory and GitLab repeat the scope after the "-", and some escape its slash.
func registryShape(file string) (name, version string) {
	if decoded, err := url.PathUnescape(file); err == nil {
		file = decoded
	}
	file = path.Clean(file)
	dash := strings.LastIndex(file, "/-/")
	if dash < 0 {
		return "", ""
	}
	folder, archive := file[:dash], file[dash+len("/-/"):]
	above, base := path.Split(folder)
	name = base
	if scope := path.Base(above); strings.HasPrefix(scope, "@") {
		name = folder[len(above)-len(scope)-1:]
		archive = strings.TrimPrefix(archive, scope+"/")
	}
	version, isNamed := strings.CutPrefix(archive, base+"-")
	version, isArchive := strings.CutSuffix(version, ".tgz")
	if base == "" || !isNamed || !isArchive || !spec.LooksLikeVersion(version) {
		return "", ""
	}
	return name, version
}

// versionOf returns the version that the address names, if it is one of that package.
func (d Download) versionOf(name string) string {
	if d.Name != name {
		return ""
	}
	return d.Version
}

// Hash is a digest of an entry's content.
type Hash struct {
	// Algorithm is "sha512" or another name from Subresource Integrity. Berry
	// hashes its own repacked archive, so there it is "yarn-" and the cacheKey.
	Algorithm string
	// Digest is in base64, or as Berry writes it.
	Digest string
}

var weakestFirst = []string{"md5", "sha1", "sha224", "sha256", "sha384", "sha512"}

// WeakerThan reports whether a package manager would prefer other's algorithm to
// h's. One that it does not know is the weakest.
func (h Hash) WeakerThan(other Hash) bool {
	return slices.Index(weakestFirst, h.Algorithm) < slices.Index(weakestFirst, other.Algorithm)
}

// parseIntegrity lists the hashes of a Subresource Integrity value, the strongest first.
// Case counts: npm checks nothing against a "SHA512".
func parseIntegrity(integrity string) []Hash {
	var hashes []Hash
	for word := range strings.FieldsSeq(integrity) {
		if algorithm, digest, _ := strings.Cut(before(word, "?"), "-"); digest != "" {
			hashes = append(hashes, Hash{algorithm, digest})
		}
	}
	slices.SortStableFunc(hashes, func(a, b Hash) int {
		return cmp.Compare(slices.Index(weakestFirst, b.Algorithm), slices.Index(weakestFirst, a.Algorithm))
	})
	return hashes
}

func (p *Package) setIntegrity(integrity string) {
	p.Integrity, p.Hashes = integrity, parseIntegrity(integrity)
}

// addHexSHA1 adds the hash that Yarn 1 writes after an address's "#".
func (p *Package) addHexSHA1(digest string) {
	const sha1Size = 20
	if sum, err := hex.DecodeString(digest); err == nil && len(sum) == sha1Size {
		if hash := (Hash{"sha1", base64.StdEncoding.EncodeToString(sum)}); !slices.Contains(p.Hashes, hash) {
			p.Hashes = append(p.Hashes, hash)
		}
	}
}
