package usage

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/lockfile"
)

var (
	// The words in the name of a script, a Dockerfile or its stage that tell what it is for.
	startWords       = patternsOf(`start prestart poststart serve server worker cron`)
	productionWords  = patternsOf(`prod production`)
	developmentWords = patternsOf(`dev develop development devcontainer watch debug local test tests e2e ci mock storybook docs`)
	buildWords       = patternsOf(`build prebuild postbuild compile clean lint format typecheck`)

	launchKeywords = patternsOf(`cmd entrypoint command: entrypoint: execstart`)
	// developmentServers are what "start" means in a project whose product is a bundle.
	developmentServers = patternsOf(`react-scripts craco react-app-rewired vue-cli-service ng vite webpack webpack-dev-server parcel rollup`)
)

// launchKind says how sure it is that a command starts the app in production.
type launchKind uint8

const (
	// deployed is a command that an image, a Procfile or its own words say so of.
	deployed launchKind = iota
	usualStart
	// developersStart stands beside a script for production.
	developersStart
)

func kindOfStart(script source.Command, hasProductionScript bool) launchKind {
	switch {
	case hasWord(script.Name, productionWords), slices.Contains(script.Words(), "preview"):
		return deployed
	case hasProductionScript:
		return developersStart
	}
	return usualStart
}

// runs reports whether production runs a dependency that such a launch names.
func (kind launchKind) runs(command string, dependency lockfile.Dependency) bool {
	if kind == deployed {
		return true
	}
	return !developmentServers.match(command) && (kind == usualStart || dependency.Kind != lockfile.Development)
}

func hasWord(name string, words patterns) bool {
	isBetweenWords := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(name), isBetweenWords), words.match)
}

func isStartScript(name string) bool {
	return (hasWord(name, startWords) || productionWords.match(name)) && !hasWord(name, developmentWords) && !hasWord(name, buildWords)
}

// launchLines returns those lines of one file that start the app, or set the environment that it starts in.
func launchLines(lines []source.Command) []source.Command {
	name := path.Base(lines[0].Path)
	isImage := source.IsDockerfile(name)
	if hasWord(name, developmentWords) || strings.Contains(lines[0].Path, ".devcontainer/") {
		return nil
	}
	if name == "Procfile" || (path.Ext(name) == ".sh" && (hasWord(name, startWords) || strings.Contains(name, "entrypoint"))) {
		return lines
	}
	var found, lastStage []source.Command
	isDevelopmentStage := false
	for i, c := range lines {
		keyword, _, _ := strings.Cut(strings.ToLower(strings.Join(c.Words(), " ")), " ")
		if isImage && keyword == "from" {
			_, stage, _ := strings.Cut(strings.ToLower(c.Text), " as ")
			isDevelopmentStage = hasWord(stage, developmentWords)
			lastStage = nil
		}
		switch {
		case !launchKeywords.match(keyword) && !strings.Contains(c.Text, "NODE_OPTIONS"):
		case isDevelopmentStage:
			lastStage = append(lastStage, continued(lines[i:]))
		default:
			found = append(found, continued(lines[i:]))
		}
	}
	// The last stage is the one that is built, whatever it is called.
	return append(found, lastStage...)
}

// continued returns the first of lines, together with those that a backslash or a list ties to it.
func continued(lines []source.Command) source.Command {
	const mostLines = 30
	c := lines[0]
	for _, next := range lines[1:min(len(lines), mostLines)] {
		if !strings.ContainsAny(c.Text[len(c.Text)-1:], `\[,:>|&`) && !strings.HasPrefix(next.Text, "- ") {
			break
		}
		c.Text += " " + next.Text
	}
	return c
}
