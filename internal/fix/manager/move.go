package manager

import (
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/fix/edit"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/spec"
)

// PackageID names one version of one package.
type PackageID struct{ Name, Version string }

func (id PackageID) String() string { return id.Name + "@" + id.Version }

// Move gives one dependent another version of one package.
type Move struct {
	// From is the installed package, and to the version that takes its place.
	From PackageID
	To   string
	// Alias is the name by which the dependent knows it.
	Alias string
	// Spec is what the dependent asks for, and newSpec what it will ask for.
	Spec, NewSpec string

	// Declared is where the project writes spec. It is nil if parent, a package, does.
	Declared *edit.Field
	Parent   PackageID
	Peer     bool
	// Forced is set when an override is to be added under parent.
	Forced bool
	// Exact is set when the manager must be held to the version while it resolves.
	Exact bool
}

// exactSpec asks for the move's version and no other, from the same registry.
func (m Move) exactSpec() string {
	request := spec.Parse(m.Spec)
	switch {
	case request.Registry() != "", request.IsAlias():
		return request.Prefix + m.To
	case m.Alias != m.From.Name:
		return "npm:" + m.From.Name + "@" + m.To
	}
	return m.To
}

// underParent reports whether the move is within a range that a package declares.
func (m Move) underParent() bool { return m.Declared == nil && m.Exact }

// Edge identifies what the move changes, so that two moves of it can be merged.
func (m Move) Edge() string {
	if m.Declared != nil {
		return m.Declared.File + "\x00" + strings.Join(m.Declared.Path, "\x00")
	}
	return m.Parent.String() + "\x00" + m.Alias
}

// inManifest is the entry of package.json that asks for exactly the move's version.
func (m Move) inManifest(keys ...string) edit.Field {
	return edit.Field{File: project.FileName, Path: keys, Value: m.exactSpec()}
}

// Aliases lists the names of the matching moves that can be passed to a manager, each once.
func Aliases(moves []Move, match func(Move) bool) (names []string) {
	for _, m := range moves {
		if match(m) && IsPlainName(m.Alias) && !slices.Contains(names, m.Alias) {
			names = append(names, m.Alias)
		}
	}
	return names
}
