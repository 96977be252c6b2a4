package policy

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/fscan-dev/fscan/internal/files/discover"
	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/files/textfile"
)

const configVersion = "1"

const (
	maxConfigSize = 32 << 20
	// maxConfigValues bounds the parser's memory, which follows the values and not the bytes.
	maxConfigValues = 2_000_000
	// maxNamedSize is for all the files that one configuration names.
	maxNamedSize = 32 << 20
	// maxExpandedSize is for a configuration whose YAML aliases are written out, each value
	// counting valueSize more than its text.
	maxExpandedSize = 64 << 20
	valueSize       = 64
)

func configKeys() []string {
	return []string{
		"version", "fail-on", "omit", "ignore-unfixed", "ignore-not-in-use", "ignore-tools", "review", "min-age", "registries",
		"usage-rules", "exclude", "vex", "ignore", "grace",
	}
}

// Load reads a configuration file, and the VEX documents that it names. A name
// that ends in .toml is read as osv-scanner's. If the file itself is absent, the
// error is fs.ErrNotExist.
func Load(read ReadFile, file string) (Policy, error) {
	data, err := readText(read, file, maxConfigSize, "the file is larger than the limit of 32 MB; remove the ignores that are unused")
	if err != nil {
		return Policy{}, err
	}
	if isOSVScanners(file) {
		return parseOSVScanner(file, data)
	}
	if mostValues(data) > maxConfigValues {
		return Policy{}, fileError(file, 0, "the file has too many values; remove the ignores that are unused")
	}
	c := configReader{read: read, path: file}
	c.document(data)
	c.policy.ignores = []ignoreList{newIgnoreList(c.ignores)}
	c.policy.vex = newVEX(c.statements)
	return c.policy, c.err
}

func isOSVScanners(file string) bool { return strings.EqualFold(path.Ext(file), ".toml") }

// mostValues counts the marks in a YAML text that can start a value.
func mostValues(data []byte) int {
	count := 0
	for _, mark := range []string{"\n", "\r", ",", "[", "{", "- ", ": ", "? "} {
		count += bytes.Count(data, []byte(mark))
	}
	return count - bytes.Count(data, []byte("\r\n"))
}

func readText(read ReadFile, file string, limit int, tooLarge string) ([]byte, error) {
	data, err := read(file)
	if err != nil {
		return nil, err
	}
	if len(data) > limit {
		return nil, fileError(file, 0, tooLarge)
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
	// namedSize and expandedSize count towards the limits.
	namedSize, expandedSize int
	err                     error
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
	s.IgnoreUnfixed = c.boolean(fields["ignore-unfixed"], "ignore-unfixed")
	s.IgnoreNotInUse = c.boolean(fields["ignore-not-in-use"], "ignore-not-in-use")
	s.IgnoreTools = c.boolean(fields["ignore-tools"], "ignore-tools")
	s.Review = c.choice(fields["review"], "review", []string{ReviewWarn, ReviewBlock})
	c.minAge(fields["min-age"])
	c.grace(fields["grace"])
	for _, item := range items(fields["registries"]) {
		c.registry(item)
	}
	for _, item := range items(fields["usage-rules"]) {
		c.usageRules(item)
	}
	for _, item := range items(fields["exclude"]) {
		glob := c.text(item, "exclude")
		if err := discover.CheckGlob(glob); err != nil {
			c.fail(item, err.Error())
		}
		s.Exclude = append(s.Exclude, glob)
	}
	for _, item := range items(fields["ignore"]) {
		if c.err == nil {
			c.ignore(item)
		}
	}
	for _, item := range items(fields["vex"]) {
		c.vex(item)
	}
}

func (c *configReader) minAge(node *yaml.Node) {
	text := c.text(node, "min-age")
	length, ok := ParseAge(text)
	if node != nil && !ok {
		c.fail(node, fmt.Sprintf("min-age cannot be %q; write a length of time such as 3d or 12h, or 0 for none", text))
	}
	c.policy.minAge = minAge{text, length}
}

func (c *configReader) registry(node *yaml.Node) {
	text := c.text(node, "registries")
	address := text
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	if u, err := url.Parse(address); err != nil || u.Hostname() == "" || strings.Contains(u.Host, "*") {
		c.fail(node, "this registry is not a host; write it as npm.example.com, or as its address")
	}
	c.policy.registries = append(c.policy.registries, text)
}

// file reads one that the configuration names.
func (c *configReader) file(node *yaml.Node, key, what string) namedFile {
	name := c.text(node, key)
	if c.err != nil {
		return namedFile{}
	}
	if !filepath.IsAbs(name) {
		name = path.Join(path.Dir(c.path), name)
	}
	data, err := readText(c.read, name, maxNamedSize-c.namedSize,
		"it takes the files that the policy names past the limit of 32 MB; keep only what is about this project")
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%w; the path is relative to this file", err)
	}
	if err != nil {
		c.fail(node, fmt.Sprintf("cannot read %s: %v", what, err))
	}
	c.namedSize += len(data)
	return namedFile{name, data}
}

func (c *configReader) usageRules(node *yaml.Node) {
	if file := c.file(node, "usage-rules", "the usage rules"); c.err == nil {
		c.policy.usageFiles = append(c.policy.usageFiles, file)
		c.policy.usageRules, c.err = c.policy.UsageRules().With(file.Path, file.Text)
	}
}

func (c *configReader) vex(node *yaml.Node) {
	if file := c.file(node, "vex", "the VEX document"); c.err == nil {
		var statements []statement
		statements, c.err = parseVEX(file.Path, file.Text)
		c.statements = append(c.statements, statements...)
	}
}

// mapping returns the values of node by key. A key with no value maps to nil.
func (c *configReader) mapping(node *yaml.Node, what string, keys []string) map[string]*yaml.Node {
	if node.Kind != yaml.MappingNode {
		c.fail(node, fmt.Sprintf("%s must be a mapping, with the keys %s", what, strings.Join(keys, ", ")))
		return nil
	}
	fields := map[string]*yaml.Node{}
	for i := 0; i < len(node.Content) && c.err == nil; i += 2 {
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
	if c.expandedSize += valueSize + len(node.Value); c.expandedSize > maxExpandedSize {
		c.fail(node, "the file holds too many values, counting those that its aliases repeat; shorten its lists")
		return ""
	}
	return strings.TrimSpace(node.Value)
}

func (c *configReader) boolean(node *yaml.Node, key string) *bool {
	if node == nil {
		return nil
	}
	value := new(bool)
	if node.Kind != yaml.ScalarNode || node.Decode(value) != nil {
		c.fail(node, key+" must be true or false")
	}
	return value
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
