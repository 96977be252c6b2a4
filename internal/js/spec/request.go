// Package spec is the grammar of dependency requests: what stands after a name in
// package.json, such as "^1.2.0", "npm:other@1", "catalog:" or "github:owner/repository".
package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/js/semver"
)

// Request is a dependency's spec, such as "^1.2.0" or "npm:other@1", in two parts.
type Request struct {
	// Prefix is "npm:other@" for an alias, "npm:" as Yarn Berry writes it,
	// "work:" for one of pnpm's named registries, or empty.
	Prefix string
	// Range is the rest: a range, a tag, or another protocol such as "catalog:".
	Range string
}

// Parse splits a spec. Joining the parts gives it back.
func Parse(spec string) Request {
	protocol, rest, _ := strings.Cut(spec, ":")
	if rest == "" {
		return Request{Range: spec}
	}
	if at := strings.IndexByte(rest[1:], '@'); at >= 0 {
		rest = rest[at+2:]
	}
	_, isRange := semver.ParseRange(rest)
	namesRegistry := isRange && !slices.Contains(otherProtocols, protocol)
	if protocol != "npm" && !namesRegistry {
		return Request{Range: spec}
	}
	return Request{Prefix: spec[:len(spec)-len(rest)], Range: rest}
}

// otherProtocols are those that may be followed by a range, and name no npm registry.
var otherProtocols = []string{"catalog", "workspace", "jsr", "patch", "file", "link", "portal", "exec"}

// Registry returns the name of the registry in one of pnpm's requests such as "work:^1.0.0", or "".
func (r Request) Registry() string {
	if protocol, _, _ := strings.Cut(r.Prefix, ":"); protocol != "npm" {
		return protocol
	}
	return ""
}

// IsFromRegistry reports whether the request is a range, a tag or a catalog's entry,
// and not an address, a path or a patch.
func (r Request) IsFromRegistry() bool {
	_, inCatalog := r.Catalog()
	return inCatalog || !strings.ContainsAny(r.Range, ":/")
}

func (r Request) String() string { return r.Prefix + r.Range }

// IsAlias reports whether the request names a package of its own, as "npm:other@1" does.
func (r Request) IsAlias() bool { return strings.HasSuffix(r.Prefix, "@") }

// Package returns the real name of the package that is requested under a name.
func (r Request) Package(declared string) string {
	_, aliased, _ := strings.Cut(r.Prefix, ":")
	return cmp.Or(strings.TrimSuffix(aliased, "@"), declared)
}

// DefaultCatalog is the name of the catalog that "catalog:" alone refers to.
const DefaultCatalog = "default"

// Catalog returns the name of the catalog that holds the range.
func (r Request) Catalog() (name string, ok bool) {
	name, ok = strings.CutPrefix(r.Range, "catalog:")
	return cmp.Or(strings.TrimSpace(name), DefaultCatalog), ok
}

// Admits reports whether the request allows version. It is not known for a tag,
// a catalog, or a spec that the lockfile leaves out.
func (r Request) Admits(version string) (admits, known bool) {
	if r.Range == "" {
		return false, false
	}
	allowed, isRange := semver.ParseRange(r.Range)
	v, isVersion := semver.ParseLoose(version)
	if !isRange || !isVersion {
		return false, false
	}
	return allowed.Allows(v), true
}

// Raise returns the request moved up to version, in the style it has.
func (r Request) Raise(version string) Request {
	operator, _ := r.Style()
	if r.Range == "" {
		operator = "" // The lockfile leaves it out.
	}
	return Request{Prefix: r.Prefix, Range: operator + version}
}

// IsPlain reports whether the range is just an operator and a version.
func (r Request) IsPlain() bool {
	_, plain := r.Style()
	return plain
}

// Style returns the operator that keeps the breadth of the range, and whether
// the range is just that operator and a version.
func (r Request) Style() (operator string, plain bool) {
	text := strings.TrimSpace(r.Range)
	version := strings.TrimLeft(text, "^~>= ")
	operator = strings.TrimSpace(text[:len(text)-len(version)])
	_, whole := semver.ParseLoose(version)
	switch {
	case strings.ContainsAny(version, " |"):
		return "^", false
	case operator == "~>":
		return "~", whole
	case operator == ">":
		return ">=", false
	case operator != "" && operator != "=", whole:
		return operator, whole
	}
	// "1.2" and "1.2.x" allow what a tilde does; "1", "1.x" and tags get a caret.
	if _, minor, ok := strings.Cut(version, "."); ok && minor != "" && minor[0] >= '0' && minor[0] <= '9' {
		return "~", false
	}
	return "^", false
}
