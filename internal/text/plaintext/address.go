package plaintext

import "strings"

// WithoutSecrets returns a request or a lockfile's key without the parts of an
// address in which hosts take a token: the user, the query and, for a download,
// the folders of the path. Text that holds no address is returned as it is.
func WithoutSecrets(s string) string {
	// Yarn escapes the addresses inside its own requests.
	if head, _, escaped := strings.Cut(s, "%2F%2F"); escaped {
		s = head + "…"
	}
	if strings.IndexByte(s, '/') < 0 {
		return s
	}
	s, _, _ = strings.Cut(s, "?")
	scheme, address, ok := strings.Cut(s, "//")
	if !ok || !strings.HasSuffix(scheme, ":") && !strings.HasSuffix(scheme, "%3A") {
		return s
	}
	if end := strings.IndexAny(address, `"', (`); end >= 0 {
		address = address[:end] // a key may list more requests
	}
	address, ref, hasRef := strings.Cut(address, "#")
	host, path, hasPath := strings.Cut(address, "/")
	s = scheme + "//" + host[strings.LastIndexByte(host, '@')+1:]
	if i := strings.LastIndexByte(path, '/'); i >= 0 && !strings.HasSuffix(path, ".git") {
		path = "…" + path[i:]
	}
	if hasPath {
		s += "/" + path
	}
	if hasRef {
		s += "#" + ref
	}
	return s
}
