package usage

import (
	"maps"

	"github.com/fscan-dev/fscan/internal/code/resolve"
)

// alwaysVisited is how many workspaces are looked at one by one, whatever they may add.
const alwaysVisited = 50

// visit shows see the scopes in order. Each costs as much as all the workspaces that it depends on, which
// is quadratic. So past the first few, a group of them is left out unless mayMatter accepts it, and is otherwise halved.
func visit(scopes []*scope, mayMatter func(group *scope) bool, see func(*scope)) {
	var search func(rest []*scope)
	search = func(rest []*scope) {
		switch {
		case len(rest) == 1:
			see(rest[0])
		case len(rest) > 1 && mayMatter(groupOf(rest)):
			search(rest[:len(rest)/2])
			search(rest[len(rest)/2:])
		}
	}
	first := min(len(scopes), alwaysVisited)
	for _, s := range scopes[:first] {
		see(s)
	}
	search(scopes[first:])
}

// groupOf returns a scope with all that any of members has. It never gives a verdict, since the halves of
// a trigger may be in different members: it only shows what none of them can do.
func groupOf(members []*scope) *scope {
	all := newWorkspace(&resolve.Package{})
	for _, s := range members {
		all.members = append(all.members, s.workspace)
		all.own = append(all.own, s.own...)
		all.siblings = append(all.siblings, s.siblings...)
		maps.Copy(all.packages, s.packages)
		maps.Copy(all.enclosing, s.enclosing)
		all.lacksSource = all.lacksSource || (s.lacksSource && (!s.hoisted || s.hasScriptRunning()))
	}
	group := newScope(all, members[0].project, members[0].query)
	group.named = members[0].named
	return group
}

func (w *workspace) isGroup() bool { return w.members != nil }
