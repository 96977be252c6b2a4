// Package lockshape knows what each package manager writes in its lockfile: the fields,
// their types and their plain values. A manager may obey anything else in a way that fscan
// does not know, or throw the whole file away for it and resolve every request anew.
package lockshape

import (
	"crypto/sha256"
	"fmt"
	"io"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// Stray is a part of a lockfile that is not as its manager writes it.
type Stray struct {
	Line int
	// Fault names the part, and says what is wrong with it.
	Fault string
	// Digest is that of the part's content, wherever it stands in the file.
	Digest string
}

// Check returns the strays in one document of a lockfile. The format is a lockfile.Format.
func Check(format string, document doctree.Node) []Stray {
	var c checker
	formats[format](&c, document)
	return c.strays
}

type checker struct {
	// above holds the maps and lists that lead to the node being checked.
	above  []doctree.Node
	strays []Stray
}

// rule checks a node and all that is below it.
type rule func(*checker, doctree.Node)

const (
	unknownField = "is not a field that fscan knows"
	oddValue     = "does not have the type or form that the package manager writes"
	oddKey       = "is not a key that the package manager writes"
)

func (c *checker) stray(n doctree.Node, fault string) {
	var keys []string
	for _, step := range append(c.above, n) {
		if key := step.Key(); key != "" {
			keys = append(keys, fmt.Sprintf("%.100q", plaintext.WithoutSecrets(key[:min(len(key), 1024)])))
		}
	}
	const mostKeys = 4
	keys = keys[max(len(keys)-mostKeys, 0):]
	digest := sha256.New()
	writeContent(digest, n)
	c.strays = append(c.strays, Stray{n.Line(), strings.Join(keys, " > ") + " " + fault, string(digest.Sum(nil))})
}

func writeContent(w io.Writer, n doctree.Node) {
	fmt.Fprintf(w, "%q %d %t %q %d;", n.Key(), n.Kind(), n.IsJSONLiteral(), n.Text(), n.Len())
	for child := range n.All() {
		writeContent(w, child)
	}
}

// anything is for a field that has no say in what is installed, whatever it holds.
func anything(*checker, doctree.Node) {}

// textThat takes a string that passes the test.
func textThat(isPlain func(string) bool) rule {
	return func(c *checker, n doctree.Node) {
		if n.Kind() != doctree.Scalar || n.IsJSONLiteral() || !isPlain(n.Text()) {
			c.stray(n, oddValue)
		}
	}
}

// literalThat takes a number or boolean that passes the test. In quotes, "false" is true to JavaScript.
func literalThat(isPlain func(string) bool) rule {
	return func(c *checker, n doctree.Node) {
		if n.Kind() != doctree.Scalar || n.IsQuoted() || !isPlain(n.Text()) {
			c.stray(n, oddValue)
		}
	}
}

// each takes a map or list, and calls visit for its children.
func (c *checker) each(n doctree.Node, kind doctree.Kind, visit func(doctree.Node)) {
	if n.Kind() != kind {
		c.stray(n, oddValue)
		return
	}
	c.above = append(c.above, n)
	for child := range n.All() {
		visit(child)
	}
	c.above = c.above[:len(c.above)-1]
}

func listOf(item rule) rule {
	return func(c *checker, n doctree.Node) {
		c.each(n, doctree.List, func(child doctree.Node) { item(c, child) })
	}
}

// tuple takes a list with one item for each rule, of which the first few must be there.
func tuple(required int, items ...rule) rule {
	return func(c *checker, n doctree.Node) {
		if n.Len() < required || n.Len() > len(items) {
			c.stray(n, oddValue)
			return
		}
		rest := items
		c.each(n, doctree.List, func(child doctree.Node) {
			rest[0](c, child)
			rest = rest[1:]
		})
	}
}

func mapOf(isKey func(string) bool, value rule) rule {
	return func(c *checker, n doctree.Node) {
		c.each(n, doctree.Map, func(child doctree.Node) {
			if isKey(child.Key()) {
				value(c, child)
			} else {
				c.stray(child, oddKey)
			}
		})
	}
}

// fields has the rule of each field that a map may have.
type fields map[string]rule

// object takes a map that has no fields but those of the sets.
func object(sets ...fields) rule {
	return func(c *checker, n doctree.Node) {
		c.each(n, doctree.Map, func(child doctree.Node) {
			for _, set := range sets {
				if check, isKnown := set[child.Key()]; isKnown {
					check(c, child)
					return
				}
			}
			c.stray(child, unknownField)
		})
	}
}

// with also demands some fields.
func (check rule) with(required ...string) rule {
	return func(c *checker, n doctree.Node) {
		for _, key := range required {
			if n.Kind() == doctree.Map && !n.Get(key).Exists() {
				c.stray(n, fmt.Sprintf("has no %q", key))
			}
		}
		check(c, n)
	}
}

// or applies other to a node of the given kind.
func (check rule) or(kind doctree.Kind, other rule) rule {
	return func(c *checker, n doctree.Node) {
		if n.Kind() == kind {
			other(c, n)
		} else {
			check(c, n)
		}
	}
}
