package fit

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/fscan-dev/fscan/internal/code/source"
)

// Node finds the names that can be imported from CommonJS by a few patterns in its text, whatever the code then does.
var lexer = sync.OnceValue(func() (patterns struct{ assigned, literal, item, passesOn *regexp.Regexp }) {
	const (
		gap  = `(?:\s|//.*|/\*(?s:.*?)\*/)*`
		word = `[\p{L}\d_$]+`
	)
	patterns.assigned = regexp.MustCompile(`\bexports\s*(?:\.\s*(` + word + `)\s*=|` +
		`\[\s*['"]([^'"]+)['"]\s*\]\s*=|,\s*['"]([^'"]+)['"]\s*,)`)
	patterns.literal = regexp.MustCompile(`\bmodule\s*\.\s*exports\s*=\s*\{`)
	// The list ends at the first value that is more than a name.
	patterns.item = regexp.MustCompile(`^` + gap + `(?:\.\.\.` + word + `(?:\([^)]*\))?|['"]?(` + word + `)['"]?` + gap +
		`(:` + gap + `([\p{L}_$][\p{L}\d_$]*)?)?)` + gap + `(,?)`)
	patterns.passesOn = regexp.MustCompile(`(?:\bmodule\s*\.\s*exports\s*=|\.\.\.|__export(?:Star)?\()\s*require\s*\(\s*['"]([^'"]+)|` +
		`Object\.keys\(` + word + `\)\.forEach\(function`)
	return patterns
})

// lexerSees reports whether Node finds a name in a CommonJS file, or in one whose exports that passes on.
func (o *offer) lexerSees(file *source.File, name string, seen map[*source.File]bool) bool {
	if file == nil || seen[file] {
		return false
	}
	seen[file] = true
	text := string(file.Text)
	if name == "module.exports" || slices.Contains(lexedNames(text), name) {
		return true
	}
	for _, match := range lexer().passesOn.FindAllStringSubmatch(text, -1) {
		for _, imported := range file.Imports {
			// Babel's loop does not name its module, so any counts.
			if (match[1] == "" || match[1] == imported.Specifier) && o.lexerSees(imported.Target.File, name, seen) {
				return true
			}
		}
	}
	return false
}

func lexedNames(text string) (names []string) {
	for _, match := range lexer().assigned.FindAllStringSubmatch(text, -1) {
		names = append(names, strings.Join(match[1:], ""))
	}
	for _, start := range lexer().literal.FindAllStringIndex(text, -1) {
		for rest := text[start[1]:]; ; {
			item := lexer().item.FindStringSubmatch(rest)
			if item == nil {
				break
			}
			key, hasValue, isName, goesOn := item[1], item[2] != "", item[3] != "", item[4] != ""
			if !hasValue || isName {
				names = append(names, key)
			}
			if !goesOn {
				break
			}
			rest = rest[len(item[0]):]
		}
	}
	return names
}
