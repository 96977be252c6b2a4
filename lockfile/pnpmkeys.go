package lockfile

import (
	"strings"

	"github.com/fscan-dev/fscan/internal/js/spec"
)

// splitKey splits a package's key into its name and the reference that
// dependents give for it. Before version 9, only registry packages have a name there.
func (r *pnpmReader) splitKey(key string) descriptor {
	if r.major == "5" || r.major == "6" {
		var ok bool
		if key, ok = strings.CutPrefix(key, "/"); !ok {
			return descriptor{"", key}
		}
	}
	if r.major != "5" {
		name, reference := spec.SplitName(key)
		return descriptor{name, reference}
	}
	end := strings.IndexByte(key, '/')
	if strings.HasPrefix(key, "@") {
		end += 1 + strings.IndexByte(key[end+1:], '/')
	}
	return descriptor{key[:max(end, 0)], key[end+1:]}
}

// withoutSuffix drops the peers and patch hash that end a key or reference.
func (r *pnpmReader) withoutSuffix(reference string) string {
	if r.major == "5" && reference != "" && isDigit(reference[0]) {
		reference = before(reference, "_")
	}
	// A path may have parentheses of its own, so only balanced groups at the end go.
	end, depth := len(reference), 0
	for i := end - 1; i >= 0 && (depth > 0 || reference[i] == ')'); i-- {
		switch reference[i] {
		case ')':
			depth++
		case '(':
			if depth--; depth == 0 {
				end = i
			}
		}
	}
	return reference[:end]
}

// splitNamedRegistry reads "work:1.0.0", a version from the registry that the settings call "work".
func splitNamedRegistry(reference string) (registry, version string, ok bool) {
	registry, version, _ = strings.Cut(reference, ":")
	return registry, version, spec.LooksLikeVersion(version) && registry != "runtime" && sourceOf(reference) == Registry
}

// splitHostKey reads "host/name/1.0.0" and "host/name@1.0.0", which versions 5
// and 6 write for a package from a registry other than the configured one.
func (r *pnpmReader) splitHostKey(key string) (name, version string, ok bool) {
	host, rest, _ := strings.Cut(key, "/")
	if hasAnyPrefix(host, "file:", "link:", "@") {
		return "", "", false
	}
	for range 4 { // the registry's address may have a path
		d := r.splitKey("/" + rest)
		version = r.withoutSuffix(d.spec)
		if spec.LooksLikeVersion(version) && strings.Count(version, ".") >= 2 && strings.Count(d.name, "/") == strings.Count(d.name, "@") {
			return d.name, version, true
		}
		_, rest, _ = strings.Cut(rest, "/")
	}
	return "", "", false
}
