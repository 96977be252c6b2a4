package upgrade

import (
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/js/spec"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/lockfile"
)

// addCommand declares a new request where d declares the package now.
func (p *planner) addCommand(d lockfile.Dependent, name string, request spec.Request) string {
	g, operand := p.graph, name+"@"+request.Range
	switch {
	case request.Registry() != "":
		operand = d.Name + "@" + request.String()
	case d.Name != name:
		operand = d.Name + "@npm:" + operand
	case g.Format == lockfile.Deno:
		operand = "npm:" + operand
	}

	verb, save := "add", "--"
	if g.Format == lockfile.NPM {
		verb = "install"
	}
	if g.Format == lockfile.NPM || g.Format == lockfile.PNPM {
		save = "--save-"
	}
	words := p.inWorkspace(d.From, verb)
	switch {
	case d.Kind == lockfile.Development:
		words = append(words, save+"dev")
	case g.Format == lockfile.Deno:
	case d.Kind == lockfile.Optional:
		words = append(words, save+"optional")
	case d.Kind == lockfile.Peer:
		words = append(words, save+"peer")
	}
	if operator, _ := request.Style(); (operator == "" || operator == "=") && g.Format != lockfile.Deno {
		words = append(words, save+"exact")
	}
	return inFolder(g, d.From, commandLine(words, operand))
}

// updateCommand moves a package within its ranges, wherever it is in the tree.
// It is empty where the manager has no such command.
func (p *planner) updateCommand(name string) string {
	g := p.graph
	switch g.Format {
	case lockfile.NPM:
		return commandLine([]string{"npm", "update"}, name)
	case lockfile.PNPM:
		if hasWorkspaces(g) {
			return commandLine([]string{"pnpm", "update", "--recursive"}, name)
		}
		return commandLine([]string{"pnpm", "update"}, name)
	case lockfile.Berry:
		return commandLine([]string{"yarn", "up", "--recursive"}, name)
	case lockfile.Bun:
		// An older bun, which writes the older lockfiles, would add it to package.json.
		if g.Version == "0" || g.Version == "1" {
			return ""
		}
		if hasWorkspaces(g) {
			return commandLine([]string{"bun", "update", "--recursive"}, name)
		}
		return commandLine([]string{"bun", "update"}, name)
	}
	return ""
}

// overrideCommand adds an override from a step's version to its target. It is empty
// where no command can, or where the override would take other versions along.
func (p *planner) overrideCommand(step *Step) string {
	isAlias := func(d lockfile.Dependent) bool { return d.Name != step.Name }
	isOnlyVersion := len(p.lockedVersions(step.Name)) == 1
	if slices.ContainsFunc(step.edges.indirect(), isAlias) {
		return ""
	}
	switch format := p.graph.Format; {
	case format == lockfile.NPM:
		return shellLine("npm", "pkg", "set", "overrides["+step.Name+"@"+step.From+"]="+step.To)
	case (format == lockfile.Yarn || format == lockfile.Berry) && isOnlyVersion:
		return shellLine("npm", "pkg", "set", "resolutions["+step.Name+"]="+step.To)
	// bun reads "resolutions" only when there are no "overrides".
	case format == lockfile.Bun && isOnlyVersion && len(p.settings.Overrides) == 0:
		return shellLine("bun", "pm", "pkg", "set", "overrides["+step.Name+"]="+step.To)
	}
	return ""
}

// inWorkspace starts a command that acts on one root's manifest.
func (p *planner) inWorkspace(root int, verb string) []string {
	g, program, pkg := p.graph, p.manager.Program, &p.graph.Packages[root]
	if pkg.Dir == "." || pkg.Dir == "" {
		switch {
		case g.Format == lockfile.PNPM && hasWorkspaces(g):
			return []string{program, verb, "--workspace-root"}
		case g.Format == lockfile.Yarn && hasWorkspaces(g):
			return []string{program, verb, "-W"}
		}
		return []string{program, verb}
	}
	dir := "./" + pkg.Dir
	switch g.Format {
	case lockfile.NPM:
		return []string{program, verb, "--workspace=" + pkg.Dir}
	case lockfile.PNPM:
		return []string{program, "--filter", dir, verb}
	case lockfile.Bun:
		return []string{program, verb, "--cwd", dir}
	case lockfile.Deno:
		return []string{program, verb} // See inFolder.
	}
	if pkg.Name == pkg.Dir || strings.HasPrefix(pkg.Name, "-") {
		return []string{program, "--cwd", dir, verb}
	}
	return []string{program, "workspace", pkg.Name, verb}
}

// inFolder runs a command of deno, which has no flag for it, in a workspace's folder.
func inFolder(g *lockfile.Graph, root int, command string) string {
	if dir := g.Packages[root].Dir; g.Format == lockfile.Deno && dir != "." && dir != "" {
		return "(cd " + plaintext.ShellWord("./"+dir) + " && " + command + ")"
	}
	return command
}

func hasWorkspaces(g *lockfile.Graph) bool {
	return len(g.Roots) > 1 || len(g.Roots) == 1 && g.Packages[g.Roots[0]].Dir != "."
}

// commandLine quotes the words, and keeps the operand from being read as a flag.
func commandLine(words []string, operand string) string {
	if strings.HasPrefix(operand, "-") {
		words = append(words, "--")
	}
	return shellLine(append(words, operand)...)
}

func shellLine(words ...string) string {
	for i, word := range words {
		words[i] = plaintext.ShellWord(word)
	}
	return strings.Join(words, " ")
}
