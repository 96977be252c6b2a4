package policy

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/js/semver"
)

func ignoreKeys() []string {
	return []string{"id", "ids", "via", "reason", "until", "package", "project", "workspace", "scope", "owner", "justification"}
}

// ignore reads one entry, which makes an Ignore for each of its ids.
func (c *configReader) ignore(node *yaml.Node) {
	fields := c.mapping(node, "an ignore", ignoreKeys())
	i := Ignore{
		path: c.path, line: node.Line, column: node.Column,
		reason:    c.text(fields["reason"], "reason"),
		until:     c.text(fields["until"], "until"),
		name:      c.text(fields["package"], "package"),
		project:   c.text(fields["project"], "project"),
		workspace: c.text(fields["workspace"], "workspace"),
		scope:     c.choice(fields["scope"], "scope", []string{"dev", "prod"}),
		via:       c.texts(fields["via"], "via"),
		owner:     c.text(fields["owner"], "owner"),
	}
	i.justification = c.choice(fields["justification"], "justification", facts.Justifications())
	ids := slices.Concat(c.texts(fields["id"], "id"), c.texts(fields["ids"], "ids"))
	if len(ids)+len(i.via) == 0 {
		c.fail(node, "this ignore has no id; add the advisory's GHSA, CVE or EUVD id")
	}
	// An empty condition would widen the ignore without its author's knowing.
	for _, key := range ignoreKeys() {
		if value, given := fields[key]; given && key != "reason" && len(c.texts(value, key)) == 0 {
			c.fail(node, fmt.Sprintf("this ignore's %s is empty; give it a value or remove it", key))
		}
	}
	if i.reason == "" {
		subject := strings.Join(ids, ", ")
		if subject == "" {
			subject = i.String()
		}
		c.fail(node, fmt.Sprintf("the ignore of %s has no reason; add one that says why it does not matter here", subject))
	}
	if len(ids) == 0 {
		if i.until == "" {
			c.fail(node, "an ignore by via alone covers future advisories too, so it needs an end; add a date such as until: 2027-03-31")
		}
		ids = []string{""}
	}
	c.ignoreEnd(&i, fields["until"])
	c.ignoreVersions(&i, fields["package"])
	for _, i.id = range ids {
		c.ignores = append(c.ignores, new(i))
	}
}

func (c *configReader) ignoreEnd(i *Ignore, node *yaml.Node) {
	if i.until == "" {
		return
	}
	day, err := time.Parse(time.DateOnly, i.until)
	if err != nil {
		c.fail(node, fmt.Sprintf("until is %q; write a date such as 2027-03-31", i.until))
	}
	i.end = day.AddDate(0, 0, 1)
}

func (c *configReader) ignoreVersions(i *Ignore, node *yaml.Node) {
	at := strings.LastIndexByte(i.name, '@')
	if at <= 0 {
		return
	}
	i.name, i.versions = i.name[:at], i.name[at+1:]
	allowed, ok := semver.ParseRange(i.versions)
	if i.allowed = &allowed; !ok {
		c.fail(node, fmt.Sprintf("%q is not a version or range; write the package as NAME or NAME@1.2.3", i.versions))
	}
}

// texts returns the values of a list, or of a single value, apart from empty ones.
func (c *configReader) texts(node *yaml.Node, key string) []string {
	var texts []string
	for _, item := range items(node) {
		if text := c.text(item, key); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}
