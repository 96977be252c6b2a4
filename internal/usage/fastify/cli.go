package fastify

import (
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/resolve"
	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/code/syntax"
	"github.com/fscan-dev/fscan/internal/code/values"
)

// CLI is the package of Fastify's own command.
const CLI = "fastify-cli"

// MayConfigureCLI reports whether a file, such as a Kubernetes manifest, may set the variables that fastify-cli reads.
func MayConfigureCLI(files *resolve.Resolver, name string, aWorkspaceUsesCLI bool) bool {
	if !slices.Contains([]string{".yaml", ".yml", ".tf", ".toml"}, path.Ext(name)) || strings.Contains(name, "lock") {
		return false
	}
	usesCLI := aWorkspaceUsesCLI || files.Owner(path.Dir(name)).Sees(CLI)
	return usesCLI && strings.Contains(files.SmallText(name), "FASTIFY_")
}

// startedByCLI returns the files that a command gives to fastify-cli, or else its usual one.
func startedByCLI(p *values.Program) []*source.File {
	var files []*source.File
	named := map[*resolve.Package]bool{}
	for _, command := range p.Tree.Commands {
		words := command.Words()
		for i, word := range words[:max(len(words)-1, 0)] {
			if (path.Base(word) == "fastify" || word == CLI) && words[i+1] == "start" {
				for _, file := range p.Tree.FilesNamed(command) {
					named[command.Owner] = true
					files = append(files, file)
				}
			}
		}
	}
	for _, file := range p.Tree.Files {
		_, hasCLI := file.Owner.Dependencies[CLI]
		if hasCLI && !named[file.Owner] && !file.Test && strings.HasPrefix(path.Base(file.Path), "app.") && len(file.Importers()) == 0 {
			files = append(files, file)
		}
	}
	return slices.DeleteFunc(files, (*source.File).IsJSON)
}

// linkCLI stands for Fastify(options).register(plugin, options), with the exports of file.
func linkCLI(p *values.Program, file *source.File) {
	b := syntax.At(syntax.Placeholder(file).Top)
	module := p.ImplyFile(b, file)
	fastify := p.ImplyPackage(b, "fastify")
	options := b.Node(syntax.Object, "", b.Node(syntax.Spread, "", b.Node(syntax.Member, "options", module)))
	server := b.Node(syntax.Call, "", fastify, options)
	// What follows "--" on the command line goes to the plugin.
	passesOptions := func(c source.Command) bool {
		return strings.Contains(c.Text, "fastify start") && strings.Contains(c.Text, " -- ")
	}
	if slices.ContainsFunc(p.Tree.Commands, passesOptions) {
		options = b.Node(syntax.Join, "", options, b.Opaque(syntax.Any, "the command line"))
	}
	b.Node(syntax.Register, name, b.Node(syntax.Member, "default", module), options, server)
}
