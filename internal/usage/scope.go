package usage

import (
	"bytes"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/resolve"
	"github.com/fscan-dev/fscan/internal/code/source"
)

// scope is a workspace, as far as it concerns one finding.
type scope struct {
	*workspace
	project *Project
	query   Query
	// hoisted is set if the lockfile gives the workspace no version of the package.
	hoisted   bool
	withTests bool
	named     names
	concerned map[*source.File]bool
	// separate caches which packages inside the workspace install the finding's package for themselves.
	separate map[*resolve.Package]bool
}

func newScope(w *workspace, p *Project, query Query) *scope {
	return &scope{workspace: w, project: p, query: query, concerned: map[*source.File]bool{}, separate: map[*resolve.Package]bool{}}
}

// scopes returns the workspaces that reach the finding. One that reaches no version of the package
// is among them too if another does reach it: hoisting lets it import what it does not declare.
func (p *Project) scopes(query Query) []*scope {
	entries := p.entriesByName[query.Package]
	copies := slices.DeleteFunc(slices.Clone(entries), func(i int) bool { return !query.is(p.graph.Packages[i]) })
	reachesCopy, reachesAnyVersion := p.reaching(copies), p.reaching(entries)
	var reaching, hoisted []*scope
	for _, w := range p.workspaces {
		s := newScope(w, p, query)
		switch {
		case !w.judged:
		case p.graph == nil || reachesCopy[w.node]:
			reaching = append(reaching, s)
		case !reachesAnyVersion[w.node]:
			s.hoisted = true
			hoisted = append(hoisted, s)
		}
	}
	if len(reaching) == 0 {
		return nil
	}
	return append(reaching, hoisted...)
}

// Has implements match.Scope.
func (s *scope) Has(file *source.File) bool {
	return (s.withTests || !file.Test) && s.includes(file) && (file.SearchedOnly == "" || s.mayConcern(file))
}

// mayConcern reports whether a file that is not parsed imports one of the rule's packages, or spells one
// of its rarer words. Vendored bundles hold every common one, so those count only in a file that the project imports.
func (s *scope) mayConcern(file *source.File) bool {
	const shortestRareWord = 10
	concerns, ok := s.concerned[file]
	if !ok {
		isOfRule := func(i source.Import) bool { return slices.Contains(s.named.packages, i.Target.Package) }
		isRareAndSpelled := func(word string) bool {
			isRare := len(word) >= shortestRareWord && word != strings.ToLower(word)
			return isRare && bytes.Contains(file.Text, []byte(word))
		}
		concerns = slices.ContainsFunc(file.Imports, isOfRule) || slices.ContainsFunc(s.named.words, isRareAndSpelled)
		if !concerns && len(file.Importers()) > 0 {
			concerns = slices.ContainsFunc(s.named.members, func(member string) bool {
				return bytes.Contains(file.Text, []byte("."+member+"("))
			})
		}
		s.concerned[file] = concerns
	}
	return concerns
}

// includes leaves out a project inside the workspace that has its own lockfile and its own copy of the package.
func (s *scope) includes(file *source.File) bool {
	return s.workspace.Has(file) && !s.isSeparate(file.Owner)
}

func (s *scope) isSeparate(owner *resolve.Package) bool {
	if s.isGroup() || owner == s.Package || !s.packages[owner] {
		return false
	}
	separate, ok := s.separate[owner]
	if !ok {
		separate = (owner.Locked && owner.Declares(s.query.Package)) || s.isSeparate(owner.Parent)
		s.separate[owner] = separate
	}
	return separate
}

// Runs implements match.Scope. A command at the root, such as a Dockerfile's, may start any workspace.
func (s *scope) Runs(owner *resolve.Package) bool {
	return (s.packages[owner] && !s.isSeparate(owner)) || s.enclosing[owner.Dir]
}

// UsesPackage implements match.Scope.
func (s *scope) UsesPackage() bool {
	return s.isGroup() || s.Declares(s.query.Package) || len(s.imports([]string{s.query.Package})) > 0 || s.hasScriptRunning()
}

// IsOtherCopy implements match.Scope.
func (s *scope) IsOtherCopy(from *source.File, target source.Target) bool {
	graph := s.project.graph
	if graph == nil {
		return false
	}
	if target.Package != s.query.Package {
		return !s.isGroup() && s.isSeparateKin(target.Package)
	}
	for owner := from.Owner; owner != nil; owner = owner.Parent {
		w := s.project.byPackage[owner]
		if w == nil || w.node < 0 {
			continue
		}
		isDeclared, isThis := false, false
		for _, dependency := range graph.Packages[w.node].Dependencies {
			if dependency.Name == target.Declared {
				isDeclared = true
				isThis = isThis || s.query.is(graph.Packages[dependency.To])
			}
		}
		if isDeclared {
			return !isThis
		}
	}
	return false
}
