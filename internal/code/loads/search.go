package loads

import (
	"bytes"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/resolve"
	"github.com/fscan-dev/fscan/internal/code/source"
)

// contents is all that is kept of a file.
type contents struct {
	references []reference
	reach      reach
	// reachLine is the first line that has that reach.
	reachLine int
}

type reference struct {
	specifier  string
	line       int
	how        How
	conditions resolve.Conditions
}

func (c *contents) allow(wanted reach, line int) {
	if wanted > c.reach {
		c.reach = wanted
		c.reachLine = line
	}
}

// signs are words by which a file can load what it does not name.
var signs = []struct {
	word  string
	reach reach
}{
	{"createRequire", anyPackage},
	{"__non_webpack_require__", anyPackage},
	{"._load(", anyPackage},
	{"._resolveFilename(", anyPackage},
	{"eval(", anyPackage},
	{`["require"]`, anyPackage},
	{`['require']`, anyPackage},
	{"dlopen(", anyPackage},
	{"Worker(", anyPackage},
	// A path in the package may be handed to a loader elsewhere.
	{"__dirname", ownFiles},
	{"__filename", ownFiles},
	{"import.meta", ownFiles},
	{"(module)", ownFiles},
	{"(module,", ownFiles},
	{".commandDir(", ownFiles},
}

// starters are the modules that start another program.
var starters = []string{"child_process", "cluster", "execa", "cross-spawn"}

// searcher looks at one text, without telling code from strings.
type searcher struct {
	contents
	text []byte
	// imported holds the offsets of the quotes that are explained already.
	imported map[int]bool
	seen     map[reference]bool
	// line is the number of the line at the offset counted.
	line, counted int
}

// search finds what a text may load. Any string that names one of declared counts.
func search(text []byte, declared map[string]bool) *contents {
	s := &searcher{text: text, imported: map[int]bool{}, seen: map[reference]bool{}, line: 1}
	firstLine, _, _ := bytes.Cut(text, []byte("\n"))
	if bytes.HasPrefix(text, []byte("#!")) && !bytes.Contains(firstLine, []byte("node")) {
		s.allow(anyCommand, 1)
	}
	for at := range source.WordsIn(text, "require") {
		s.atRequire(at)
	}
	for at := range source.WordsIn(text, "import") {
		s.atImport(at)
	}
	for at := range source.WordsIn(text, "from") {
		s.atName(s.skip(at+len("from")), Imported, resolve.Conditions{Import: true})
	}
	s.findNames(declared)
	for _, sign := range signs {
		s.findSign(sign.word, sign.reach)
	}
	slices.SortStableFunc(s.references, func(a, b reference) int { return a.line - b.line })
	found := s.contents
	return &found
}

func (s *searcher) atRequire(at int) {
	next := s.skip(at + len("require"))
	switch {
	case s.has(next, "("):
		s.atCall(next, Imported, resolve.Conditions{Require: true})
	case s.has(next, ".resolve("):
		s.atCall(next+len(".resolve"), Named, resolve.Conditions{Require: true})
	case s.has(next, ".main"), s.has(next, ".cache"), s.has(next, ".extensions"):
	case s.has(next, "?.("), s.has(next, ".") && next+1 < len(s.text) && source.IsWordByte(s.text[next+1]), s.isValue(at, next):
		s.allowAt(anyPackage, at)
	}
}

// isValue reports whether the word from start to next is handed on, and is not prose or a typeof.
func (s *searcher) isValue(start, next int) bool {
	before := bytes.TrimRight(s.text[max(start-80, 0):start], " \t\r\n")
	if bytes.HasSuffix(before, []byte("return")) {
		return true
	}
	if len(before) == 0 || !bytes.ContainsAny(before[len(before)-1:], "=(,?:|&>{[") {
		return false
	}
	return next == len(s.text) || !source.IsWordByte(s.text[next]) || bytes.ContainsRune(s.text[start:next], '\n') || s.has(next, "as ")
}

func (s *searcher) atImport(at int) {
	conditions := resolve.Conditions{Import: true}
	switch next := s.skip(at + len("import")); {
	case s.has(next, "("):
		s.atCall(next, Imported, conditions)
	case s.has(next, ".meta.resolve("):
		s.atCall(next+len(".meta.resolve"), Named, conditions)
	default:
		s.atName(next, Imported, conditions)
	}
}

// atCall looks at the first argument of a call that loads.
func (s *searcher) atCall(parenthesis int, how How, conditions resolve.Conditions) {
	argument := s.skip(parenthesis + 1)
	if name := s.quoted(argument); name != nil {
		if next := s.skip(argument + len(name) + 2); s.has(next, ")") || s.has(next, ",") {
			s.atName(argument, how, conditions)
			return
		}
	}
	switch {
	case s.has(argument, ")"):
	case argument < len(s.text) && source.IsQuote(s.text[argument]) && (s.has(argument+1, "./") || s.has(argument+1, "../")):
		s.allowAt(ownFiles, parenthesis)
	default:
		s.allowAt(anyPackage, parenthesis)
	}
}

// atName records the quoted name at an offset, if there is one.
func (s *searcher) atName(at int, how How, conditions resolve.Conditions) {
	name := s.quoted(at)
	if name == nil || s.imported[at] || s.isComment(at) {
		return
	}
	s.imported[at] = true
	found := reference{specifier: string(name), how: how, conditions: conditions}
	if slices.Contains(starters, strings.TrimPrefix(found.specifier, "node:")) {
		s.allowAt(anyCommand, at)
	}
	// Where a package is only found, any of its files may be loaded next.
	if how == Named && conditions != (resolve.Conditions{}) {
		s.allowAt(anyPackage, at)
	}
	if !s.seen[found] {
		s.seen[found] = true
		found.line = s.lineAt(at)
		s.references = append(s.references, found)
	}
}

// findNames takes every string that names a declared package, and every path that is all that
// a call is given, since require has many names and a name can be handed to another package.
func (s *searcher) findNames(declared map[string]bool) {
	for at, c := range s.text {
		if !source.IsQuote(c) {
			continue
		}
		name := s.quoted(at)
		if name == nil {
			continue
		}
		_, isDeclared := declared[string(packageIn(name))]
		isArgument := at > 0 && s.text[at-1] == '(' && s.has(at+len(name)+2, ")")
		isPath := bytes.HasPrefix(name, []byte("./")) || bytes.HasPrefix(name, []byte("../"))
		if isDeclared || (isArgument && (isPath || bytes.HasSuffix(s.text[:at], []byte("equire(")))) {
			s.atName(at, Named, resolve.Conditions{})
		}
	}
}

// packageIn is resolve.PackageIn without a copy of each string in the file.
func packageIn(name []byte) []byte {
	if name[0] == '@' {
		return []byte(resolve.PackageIn(string(name)))
	}
	first, _, _ := bytes.Cut(name, []byte("/"))
	return first
}

func (s *searcher) findSign(word string, wanted reach) {
	for at := 0; s.reach < wanted; at += len(word) {
		i := bytes.Index(s.text[at:], []byte(word))
		if i < 0 {
			return
		}
		at += i
		s.allowAt(wanted, at)
	}
}

func (s *searcher) allowAt(wanted reach, at int) {
	if wanted > s.reach && !s.isComment(at) {
		s.allow(wanted, s.lineAt(at))
	}
}

// quoted returns what stands between the quote at an offset and its mate, if that can be a specifier.
func (s *searcher) quoted(at int) []byte {
	const longest = 512
	if at >= len(s.text) || !source.IsQuote(s.text[at]) {
		return nil
	}
	rest := s.text[at+1 : min(at+longest, len(s.text))]
	for i, c := range rest {
		if c == s.text[at] && i > 0 {
			return rest[:i]
		}
		if c < ' ' || source.IsQuote(c) || c == '\\' || c == '{' || c == ';' || c == ',' {
			break
		}
	}
	return nil
}

func (s *searcher) has(at int, start string) bool {
	return at <= len(s.text) && bytes.HasPrefix(s.text[at:], []byte(start))
}

// skip returns the first offset from at on that is in no space or comment, looking a short way only.
func (s *searcher) skip(at int) int {
	const farthest = 1024
	end := min(at+farthest, len(s.text))
	for {
		rest := bytes.TrimLeft(s.text[at:end], " \t\r\n")
		at = end - len(rest)
		closer := "\n"
		if s.has(at, "/*") {
			closer = "*/"
		} else if !s.has(at, "//") {
			return at
		}
		i := bytes.Index(rest, []byte(closer))
		if i < 0 {
			return at
		}
		at += i + len(closer)
	}
}

// isComment is true only of a line that starts as a comment does. A generator method starts with a star too.
func (s *searcher) isComment(at int) bool {
	file := source.File{Text: s.text}
	if !file.IsComment(at) {
		return false
	}
	line, _ := file.LineBefore(at)
	line = bytes.TrimSpace(line)
	return line[0] != '*' || !bytes.Contains(line, []byte(") {"))
}

// lineAt counts on from the last offset, so that each pass over the text counts it once.
func (s *searcher) lineAt(at int) int {
	if at < s.counted {
		s.line -= bytes.Count(s.text[at:s.counted], []byte("\n"))
	} else {
		s.line += bytes.Count(s.text[s.counted:at], []byte("\n"))
	}
	s.counted = at
	return s.line
}
