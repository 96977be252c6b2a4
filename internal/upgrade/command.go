package upgrade

import (
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/lockfile"
)

// fixCommand is the advice where no single command of the manager will do.
func (p *planner) fixCommand(step *Step, major bool) []string {
	if p.graph.Format == lockfile.Deno {
		return nil
	}
	step.ByFix = true
	command := "fscan fix"
	if major {
		command += " --major"
	}
	if strings.HasPrefix(step.Name, "-") {
		return []string{command + " " + plaintext.ShellWord("--package="+step.Name)}
	}
	return []string{command + " --package " + plaintext.ShellWord(step.Name)}
}

// addCommand declares the step's target where d declares the package now.
func (p *planner) addCommand(d lockfile.Dependent, step *Step) string {
	g, request := p.graph, ParseRequest(d.Spec)
	raised := request.Raise(step.To)
	if d.Spec == "" {
		raised.Range = step.To
	}
	operand := step.Name + "@" + raised.Range
	switch {
	case d.Name != step.Name:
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
	if operator, _ := request.style(); (operator == "" || operator == "=") && g.Format != lockfile.Deno {
		words = append(words, save+"exact")
	}
	return inFolder(g, d.From, commandLine(words, operand))
}

// updateCommand moves a package within its ranges, wherever it is in the tree.
// It is empty where the manager has no such command.
func updateCommand(g *lockfile.Graph, name string) string {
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
		if g.Version != "0" && g.Version != "1" {
			return commandLine([]string{"bun", "update"}, name)
		}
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
	words = append(words, operand)
	for i, word := range words {
		words[i] = plaintext.ShellWord(word)
	}
	return strings.Join(words, " ")
}

// distinct returns the commands in order, each once.
func distinct(commands []string) (distinct []string) {
	for _, command := range commands {
		if !slices.Contains(distinct, command) {
			distinct = append(distinct, command)
		}
	}
	return distinct
}
