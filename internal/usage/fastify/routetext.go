package fastify

import (
	"bytes"
	"slices"

	"github.com/fscan-dev/fscan/internal/code/source"
)

// RouteCalls is what a file's text shows of the calls that may declare routes. Most files of
// routes need not be parsed to see that they lack an option. Any doubt gives OtherCalls.
type RouteCalls uint8

// The answers, from the least to the most in doubt.
const (
	NoCalls RouteCalls = iota
	// NoOptions: each has a handler right after its path.
	NoOptions
	// PlainOptions: each has at most a literal whose keys are all spelled out.
	PlainOptions
	OtherCalls
)

// RouteCallsIn searches the text of a file.
func RouteCallsIn(text []byte) RouteCalls {
	calls := NoCalls
	for rest := text; calls != OtherCalls; {
		i := bytes.IndexByte(rest, '(')
		if i < 0 {
			break
		}
		method := calledMethod(text[:len(text)-len(rest)+i])
		if rest = rest[i+1:]; method != "" {
			calls = max(calls, routeCall(method, trimStart(rest)))
		}
	}
	return calls
}

func routeCall(method string, arguments []byte) RouteCalls {
	if method != "route" {
		if path := arguments[:len(arguments)-len(skipSimple(arguments))]; isProse(path) {
			return NoCalls
		}
		afterPath, isSimple := bytes.CutPrefix(trimStart(skipSimple(arguments)), []byte(","))
		if !isSimple && (method == "[" || !hasSecondArgument(arguments)) {
			return NoCalls
		} else if !isSimple {
			return OtherCalls
		}
		arguments = trimStart(afterPath)
	}
	switch {
	case startsFunction(arguments):
		return NoOptions
	case startsPlainLiteral(arguments):
		return PlainOptions
	}
	return OtherCalls
}

// isProse reports whether an argument is a string that starts with a word and a space, as a query does and no path can.
func isProse(argument []byte) bool {
	if len(argument) == 0 || source.IsWordByte(argument[0]) {
		return false
	}
	word, _, hasSpace := bytes.Cut(trimStart(argument[1:]), []byte(" "))
	return hasSpace && !bytes.ContainsAny(word, "/${")
}

// startsPlainLiteral reports whether text starts with an argument that is an object literal with no spread and no computed key.
func startsPlainLiteral(text []byte) bool {
	depth, last := 0, byte(0)
	for i := 0; i < min(len(text), 20_000) && (i > 0 || text[0] == '{'); i++ {
		c := text[i]
		isKeyNext := depth == 1 && (last == '{' || last == ',')
		switch {
		case c <= ' ':
			continue
		case c == '/' || c == '`' || c == '\\', isKeyNext && (c == '.' || c == '[' || c == '_'):
			// A comment, a regular expression or a template could hide a brace.
			return false
		case c == '"' || c == '\'':
			end := bytes.IndexAny(text[i+1:], string(c)+"\\\n")
			if i += end + 1; end < 0 || text[i] != c {
				return false
			}
		case c == '{' || c == '(' || c == '[':
			depth++
		case c == '}' || c == ')' || c == ']':
			if depth--; depth == 0 {
				after := trimStart(text[i+1:])
				return len(after) > 0 && (after[0] == ',' || after[0] == ')')
			}
		}
		last = c
	}
	return false
}

// calledMethod returns which of routeDeclarers the text before a parenthesis ends in, "[" for a computed one, or "".
func calledMethod(before []byte) string {
	before = bytes.TrimSuffix(bytes.TrimRight(before, " \t\r\n"), []byte("?."))
	if bytes.HasSuffix(before, []byte("]")) {
		return "["
	}
	if bytes.HasSuffix(before, []byte(">")) && !bytes.HasSuffix(before, []byte("=>")) {
		// Skip type arguments.
		depth, at := 0, len(before)-1
		for limit := max(at-4000, 0); at > limit; at-- {
			if before[at] == '>' && before[at-1] != '=' {
				depth++
			} else if before[at] == '<' {
				if depth--; depth == 0 {
					break
				}
			}
		}
		before = before[:at]
	}
	start := len(before)
	for start > 0 && source.IsWordByte(before[start-1]) {
		start--
	}
	isMember := bytes.HasSuffix(bytes.TrimRight(before[:start], " \t\r\n"), []byte("."))
	if i := slices.Index(routeDeclarers, string(before[start:])); i >= 0 && isMember {
		return routeDeclarers[i]
	}
	return ""
}

func trimStart(text []byte) []byte { return bytes.TrimLeft(text, " \t\r\n") }

// skipSimple skips a string without escapes, or a name with members.
func skipSimple(text []byte) []byte {
	if len(text) > 0 && (text[0] == '\'' || text[0] == '"' || text[0] == '`') {
		if end := bytes.IndexByte(text[1:], text[0]); end >= 0 {
			return text[end+2:]
		}
	}
	for len(text) > 0 && (source.IsWordByte(text[0]) || text[0] == '.') && !bytes.HasPrefix(text, []byte("...")) {
		text = text[1:]
	}
	return text
}

// hasSecondArgument is false only if the arguments plainly end before a comma or a spread of their own.
func hasSecondArgument(arguments []byte) bool {
	depth := 0
	for i, c := range arguments[:min(len(arguments), 2000)] {
		switch {
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			if depth--; depth < 0 {
				// A bracket in a string, a comment or a regular expression may have ended them early.
				return bytes.ContainsAny(arguments[:i], "/") && !bytes.Equal(trimStart(skipSimple(arguments)), arguments[i:])
			}
		case depth == 0 && (c == ',' || bytes.HasPrefix(arguments[i:], []byte("..."))):
			return true
		}
	}
	return true
}

func startsFunction(text []byte) bool {
	for _, start := range []string{"async ", "async(", "function ", "function("} {
		if bytes.HasPrefix(text, []byte(start)) {
			return true
		}
	}
	after := skipSimple(text)
	if bytes.HasPrefix(text, []byte("(")) {
		var parameters []byte
		if parameters, after, _ = bytes.Cut(text[1:], []byte(")")); bytes.ContainsAny(parameters, "(") {
			return false
		}
	}
	return bytes.HasPrefix(trimStart(after), []byte("=>"))
}
