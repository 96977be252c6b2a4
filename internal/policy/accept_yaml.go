package policy

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/lists"
)

const plainListRemedy = `write ignore as a plain list, with "- " before each entry`

var (
	// yamlBreak is what the parser counts lines by.
	yamlBreak      = regexp.MustCompile(`\r\n|[\n\r\x{85}\x{2028}\x{2029}]`)
	documentMarker = regexp.MustCompile(`^(---|\.\.\.)(\s|$)`)
	plainScalar    = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9 ._/@-]*$`)
)

// ignoreEditor changes the list of ignores in the text of a valid policy, and nothing around it.
type ignoreEditor struct {
	text, newline string
	// lineStarts has the offset of each line, from the first.
	lineStarts []int
	root       *yaml.Node
	// entries holds those of the list by their line and column.
	entries map[[2]int]*yaml.Node
	splices []splice
}

// splice replaces a part of the original text.
type splice struct {
	start, end int
	with       string
}

func newIgnoreEditor(text string) (*ignoreEditor, error) {
	e := &ignoreEditor{
		text: text, newline: textfile.LineEnding([]byte(text)), lineStarts: []int{0},
		root: &yaml.Node{Column: 1}, entries: map[[2]int]*yaml.Node{},
	}
	for _, found := range yamlBreak.FindAllStringIndex(text, -1) {
		e.lineStarts = append(e.lineStarts, found[1])
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return nil, err
	}
	if len(document.Content) > 0 && document.Content[0].Kind == yaml.MappingNode {
		e.root = document.Content[0]
	}
	_, list := member(e.root, "ignore")
	for _, entry := range items(list) {
		e.entries[[2]int{entry.Line, entry.Column}] = entry
	}
	return e, nil
}

func (e *ignoreEditor) result() []byte {
	slices.SortStableFunc(e.splices, func(a, b splice) int { return cmp.Compare(a.start, b.start) })
	var text []byte
	done := 0
	for _, s := range e.splices {
		text = append(append(text, e.text[done:max(s.start, done)]...), s.with...)
		done = max(s.end, done)
	}
	return append(text, e.text[done:]...)
}

// renew gives the entry of old the terms of next, unless it has other ids too, or values that cannot be replaced alone.
func (e *ignoreEditor) renew(old, next *Ignore) bool {
	entry := e.entries[[2]int{old.line, old.column}]
	_, id := member(entry, "id")
	if _, ids := member(entry, "ids"); ids != nil || id == nil || id.Kind != yaml.ScalarNode {
		return false
	}
	var splices []splice
	for _, change := range [][4]string{
		{"until", old.until, next.until, next.until},
		{"reason", old.reason, next.reason, quoteYAML(next.reason)},
		{"owner", old.owner, next.owner, quoteYAML(next.owner)},
	} {
		key, was, wanted, written := change[0], change[1], change[2], change[3]
		switch _, value := member(entry, key); {
		case was == wanted:
		case value == nil:
			splices = append(splices, e.beforeReason(entry, key+": "+written))
		default:
			start, end, ok := e.spanOf(value)
			if !ok {
				return false
			}
			splices = append(splices, splice{start, end, written})
		}
	}
	e.splices = append(e.splices, splices...)
	return true
}

// beforeReason adds a field to an entry, at the one key that every entry has.
func (e *ignoreEditor) beforeReason(entry *yaml.Node, field string) splice {
	key, _ := member(entry, "reason")
	at := e.offsetOf(key)
	if isFlow(entry) {
		return splice{at, at, field + ", "}
	}
	return splice{at, at, field + e.newline + strings.Repeat(" ", key.Column-1)}
}

// spanOf finds a scalar that is on one line, with no anchor or tag.
func (e *ignoreEditor) spanOf(scalar *yaml.Node) (start, end int, ok bool) {
	written, known := map[yaml.Style]string{
		0:                      scalar.Value,
		yaml.SingleQuotedStyle: "'" + strings.ReplaceAll(scalar.Value, "'", "''") + "'",
		yaml.DoubleQuotedStyle: strconv.Quote(scalar.Value),
	}[scalar.Style]
	start = e.offsetOf(scalar)
	return start, start + len(written), known && scalar.Kind == yaml.ScalarNode && strings.HasPrefix(e.text[start:], written)
}

// add writes new entries in the style of the list, which it makes if there is none.
func (e *ignoreEditor) add(ignores []*Ignore) error {
	if len(ignores) == 0 {
		return nil
	}
	margin := strings.Repeat(" ", e.root.Column-1)
	indent := margin + "  "
	key, list := member(e.root, "ignore")
	switch {
	case list == nil && isFlow(e.root):
		e.insertInFlow(e.root, "{", slices.Concat([]string{indent + "ignore: ["}, flowLines(ignores, indent+"  "), []string{indent + "],"}))
	case list == nil:
		e.insertLines(e.endOfBlock(nil, 0), append([]string{margin + "ignore:"}, blockLines(ignores, indent+"- ")...))
	case list.Kind == yaml.SequenceNode && isFlow(list):
		e.insertInFlow(list, "[", flowLines(ignores, indent))
	case list.Kind == yaml.SequenceNode:
		dash := e.dashOf(list)
		e.insertLines(e.endOfBlock(key, strings.Index(dash, "-")), blockLines(ignores, dash))
	case isNull(list) && !isFlow(e.root):
		if start, end, ok := e.spanOf(list); ok && list.Value != "" {
			e.splices = append(e.splices, splice{len(strings.TrimRight(e.text[:start], " ")), end, ""})
		}
		e.insertLines(e.endOfBlock(key, len(margin)), blockLines(ignores, indent+"- "))
	default:
		return errors.New(plainListRemedy)
	}
	return nil
}

// dashOf returns what stands before the first key of an entry, such as "  - ".
func (e *ignoreEditor) dashOf(list *yaml.Node) string {
	for number := list.Line; number <= len(e.lineStarts); number++ {
		line := e.line(number)
		if rest, ok := strings.CutPrefix(strings.TrimLeft(line, " "), "-"); ok {
			before := line[:len(line)-len(strings.TrimLeft(rest, " "))]
			return strings.TrimSuffix(before, " ") + " "
		}
	}
	return "- "
}

// endOfBlock returns the last line of a key's value, or of the document if key is nil.
// Blank lines after a value, and comments no deeper than depth, belong to what follows.
func (e *ignoreEditor) endOfBlock(key *yaml.Node, depth int) int {
	last := len(e.lineStarts)
	if next := slices.Index(e.root.Content, key) + 2; key != nil && next < len(e.root.Content) {
		last = e.root.Content[next].Line - 1
	}
	for number := e.root.Line + 1; number <= last && e.root.Line > 0; number++ {
		if documentMarker.MatchString(e.line(number)) && number > e.root.Content[0].Line {
			last = number - 1
		}
	}
	for ; key != nil && last > key.Line; last-- {
		line := e.line(last)
		if content := strings.TrimSpace(line); content != "" && (content[0] != '#' || strings.Index(line, "#") > depth) {
			break
		}
	}
	return last
}

// insertLines puts lines after the one with this number. A text without a final line break stays so.
func (e *ignoreEditor) insertLines(after int, lines []string) {
	at, block := len(e.text), strings.Join(lines, e.newline)
	switch {
	case after < len(e.lineStarts):
		at, block = e.lineStarts[after], block+e.newline
	case e.line(after) == "":
		block += e.newline
	default:
		block = e.newline + block
	}
	e.splices = append(e.splices, splice{at, at, block})
}

// insertInFlow puts lines first between the brackets of a list or mapping.
func (e *ignoreEditor) insertInFlow(node *yaml.Node, bracket string, lines []string) {
	at := e.offsetOf(node)
	at += strings.Index(e.text[at:], bracket) + 1
	rest, _, _ := strings.Cut(e.text[at:], "\n")
	block := e.newline + strings.Join(lines, e.newline)
	if content := strings.TrimSpace(rest); content == "" || content[0] == '#' {
		at += len(strings.TrimSuffix(rest, "\r"))
	} else {
		block += e.newline + strings.Repeat(" ", e.root.Column+1)
	}
	e.splices = append(e.splices, splice{at, at, block})
}

// line returns one, counted from 1, without its line break.
func (e *ignoreEditor) line(number int) string {
	if number < len(e.lineStarts) {
		return strings.TrimRight(e.text[e.lineStarts[number-1]:e.lineStarts[number]], "\r\n")
	}
	return e.text[e.lineStarts[number-1]:]
}

// offsetOf converts a node's column, which counts characters, to bytes.
func (e *ignoreEditor) offsetOf(node *yaml.Node) int {
	number := min(node.Line, len(e.lineStarts))
	characters := []rune(e.line(number))
	return e.lineStarts[number-1] + len(string(characters[:min(node.Column-1, len(characters))]))
}

// member returns a key of a mapping and its value, or nil twice. mapping may be nil.
func member(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	for i := 0; mapping != nil && i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == name {
			return mapping.Content[i], mapping.Content[i+1]
		}
	}
	return nil, nil
}

func isFlow(node *yaml.Node) bool { return node.Style&yaml.FlowStyle != 0 }

func blockLines(ignores []*Ignore, dash string) []string {
	var lines []string
	for _, i := range ignores {
		before := dash
		for _, field := range i.fields() {
			lines = append(lines, before+field)
			before = strings.Repeat(" ", len(dash))
		}
	}
	return lines
}

func flowLines(ignores []*Ignore, indent string) []string {
	return lists.Map(ignores, func(i *Ignore) string { return indent + "{" + strings.Join(i.fields(), ", ") + "}," })
}

// fields returns the keys and values that --accept writes, as YAML.
func (i *Ignore) fields() []string {
	var fields []string
	for _, field := range [][2]string{
		{"id", i.id}, {"package", strings.TrimSuffix(i.name+"@"+i.versions, "@")}, {"project", i.project},
		{"workspace", i.workspace}, {"scope", i.scope}, {"owner", i.owner}, {"reason", i.reason},
	} {
		if field[1] != "" {
			fields = append(fields, field[0]+": "+quoteYAML(field[1]))
		}
	}
	return append(fields, "until: "+i.until)
}

// quoteYAML writes any text as one inert line, fit for a block or for brackets. Go's escapes are YAML's too.
func quoteYAML(text string) string {
	// The library knows which words, such as null, are no strings.
	if written, _ := yaml.Marshal(text); plainScalar.MatchString(text) && string(written) == text+"\n" {
		return text
	}
	return strconv.Quote(text)
}
