package values

import "github.com/fscan-dev/fscan/internal/code/syntax"

// NoFramework leaves JavaScript as it is.
type NoFramework struct{}

// Expand implements Framework.
func (NoFramework) Expand(*syntax.Builder, *syntax.Node, string, func(int) *syntax.Node) bool {
	return false
}

// Link implements Framework.
func (NoFramework) Link(*Solver) {}

// Result implements Framework.
func (NoFramework) Result(*Solver, *syntax.Node, Value, func(Value)) bool { return false }

// Property implements Framework.
func (NoFramework) Property(*Solver, Value, string, *syntax.Node, func(Value)) bool { return false }

// Treats implements Framework.
func (NoFramework) Treats(*syntax.Node, Value, int) Treatment { return MayChange }
