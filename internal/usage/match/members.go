package match

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/code/syntax"
	"github.com/fscan-dev/fscan/internal/code/values"
	"github.com/fscan-dev/fscan/internal/usage/rules"
	"github.com/fscan-dev/fscan/internal/usage/verdict"
)

// members finds methods and properties by name. Their object, such as a request, is
// nearly always a parameter, in a file that need not import the package.
func (m *Matcher) members(c *rules.Condition, outcome *Outcome) []site {
	var sites []site
	for _, pattern := range slices.Concat(c.Method, c.Property) {
		suffix, isSuffix := strings.CutPrefix(pattern, "*")
		fits := func(name string) bool { return name == suffix || isSuffix && strings.HasSuffix(name, suffix) }
		var found []*syntax.Node
		for _, module := range m.parse(m.filesWithMember(suffix, isSuffix, c.On != nil), outcome) {
			for _, name := range slices.Sorted(maps.Keys(module.Members)) {
				for _, member := range module.Members[name] {
					if fits(name) || member.Is(syntax.Computed) && m.Solver.Reads(member, []string{suffix}) == values.Yes {
						found = append(found, member)
					}
				}
			}
			// A name in a string may be looked up in another file.
			for _, text := range module.Strings {
				if c.On == nil && fits(text.Text) && !module.File.Test {
					outcome.doubt(m.mark(text, "names "+text.Text+" in a string"), verdict.LookedUpByName.About(text.Text))
				}
			}
		}
		seen := map[*syntax.Node]bool{}
		for _, member := range append(found, m.computedMembers(c, suffix, outcome)...) {
			if !seen[member] {
				seen[member] = true
				sites = append(sites, m.memberSites(c, member, outcome)...)
			}
		}
	}
	return sites
}

func (m *Matcher) filesWithMember(name string, isSuffix, isCommon bool) []*source.File {
	if isSuffix {
		return m.Solver.Program.Tree.Containing(name)
	}
	return slices.DeleteFunc(m.Solver.Program.Tree.Mentioning(name), func(file *source.File) bool {
		if !isCommon || file.Problem != "" {
			return false
		}
		for at := range source.WordsIn(file.Text, name) {
			before := bytes.TrimRight(file.Text[:at], " \t\r\n")
			if len(before) > 0 && strings.Contains(".'\"`", string(before[len(before)-1])) {
				return false
			}
		}
		return true
	})
}

func (m *Matcher) memberSites(c *rules.Condition, member *syntax.Node, outcome *Outcome) []site {
	name := member.Text
	if member.Is(syntax.Computed) {
		name = slices.Concat(c.Method, c.Property)[0]
	}
	receiver := m.receiver(member.In[0], c.On)
	if receiver == values.No {
		return nil
	}
	sites := []site{{node: member, what: "reads " + name}}
	if c.Method != nil {
		calls, after := m.Solver.Uses(values.Trail{Origins: []*syntax.Node{member}}, syntax.Call)
		// A common name that is read and handed on, like request.file, is most likely data.
		if c.On == nil {
			m.raise(after.Doubts, name, outcome)
		}
		sites = nil
		for _, call := range calls {
			sites = append(sites, callSite(call, "calls "+name))
		}
	}
	// Koa's and Fastify's objects share method names with Express's, and go by other names.
	if holder := member.In[0].Text; slices.Equal(c.On, []string{"express"}) && (holder == "ctx" || holder == "reply") {
		receiver = values.Maybe
	}
	for i := range sites {
		if receiver == values.Maybe {
			sites[i].unsure = verdict.ObjectNotKnown.About(name)
		}
	}
	return sites
}

// receiver says whether n is taken for an object of one of the packages in on, or of any if there are none.
func (m *Matcher) receiver(n *syntax.Node, on []string) values.Truth {
	found := m.Solver.Of(n)
	truth := values.Certain(len(found) == 0)
	for _, v := range found {
		_, isModelled := m.Packages[v.Package]
		switch {
		case !v.MayBeObject():
		case v.Kind == values.Instance, v.Node.Op == syntax.Param, slices.Contains(on, v.Package):
			return values.Yes
		case on == nil:
			// In a component's markup, a bare name is a member of the component.
			return values.Yes
		case v.Kind != values.Foreign, !isModelled && !strings.HasPrefix(v.Package, "node:"):
			truth = values.Maybe
		}
	}
	return truth
}
