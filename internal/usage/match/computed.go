package match

import (
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/code/syntax"
	"github.com/fscan-dev/fscan/internal/code/values"
	"github.com/fscan-dev/fscan/internal/usage/rules"
	"github.com/fscan-dev/fscan/internal/usage/verdict"
)

// computedMembers finds the members such as request[key] whose key is worked out to be name,
// and raises a doubt for those whose key may be.
func (m *Matcher) computedMembers(c *rules.Condition, name string, outcome *Outcome) []*syntax.Node {
	var found []*syntax.Node
	for _, module := range m.parse(m.filesThatMayCompute(name), outcome) {
		for _, member := range module.Members[syntax.AnyKey] {
			if member.Is(syntax.Element) {
				continue
			}
			switch m.Solver.Reads(member, []string{name}) {
			case values.Yes:
				found = append(found, member)
			case values.Maybe:
				isLikely := m.Solver.KnowsPartOfKey(member, name) || c.Method != nil && isInvoked(member) && m.mayBeRequest(member.In[0])
				if isLikely && m.Solver.IsUnknown(member.In[0]) {
					outcome.doubt(m.mark(member, "picks a member by a computed name"), verdict.ComputedMember.About(name))
				}
			}
		}
	}
	return found
}

// filesThatMayCompute returns those that call a computed member, and those that join a start or an end of name to something.
func (m *Matcher) filesThatMayCompute(name string) []*source.File {
	const shortestPart = 3
	tree := m.Solver.Program.Tree
	var files []*source.File
	for _, call := range []string{"](", "]?.(", "]!(", "].call(", "].apply(", "].bind("} {
		files = append(files, tree.Containing(call)...)
	}
	if len(name) > shortestPart {
		for _, file := range tree.JoiningPartOf(name, shortestPart) {
			files = append(append(files, file), file.Importers()...)
		}
	}
	slices.SortFunc(files, func(a, b *source.File) int { return strings.Compare(a.Path, b.Path) })
	return slices.Compact(files)
}

func isInvoked(member *syntax.Node) bool {
	return values.IsCalled(member) || slices.ContainsFunc(member.Users, func(edge syntax.Edge) bool {
		return edge.User.Op == syntax.Member && slices.Contains([]string{"call", "apply", "bind"}, edge.User.Text)
	})
}

// mayBeRequest reports whether n is named like a request or a reply, or is what unseen code gives a handler.
func (m *Matcher) mayBeRequest(n *syntax.Node) bool {
	if slices.Contains([]string{"req", "request", "res", "reply", "response"}, n.Text) {
		return true
	}
	return isParameter(n, map[*syntax.Node]bool{}) && slices.ContainsFunc(m.Solver.Of(n), func(v values.Value) bool {
		return v.Kind == values.Unknown && v.Node.Op == syntax.Param && v.Node.Index != syntax.Receiver
	})
}

// isParameter reports whether n is a parameter or a variable that is set to one, and not something taken from one.
func isParameter(n *syntax.Node, seen map[*syntax.Node]bool) bool {
	if seen[n] {
		return false
	}
	seen[n] = true
	isChoice := slices.Contains([]syntax.Op{syntax.Join, syntax.Or, syntax.And, syntax.Coalesce, syntax.Default}, n.Op)
	return n.Op == syntax.Param ||
		(isChoice && slices.ContainsFunc(n.In, func(input *syntax.Node) bool { return isParameter(input, seen) }))
}
