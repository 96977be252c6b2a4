package policy

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/fscan-dev/fscan/internal/files/discover"
	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/js/semver"
)

const configVersion = "1"

func configKeys() []string {
	return []string{"version", "fail-on", "omit", "ignore-unfixed", "exclude", "vex", "ignore"}
}

func ignoreKeys() []string {
	return []string{"id", "reason", "until", "package", "workspace", "scope"}
}

// Load reads a configuration file, and the VEX documents that it names. A name
// that ends in .toml is read as osv-scanner's. If the file itself is absent, the
// error is fs.ErrNotExist.
func Load(read ReadFile, file string) (Policy, error) {
	data, err := readText(read, file)
	if err != nil {
		return Policy{}, err
	}
	if strings.EqualFold(path.Ext(file), ".toml") {
		return parseOSVScanner(file, data)
	}
	c := configReader{read: read, path: file}
	c.document(data)
	c.policy.ignores, c.policy.vex = []ignoreList{newIgnoreList(c.ignores)}, newVEX(c.statements)
	return c.policy, c.err
}

func readText(read ReadFile, file string) ([]byte, error) {
	data, err := read(file)
	if err != nil {
		return nil, err
	}
	if data, err = textfile.Decode(data); err != nil {
		return nil, fileError(file, 0, err.Error())
	}
	return data, nil
}

// configReader keeps the first error, so that reading goes on in a straight line.
type configReader struct {
	read       ReadFile
	path       string
	policy     Policy
	ignores    []*Ignore
	statements []statement
	err        error
}

func (c *configReader) fail(at *yaml.Node, message string) {
	if c.err == nil {
		c.err = fileError(c.path, at.Line, message)
	}
}

func (c *configReader) document(data []byte) {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	var documents []*yaml.Node
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			c.err = syntaxError(c.path, err)
			return
		}
		if !isNull(document.Content[0]) {
			documents = append(documents, document.Content[0])
		}
	}
	if len(documents) > 1 {
		c.fail(documents[1], "a second YAML document starts here; join the two")
	} else if len(documents) == 1 {
		c.settings(documents[0])
	}
}

func syntaxError(file string, err error) error {
	line, message := doctree.SplitYAMLError(err)
	return fileError(file, line, "not valid YAML: "+message+"; check the indentation, and quote values that start with @ or *")
}

func (c *configReader) settings(node *yaml.Node) {
	// The version comes first: a newer file's keys are not mistakes.
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if value := node.Content[i+1]; node.Content[i].Value == "version" && value.Value != configVersion {
			c.fail(value, fmt.Sprintf("configuration version %q is not supported; this fscan reads version %s, "+
				"so upgrade fscan or correct the file", value.Value, configVersion))
		}
	}
	fields := c.mapping(node, "the file", configKeys())
	s := &c.policy.settings
	s.FailOn = c.choice(fields["fail-on"], "fail-on", Levels())
	for _, item := range items(fields["omit"]) {
		s.OmitDev = new(c.choice(item, "omit", []string{"dev"}) == "dev")
	}
	if value := fields["ignore-unfixed"]; value != nil {
		s.IgnoreUnfixed = new(bool)
		if value.Kind != yaml.ScalarNode || value.Decode(s.IgnoreUnfixed) != nil {
			c.fail(value, "ignore-unfixed must be true or false")
		}
	}
	for _, item := range items(fields["exclude"]) {
		glob := c.text(item, "exclude")
		if err := discover.CheckGlob(glob); err != nil {
			c.fail(item, err.Error())
		}
		s.Exclude = append(s.Exclude, glob)
	}
	for _, item := range items(fields["ignore"]) {
		c.ignore(item)
	}
	for _, item := range items(fields["vex"]) {
		c.vex(item)
	}
}

func (c *configReader) ignore(node *yaml.Node) {
	fields := c.mapping(node, "an ignore", ignoreKeys())
	i := &Ignore{
		path: c.path, line: node.Line,
		id:        c.text(fields["id"], "id"),
		reason:    c.text(fields["reason"], "reason"),
		until:     c.text(fields["until"], "until"),
		name:      c.text(fields["package"], "package"),
		workspace: c.text(fields["workspace"], "workspace"),
		scope:     c.choice(fields["scope"], "scope", []string{"dev", "prod"}),
	}
	// An empty condition would widen the ignore without its author's knowing.
	for _, key := range ignoreKeys()[2:] {
		if value, given := fields[key]; given && c.text(value, key) == "" {
			c.fail(node, fmt.Sprintf("this ignore's %s is empty; give it a value or remove it", key))
		}
	}
	if i.id == "" {
		c.fail(node, "this ignore has no id; add the advisory's GHSA, CVE or EUVD id")
	}
	if i.reason == "" {
		c.fail(node, fmt.Sprintf("the ignore of %s has no reason; add one that says why it does not matter here", i.id))
	}
	if i.until != "" {
		day, err := time.Parse(time.DateOnly, i.until)
		if err != nil {
			c.fail(fields["until"], fmt.Sprintf("until is %q; write a date such as 2027-03-31", i.until))
		}
		i.end = day.AddDate(0, 0, 1)
	}
	if at := strings.LastIndexByte(i.name, '@'); at > 0 {
		i.name, i.versions = i.name[:at], i.name[at+1:]
		allowed, ok := semver.ParseRange(i.versions)
		if i.allowed = &allowed; !ok {
			c.fail(fields["package"], fmt.Sprintf("%q is not a version or range; write the package as NAME or NAME@1.2.3", i.versions))
		}
	}
	c.ignores = append(c.ignores, i)
}

func (c *configReader) vex(node *yaml.Node) {
	file := c.text(node, "vex")
	if c.err != nil {
		return
	}
	if !filepath.IsAbs(file) {
		file = path.Join(path.Dir(c.path), file)
	}
	data, err := readText(c.read, file)
	if err != nil {
		c.fail(node, fmt.Sprintf("cannot read the VEX document: %v; its path is relative to this file", err))
		return
	}
	var statements []statement
	statements, c.err = parseVEX(file, data)
	c.statements = append(c.statements, statements...)
}

// mapping returns the values of node by key. A key with no value maps to nil.
func (c *configReader) mapping(node *yaml.Node, what string, keys []string) map[string]*yaml.Node {
	if node.Kind != yaml.MappingNode {
		c.fail(node, fmt.Sprintf("%s must be a mapping, with the keys %s", what, strings.Join(keys, ", ")))
		return nil
	}
	fields := map[string]*yaml.Node{}
	for i := 0; i < len(node.Content); i += 2 {
		key, value := node.Content[i], resolve(node.Content[i+1])
		if _, repeated := fields[key.Value]; repeated {
			c.fail(key, fmt.Sprintf("duplicate key %q; keep one of the two", key.Value))
		} else if !slices.Contains(keys, key.Value) {
			c.fail(key, fmt.Sprintf("unknown key %q; %s", key.Value, suggest(key.Value, keys)))
		}
		if fields[key.Value] = value; isNull(value) {
			fields[key.Value] = nil
		}
	}
	return fields
}

func (c *configReader) text(node *yaml.Node, key string) string {
	if node == nil {
		return ""
	}
	if node.Kind != yaml.ScalarNode {
		c.fail(node, key+" must be a single value; quote it if it holds brackets or a colon")
	}
	return strings.TrimSpace(node.Value)
}

func (c *configReader) choice(node *yaml.Node, key string, choices []string) string {
	value := strings.ToLower(c.text(node, key))
	if node != nil && !slices.Contains(choices, value) {
		c.fail(node, fmt.Sprintf("%s cannot be %q; %s", key, node.Value, suggest(value, choices)))
	}
	return value
}

// items returns the elements of a list. A single value is a list of one.
func items(node *yaml.Node) []*yaml.Node {
	if node == nil {
		return nil
	}
	if node.Kind != yaml.SequenceNode {
		return []*yaml.Node{node}
	}
	var list []*yaml.Node
	for _, item := range node.Content {
		if item = resolve(item); !isNull(item) {
			list = append(list, item)
		}
	}
	return list
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.Tag == "!!null" }
