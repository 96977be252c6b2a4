package match

import (
	"path"
	"slices"

	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/code/syntax"
	"github.com/fscan-dev/fscan/internal/code/values"
)

// Limits on the search for a way. Past one, a line is only the place to look.
const (
	maxHops      = 12
	maxEntrances = 16
	// maxPathSteps bounds the members and calls between an import and a function, as in y.create().start().
	maxPathSteps = 5
)

// Code is an installed package, or the project, as a program by itself.
type Code struct {
	// Name and Dir are empty for the project. The paths of a package's files start at its Dir.
	Name, Dir string
	Solver    *values.Solver
	// Entrances are the plain imports of a package by other code, the nearest to the app first.
	Entrances []Entrance

	// ways holds the way to each function, and to the top of each file, that has been asked about.
	ways map[*syntax.Node][]Mark
	// calls holds, for each entrance that has been looked at, the calls that it leads to.
	calls map[int]map[*syntax.Node][]*syntax.Node
}

// Entrance is an import of one of a package's files.
type Entrance struct {
	// From reads the code that imports. It returns a nil file if that cannot be had.
	From      func() (*Code, *source.File)
	Specifier string
	To        *source.File
}

func (c *Code) mark(n *syntax.Node, what string) Mark {
	return Mark{Path: path.Join(c.Dir, n.Module.File.Path), Line: n.Line, What: what}
}

// wayTo returns the lines by which the app comes to run n, one for each package on the way, or nil
// if that is not plain. In the project every line counts, and the way is empty.
func (c *Code) wayTo(n *syntax.Node, hops int) []Mark {
	switch {
	case c.Dir == "" && !n.Module.File.Test:
		return []Mark{}
	case c.Dir == "" || n.IsGuarded || hops > maxHops:
		return nil
	}
	body := n.Within
	if body == nil {
		body = n.Module.Top
	}
	if c.ways == nil {
		c.ways = map[*syntax.Node][]Mark{}
		c.calls = map[int]map[*syntax.Node][]*syntax.Node{}
	}
	if _, isKnown := c.ways[body]; !isKnown {
		// Recursion is no way in.
		c.ways[body] = nil
		if n.Within == nil {
			c.ways[body] = c.wayToLoad(n.Module.File, hops+1)
		} else {
			c.ways[body] = c.wayToCall(body, hops+1)
		}
	}
	return c.ways[body]
}

// wayAcross is the way to one of nodes, which lead into another package, and then that node.
func (c *Code) wayAcross(nodes []*syntax.Node, what string, hops int) []Mark {
	for _, n := range nodes {
		if way := c.wayTo(n, hops); way != nil {
			return append(slices.Clip(way), c.mark(n, what))
		}
	}
	return nil
}

func (c *Code) entrances() []Entrance { return c.Entrances[:min(len(c.Entrances), maxEntrances)] }

// imports returns the code that has the entrance, and its nodes for it.
func (e Entrance) imports() (*Code, []*syntax.Node) {
	from, file := e.From()
	if file == nil {
		return from, nil
	}
	return from, slices.DeleteFunc(slices.Clone(from.Solver.Module(file).Imports), func(n *syntax.Node) bool { return n.Text != e.Specifier })
}

func (c *Code) wayToLoad(file *source.File, hops int) []Mark {
	for _, entrance := range c.entrances() {
		if entrance.To == file {
			from, imports := entrance.imports()
			if way := from.wayAcross(imports, "imports "+c.Name, hops); way != nil {
				return way
			}
		}
	}
	for _, importer := range file.Importers() {
		for _, n := range c.Solver.Module(importer).Imports {
			if targets, _ := c.Solver.Targets(n); n.Is(syntax.Computed) || targets[0].File != file {
				continue
			}
			if way := c.wayTo(n, hops); way != nil {
				return way
			}
		}
	}
	return nil
}

func (c *Code) wayToCall(function *syntax.Node, hops int) []Mark {
	for _, call := range c.Solver.Callers(function) {
		if isWritten(call) && onlyFunction(c.Solver.Of(call.In[0])) == function {
			if way := c.wayTo(call, hops); way != nil {
				return way
			}
		}
	}
	for i, entrance := range c.entrances() {
		from, imports := entrance.imports()
		if c.calls[i] == nil {
			c.calls[i] = c.callsThrough(entrance.To, from, imports)
		}
		if way := from.wayAcross(c.calls[i][function], "calls "+c.Name, hops); way != nil {
			return way
		}
	}
	return nil
}

func isWritten(call *syntax.Node) bool { return call.Op == syntax.Register || call.Is(syntax.Written) }

// onlyFunction returns the one function among found. Where there are several, a condition picks.
func onlyFunction(found []values.Value) *syntax.Node {
	var only *syntax.Node
	for _, v := range found {
		if v.Is(syntax.Function) {
			if only != nil && only != v.Node {
				return nil
			}
			only = v.Node
		}
	}
	return only
}

// callsThrough finds the calls in from of each of the package's functions. It takes each member
// and call that follows an import there, and the same step among the exports of file here.
func (c *Code) callsThrough(file *source.File, from *Code, imports []*syntax.Node) map[*syntax.Node][]*syntax.Node {
	calls := map[*syntax.Node][]*syntax.Node{}
	seen := map[*syntax.Node]bool{}
	var follow func(outside []*syntax.Node, inside []values.Value, steps int)
	follow = func(outside []*syntax.Node, inside []values.Value, steps int) {
		if len(inside) == 0 || steps > maxPathSteps {
			return
		}
		uses, _ := from.Solver.Uses(values.Trail{Origins: outside}, syntax.Member, syntax.Call, syntax.Register)
		for _, use := range uses {
			if seen[use] {
				continue
			}
			seen[use] = true
			if use.Op == syntax.Member && use.Text != syntax.AnyKey {
				follow([]*syntax.Node{use}, c.ownMembers(inside, use.Text), steps+1)
			} else if function := onlyFunction(inside); function != nil && isWritten(use) {
				calls[function] = append(calls[function], use)
				follow([]*syntax.Node{use}, c.Solver.Of(function.In[0]), steps+1)
			}
		}
	}
	if exports := c.Solver.Module(file).Exports; exports != nil {
		whole := c.Solver.Of(exports)
		follow(imports, slices.Concat(whole, c.ownMembers(whole, "default")), 0)
	}
	return calls
}

func (c *Code) ownMembers(objects []values.Value, key string) []values.Value {
	var members []values.Value
	for _, object := range objects {
		if object.Kind == values.Own {
			members = append(members, c.Solver.Property(object, key)...)
		}
	}
	return slices.DeleteFunc(members, func(v values.Value) bool { return v.Kind != values.Own })
}
