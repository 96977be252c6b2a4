package manager

import (
	"bytes"
	"cmp"
	"context"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// yarnConfig is what yarn 1 makes of its own settings files and of npm's.
type yarnConfig struct{ own, npm map[string]loose[string] }

// readYarnConfig returns nil if npm could not ask the registry as yarn does.
func readYarnConfig(ctx context.Context, t *tool) *yarnConfig {
	out, _ := t.run(ctx, queryTimeout, "config", "list", "--json")
	return decodeYarnConfig(out)
}

func decodeYarnConfig(out []byte) *yarnConfig {
	var c yarnConfig
	lists := yarnAnswers(out)
	if len(lists) != 2 || json.Unmarshal(lists[0], &c.own, lenient) != nil || json.Unmarshal(lists[1], &c.npm, lenient) != nil {
		return nil
	}
	for name := range c.own {
		if strings.HasPrefix(name, "--") && strings.HasSuffix(name, "registry") {
			return nil
		}
	}
	return &c
}

// flagsFor tells npm of the registries and proxies that yarn would use for some packages. It fails for
// an address with a password, which other users could read in a list of processes.
func (c *yarnConfig) flagsFor(questions []PackageID) (flags []string, ok bool) {
	registry := cmp.Or(c.npm["registry"].Value, c.own["registry"].Value)
	settings := map[string]string{"registry": registry}
	for _, name := range []string{"proxy", "https-proxy"} {
		settings[name] = cmp.Or(c.own[name].Value, c.npm[name].Value)
	}
	for _, q := range questions {
		if scope, _, scoped := strings.Cut(q.Name, "/"); scoped {
			name := scope + ":registry"
			settings[name] = cmp.Or(c.npm[name].Value, c.own[name].Value, registry)
		}
	}
	for name, address := range settings {
		if strings.Contains(address, "@") || !isPlainArgument(address) {
			return nil, false
		}
		if address != "" {
			flags = append(flags, "--"+name+"="+address)
		}
	}
	return flags, registry != ""
}

// ViewMany asks through npm, since yarn describes one version a run. Both take their credentials from .npmrc.
func (y yarn) ViewMany(ctx context.Context, questions []PackageID) map[PackageID][]Release {
	viewer := npmBeside(y.tool)
	if viewer == nil || y.config() == nil {
		return nil
	}
	flags, ok := y.config().flagsFor(questions)
	if !ok {
		return nil
	}
	return viewManyLikeNPM(ctx, viewer, questions, flags...)
}

// yarnAnswers returns the data among the events that yarn 1 prints with --json.
func yarnAnswers(out []byte) (answers []jsontext.Value) {
	for line := range bytes.Lines(out) {
		var event struct {
			Type string         `json:"type"`
			Data jsontext.Value `json:"data"`
		}
		if json.Unmarshal(line, &event, lenient) == nil && event.Type == "inspect" {
			answers = append(answers, event.Data)
		}
	}
	return answers
}
