package values

import (
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/syntax"
	"github.com/fscan-dev/fscan/internal/lists"
)

// maxPathSteps bounds the path of a foreign value, which a loop could grow for ever.
const maxPathSteps = 6

// Extend adds a member or a call to a foreign value's path. Past the limit the path ends in "…".
func (v Value) Extend(step string) Value {
	v.IsObject = false
	switch {
	case step == ".default" && !strings.Contains(v.Text, "("), strings.HasSuffix(v.Text, "…"):
	case strings.Count(v.Text, ".")+strings.Count(v.Text, "(") >= maxPathSteps:
		first, _, _ := strings.Cut(v.Text, "(")
		v.Text = first[:min(len(first), 40)] + "()…"
	default:
		v.Text += step
	}
	return v
}

// IsResult reports whether a foreign value was reached through a call.
func (v Value) IsResult() bool { return v.Kind == Foreign && strings.Contains(v.Text, "(") }

func (s *Solver) foreignProperty(object Value, key string, at *syntax.Node, see func(Value)) {
	switch {
	case object.Package == Globals && (object.Text == ".process.env" || object.Text == ".Bun.env"):
		see(Value{Kind: Unknown, Text: "the environment", IsSetting: true, Node: at})
	case s.Program.framework.Property(s, object, key, at, see):
	case strings.Contains(key, Gap):
		see(unknown(at, object.Origin()))
	default:
		see(object.Extend("." + key))
	}
}

func (s *Solver) foreignResult(call *syntax.Node, callee Value, out *set[Value]) {
	arguments := call.In[1:]
	name := callee.Package + callee.Text
	switch {
	case name == Globals+".process.cwd":
		out.add(stringValue(call, path.Join("/", call.Module.File.Owner.Dir)))
	case name == Globals+".URL" && len(arguments) == 2 && strings.HasPrefix(arguments[1].Text, fileScheme):
		s.valuesOf(arguments[0]).each(func(relative Value) {
			out.add(stringValue(call, fileScheme+path.Join(path.Dir(strings.TrimPrefix(arguments[1].Text, fileScheme)), textOf(relative))))
		})
	case pathFunction(name) != nil && len(arguments) > 0 && !call.Is(syntax.Rest):
		s.combine(arguments, func(chosen []Value) {
			parts := lists.Map(chosen, textOf)
			out.add(stringValue(call, pathFunction(name)(parts, path.Join("/", call.Module.File.Owner.Dir))))
		}, func() { out.add(unknown(call, "a path with very many values")) })
	case callee.Package == Globals && resultType(callee.Text) != syntax.Any:
		out.add(Value{Kind: Unknown, Type: resultType(callee.Text), Text: "a call of " + callee.Text[1:], Node: call})
	default:
		result := callee.Extend("()")
		result.Node = call
		out.add(result)
	}
}

// fileScheme starts the string that stands for the URL of a file.
const fileScheme = "file://"

// pathFunction returns the meaning of the functions with which programs name their own folders, or nil.
func pathFunction(name string) func(parts []string, workingDir string) string {
	plain := func(url string) string { return strings.TrimPrefix(url, fileScheme) }
	switch name {
	case "node:path.join", "node:path.posix.join", "upath.join":
		return func(parts []string, _ string) string { return path.Join(parts...) }
	case "node:path.resolve", "node:path.posix.resolve", "upath.resolve":
		return func(parts []string, resolved string) string {
			for i, part := range parts {
				if strings.HasPrefix(part, "/") || (i == 0 && strings.HasPrefix(part, Gap)) {
					resolved = ""
				}
				resolved = path.Join(resolved, part)
			}
			return resolved
		}
	case "node:path.dirname", "upath.dirname", "desm", "desm.dirname":
		return func(parts []string, _ string) string {
			if strings.HasSuffix(parts[0], Gap) {
				return Gap
			}
			return path.Dir(plain(parts[0]))
		}
	case "node:url.pathToFileURL":
		return func(parts []string, _ string) string { return fileScheme + parts[0] }
	case "node:url.fileURLToPath":
		return func(parts []string, _ string) string { return plain(parts[0]) }
	case "desm.join":
		return func(parts []string, _ string) string {
			return path.Join(path.Dir(plain(parts[0])), path.Join(parts[1:]...))
		}
	}
	return nil
}

func resultType(global string) syntax.Type {
	switch global {
	case ".Number", ".parseFloat", ".Number.parseFloat", ".Math.min", ".Math.max", ".Math.random", ".Math.abs":
		return syntax.Number
	case ".parseInt", ".Number.parseInt", ".Math.floor", ".Math.ceil", ".Math.round", ".Math.trunc", ".Date.now":
		return syntax.Integer
	case ".String", ".JSON.stringify", ".encodeURIComponent", ".encodeURI":
		return syntax.String
	case ".Boolean":
		return syntax.Boolean
	case ".Symbol", ".Symbol.for":
		return syntax.Symbol
	}
	return syntax.Any
}

// onlyReads reports whether a function that is not the project's leaves its arguments as they are.
func (s *Solver) onlyReads(call *syntax.Node, callee Value, treatment Treatment) bool {
	if callee.Package == Globals {
		first, _, _ := strings.Cut(strings.TrimPrefix(callee.Text, "."), ".")
		return resultType(callee.Text) != syntax.Any || first == "console" || callee.Text == ".Array.isArray" ||
			callee.Text == ".Object.hasOwn"
	}
	isNode := strings.HasPrefix(callee.Package, "node:") &&
		!slices.Contains([]string{"node:events", "node:util", "node:vm"}, callee.Package)
	// The methods of loggers are known by name, since their receiver is often a parameter.
	isHarmlessMethod := call.In[0].Op == syntax.Member &&
		isAmong(call.In[0].Text, "log trace debug info warn error fatal child inspect includes indexOf")
	return treatment == OnlyReads || s.Program.readOnly[callee.Package] || isNode || isHarmlessMethod
}
