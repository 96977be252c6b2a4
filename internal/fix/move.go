package fix

import (
	"strings"

	"github.com/fscan-dev/fscan/internal/upgrade"
)

// packageID names one version of one package.
type packageID struct{ name, version string }

func (id packageID) String() string { return id.name + "@" + id.version }

// move gives one dependent another version of one package.
type move struct {
	// from is the installed package, and to the version that takes its place.
	from packageID
	to   string
	// alias is the name by which the dependent knows it.
	alias string
	// spec is what the dependent asks for, and newSpec what it will ask for.
	spec, newSpec string

	// declared is where the project writes spec. It is nil if parent, a package, does.
	declared *field
	parent   packageID
	peer     bool
	// forced is set when an override is to be added under parent.
	forced bool
	// exact is set when the manager must be held to the version while it resolves.
	exact bool
}

// exactSpec asks for the move's version and no other.
func (m move) exactSpec() string {
	if m.alias != m.from.name {
		return "npm:" + m.from.name + "@" + m.to
	}
	request := upgrade.ParseRequest(m.spec)
	if !strings.HasSuffix(request.Prefix, "@") {
		return m.to
	}
	return request.Prefix + m.to
}

// underParent reports whether the move is within a range that a package declares.
func (m move) underParent() bool { return m.declared == nil && m.exact }

// edge identifies what the move changes, so that two moves of it can be merged.
func (m move) edge() string {
	if m.declared != nil {
		return m.declared.file + "\x00" + strings.Join(m.declared.path, "\x00")
	}
	return m.parent.String() + "\x00" + m.alias
}
