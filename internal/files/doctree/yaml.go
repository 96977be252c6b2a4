package doctree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// maxAliasExpansion is how many nodes, plus bytes of their text, YAML aliases
// may add to a file.
const maxAliasExpansion = 4_000_000

// maxIndicators bounds what the library is given, since it builds a whole document, at several hundred
// bytes a value, before any can be counted. No value comes without one of the characters in indicators.
const (
	maxIndicators = 1_000_000
	indicators    = ",:-?[{"
)

// ParseYAML parses every document of a YAML file.
// Repeated keys are left to Node.CheckKeys.
func ParseYAML(data []byte) ([]Node, error) {
	if documents, ok := parseYAMLSubset(data); ok {
		return documents, nil
	}
	count := 0
	for _, indicator := range []byte(indicators) {
		count += bytes.Count(data, []byte{indicator})
	}
	if count > maxIndicators {
		return nil, &Error{Line: 1, TooLarge: true, Message: fmt.Sprintf(
			"the file is past the limit of %d values, or of %d punctuation marks for YAML that is not as package managers write it",
			MaxValues, maxIndicators)}
	}
	if !utf8.Valid(data) {
		return ParseYAML(bytes.ToValidUTF8(data, []byte("\uFFFD")))
	}
	return parseAnyYAML(data)
}

// parseAnyYAML reads all of YAML, through the library.
func parseAnyYAML(data []byte) ([]Node, error) {
	// The library reads YAML 1.2, but refuses a file that says so.
	if label := []byte("%YAML 1.2"); bytes.Contains(data, label) {
		data = bytes.ReplaceAll(append([]byte{'\n'}, data...), append([]byte{'\n'}, label...), []byte("\n%YAML 1.1"))[1:]
	}
	c := yamlConverter{tree: newTree(data, 0)}
	var documents []Node
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, c.syntaxError(err)
		}
		for _, root := range document.Content {
			if root.Kind == yaml.ScalarNode && root.Value == "" {
				continue
			}
			documents = append(documents, Node{c.tree, uint32(len(c.records))})
			if err := c.convert(root, "", root.Line, 0, false); err != nil {
				return nil, err
			}
		}
	}
}

type yamlConverter struct {
	*tree
	expanded int
}

// SplitYAMLError takes apart a syntax error of the YAML library, which omits "line 1".
func SplitYAMLError(err error) (line int, message string) {
	line, message = 1, strings.TrimPrefix(err.Error(), "yaml: ")
	if rest, ok := strings.CutPrefix(message, "line "); ok {
		number, text, _ := strings.Cut(rest, ": ")
		line, _ = strconv.Atoi(number)
		message = text
	}
	return line, message
}

func (c *yamlConverter) syntaxError(err error) error {
	line, message := SplitYAMLError(err)
	last := c.lastLine()
	switch {
	case strings.Contains(message, "exceeded max depth"):
		return errTooDeep(line)
	case strings.Contains(message, "end of stream"), line >= last-1 && !strings.HasSuffix(c.source, "\n"):
		return errTruncated(last)
	}
	return &Error{Line: min(line, last), Message: "invalid YAML: " + message}
}

// follow returns the node that an alias stands for.
func follow(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func (c *yamlConverter) charge(cost, line int) error {
	if c.expanded += 1 + cost; c.expanded > maxAliasExpansion {
		return &Error{Line: line, Message: fmt.Sprintf("YAML aliases expand past the limit of %d values and characters", maxAliasExpansion)}
	}
	return nil
}

func (c *yamlConverter) convert(node *yaml.Node, key string, line, depth int, aliased bool) error {
	aliased = aliased || node.Kind == yaml.AliasNode
	node = follow(node)
	if aliased {
		if err := c.charge(len(key)+len(node.Value), line); err != nil {
			return err
		}
	}
	if node.Kind == yaml.ScalarNode {
		index := c.add(Scalar, key, node.Value, line)
		c.records[index].quoted = node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0
		return nil
	}
	if depth >= MaxDepth {
		return errTooDeep(line)
	}
	if node.Kind == yaml.MappingNode {
		defer c.close(c.add(Map, key, "", line))
		return c.convertPairs(node, depth+1, aliased, nil)
	}
	defer c.close(c.add(List, key, "", line))
	for _, item := range node.Content {
		if err := c.convert(item, "", item.Line, depth+1, aliased); err != nil {
			return err
		}
	}
	return nil
}

// convertPairs adds a mapping's own pairs, then those that "<<" merges in. When
// the mapping is itself being merged, taken holds the keys that win over it.
func (c *yamlConverter) convertPairs(node *yaml.Node, depth int, aliased bool, taken map[string]bool) error {
	if depth > MaxDepth {
		return errTooDeep(node.Line)
	}
	var merged []*yaml.Node
	for i := 0; i+1 < len(node.Content); i += 2 {
		key, value := node.Content[i], node.Content[i+1]
		name := follow(key).Value
		if taken != nil || key.Kind == yaml.AliasNode {
			if err := c.charge(len(name), key.Line); err != nil {
				return err
			}
		}
		switch {
		case key.Tag == "!!merge" && follow(value).Kind == yaml.SequenceNode:
			merged = append(merged, follow(value).Content...)
		case key.Tag == "!!merge":
			merged = append(merged, value)
		case !taken[name]:
			if err := c.convert(value, name, key.Line, depth, aliased); err != nil {
				return err
			}
		}
	}
	if taken == nil && len(merged) == 0 {
		return nil
	}
	if taken == nil {
		taken = map[string]bool{}
	}
	for i := 0; i < len(node.Content); i += 2 {
		taken[follow(node.Content[i]).Value] = true
	}
	for _, other := range merged {
		if err := c.charge(0, other.Line); err != nil {
			return err
		}
		if err := c.convertPairs(follow(other), depth+1, true, taken); err != nil {
			return err
		}
	}
	return nil
}
