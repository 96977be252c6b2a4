package source

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/fscan-dev/fscan/internal/files/textfile"
)

// Import is text that looks like an import. It may stand in a comment: only parsing tells.
type Import struct {
	Specifier string
	Target    Target
	// Offset is that of the opening quote.
	Offset int
	// clause is what stands between "import" or "const" and the specifier's keyword.
	clause string
}

// findImports looks at every quoted name after "from" or "import", and at every one that
// is all that a call is given, since require has many names. It errs towards finding too much.
func findImports(text []byte) (imports []Import, loadsByName bool) {
	makesRequire := bytes.Contains(text, []byte("createRequire"))
	for at := 0; len(imports) <= maxImports; {
		i := slices.IndexFunc(text[at:], IsQuote)
		if i < 0 {
			break
		}
		open := at + i
		at = open + 1
		end := at
		for end < len(text) && isSpecifierByte(text[end]) {
			end++
		}
		if end == at || end == len(text) || text[end] != text[open] {
			continue
		}
		if clause, ok := importBefore(text[:open], makesRequire || text[at] == '.'); ok {
			imports = append(imports, Import{Specifier: string(text[at:end]), Offset: open, clause: clause})
		}
	}
	globs := bytes.Contains(text, []byte("import.meta.glob")) || bytes.Contains(text, []byte("require.context"))
	return imports, globs || computesName(text, "require") || computesName(text, "import") || makesRequire
}

// IsQuote reports whether c can open a JavaScript string.
func IsQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

func isSpecifierByte(c byte) bool {
	return IsWordByte(c) || (c >= ' ' && !IsQuote(c) && strings.IndexByte(`\<>;,{}`, c) < 0)
}

// IsWordByte reports whether c can be part of a JavaScript name.
func IsWordByte(c byte) bool {
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '$' || c >= 0x80
}

func trimSpace(text []byte) []byte { return bytes.TrimRightFunc(text, unicode.IsSpace) }

func importBefore(before []byte, anyCall bool) (clause string, ok bool) {
	before = trimSpace(before)
	if rest, ok := bytes.CutSuffix(before, []byte("from")); ok {
		return clauseAfter(rest, "import "), true
	}
	if bytes.HasSuffix(before, []byte("import")) || bytes.HasSuffix(before, []byte("require")) || bytes.HasSuffix(before, []byte("*/")) {
		return "", true
	}
	// A line comment may stand between the keyword and the name.
	lastLine := before[max(len(before)-200, 0):]
	lastLine = lastLine[bytes.LastIndexByte(lastLine, '\n')+1:]
	if code, _, ok := bytes.Cut(lastLine, []byte("//")); ok && bytes.HasSuffix(trimSpace(code), []byte("from")) {
		return "", true
	}
	callee, isCall := bytes.CutSuffix(before, []byte("("))
	if !isCall {
		return "", false
	}
	callee = trimSpace(callee)
	if rest, ok := bytes.CutSuffix(callee, []byte("require")); ok {
		if declared, ok := bytes.CutSuffix(trimSpace(rest), []byte("=")); ok {
			return clauseAfter(declared, "const "), true
		}
		return "", true
	}
	return "", anyCall || bytes.HasSuffix(callee, []byte("import")) || bytes.HasSuffix(callee, []byte("Require"))
}

// clauseAfter returns the end of text from keyword on, if it holds only names, commas and braces.
func clauseAfter(text []byte, keyword string) string {
	text = text[max(len(text)-1000, 0):]
	start := bytes.LastIndex(text, []byte(keyword))
	if start < 0 || bytes.HasSuffix(trimSpace(text[:start]), []byte("export")) {
		return ""
	}
	clause := text[start+len(keyword):]
	if slices.ContainsFunc(clause, func(c byte) bool { return !IsWordByte(c) && !strings.ContainsRune(" \t\r\n{},*", rune(c)) }) {
		return ""
	}
	return string(bytes.TrimSpace(clause))
}

// computesName reports whether function is called with anything but one plain string.
func computesName(text []byte, function string) bool {
	for {
		_, after, found := bytes.Cut(text, []byte(function+"("))
		if !found {
			return false
		}
		text = bytes.TrimLeft(after, " \t\r\n")
		if len(text) == 0 || (text[0] != '"' && text[0] != '\'') {
			return true
		}
		name, rest, _ := bytes.Cut(text[1:], text[:1])
		if bytes.Contains(name, []byte(`\`)) {
			return true
		}
		if rest = bytes.TrimLeft(rest, " \t\r\n"); len(rest) == 0 || (rest[0] != ')' && rest[0] != ',') {
			return true
		}
	}
}

// IsTypeOnly reports whether the import is an "import type".
func (i Import) IsTypeOnly() bool {
	rest, ok := strings.CutPrefix(i.clause, "type ")
	return ok && !strings.HasPrefix(strings.TrimSpace(rest), ",")
}

// LineAt returns the number of the line that holds offset.
func (f *File) LineAt(offset int) int { return textfile.LineAt(f.Text, offset) }

// LineBefore returns the line that holds offset, up to there. It is not whole if that is too long to have been written by hand.
func (f *File) LineBefore(offset int) (line []byte, isWhole bool) {
	const longest = 400
	before := f.Text[max(offset-longest, 0):offset]
	start := bytes.LastIndexByte(before, '\n') + 1
	return before[start:], start > 0 || offset <= longest
}

// IsComment reports whether the line that holds offset starts as a comment does.
func (f *File) IsComment(offset int) bool {
	line, isWhole := f.LineBefore(offset)
	line = bytes.TrimSpace(line)
	isOpened := bytes.HasPrefix(line, []byte("//")) || bytes.HasPrefix(line, []byte("*")) || bytes.HasPrefix(line, []byte("/*"))
	return isWhole && isOpened && !bytes.Contains(line, []byte("*/"))
}

// ImportsAt reports whether an import's opening quote is at offset.
func (f *File) ImportsAt(offset int) bool {
	_, found := slices.BinarySearchFunc(f.Imports, offset, func(i Import, offset int) int { return i.Offset - offset })
	return found
}

// mayUse reports whether the file may use the module as a whole, or a member of it that
// wanted accepts. It is false only for `import { a, b } from` and for a module whose name is
// always followed by ".member", which spares the parsing of most files that import a package.
func (f *File) mayUse(imported Import, wanted func(member string) bool) bool {
	clause := imported.clause
	words := strings.FieldsFunc(clause, func(r rune) bool { return r < 0x80 && !IsWordByte(byte(r)) })
	// In `const m = require("x").member`, m is not the module.
	after := bytes.TrimLeft(f.Text[imported.Offset+len(imported.Specifier)+2:], ") \t\r\n")
	switch {
	case len(words) == 0, len(after) > 0 && strings.Contains(".([?|&", string(after[0])):
		return true
	case imported.IsTypeOnly():
		return false
	case strings.HasPrefix(clause, "{"):
		return slices.ContainsFunc(words, wanted)
	case len(words) == 1 || (len(words) == 2 && words[0] == "as"):
		return f.usesWhole(words[len(words)-1], wanted)
	}
	return true
}

func (f *File) usesWhole(name string, wanted func(member string) bool) bool {
	// The declaration is one bare mention.
	bare := 0
	for at := range WordsIn(f.Text, name) {
		rest := f.Text[at+len(name):]
		if len(rest) > 0 && (rest[0] == '\'' || rest[0] == '"') {
			continue
		}
		member, ok := bytes.CutPrefix(rest, []byte("."))
		end := 0
		for ok && end < len(member) && IsWordByte(member[end]) {
			end++
		}
		if end == 0 {
			bare++
		}
		if bare > 1 || (end > 0 && wanted(string(member[:end]))) {
			return true
		}
	}
	return false
}

// WordsIn yields the offset of each place where word stands as a whole name.
func WordsIn(text []byte, word string) func(func(int) bool) {
	return func(yield func(int) bool) {
		for at := 0; word != ""; {
			i := bytes.Index(text[at:], []byte(word))
			if i < 0 {
				return
			}
			start := at + i
			at = start + len(word)
			whole := (start == 0 || !IsWordByte(text[start-1])) && (at == len(text) || !IsWordByte(text[at]))
			if whole && !yield(start) {
				return
			}
		}
	}
}
