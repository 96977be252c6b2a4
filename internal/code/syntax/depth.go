package syntax

import "bytes"

// unfinished is what stands open inside one pair of brackets.
type unfinished struct {
	// weight counts the operators and words of the current expression.
	weight int
	// angles counts the < that may open type arguments or elements.
	angles int
	// guesses counts the "? (a) :" that may each start an arrow function. Each doubles esbuild's work.
	guesses int
}

// nestsTooDeeply guards esbuild, which recurses and backtracks without a limit. It does not
// know strings from code, so its limits are far above what either holds in practice.
func nestsTooDeeply(text []byte) bool {
	const maxWeight, branchWeight, maxGuesses = 50 * MaxDepth, 10, 14
	var outer []unfinished
	var open, enclosing unfinished
	// elements is roughly how many JSX elements are open.
	elements := 0
	for i, c := range text {
		switch c {
		case '(', '[', '{':
			outer, enclosing, open = append(outer, open), enclosing.plus(open, 1), unfinished{}
		case ')', ']', '}':
			if last := len(outer) - 1; last >= 0 {
				open, enclosing, outer = outer[last], enclosing.plus(outer[last], -1), outer[:last]
			}
			after := bytes.TrimLeft(text[i+1:min(i+40, len(text))], " \t\r\n")
			if c == '}' && !bytes.HasPrefix(after, []byte("else")) {
				open = unfinished{}
			} else if c == ')' {
				open.weight += branchWeight
				if open.weight > 2*branchWeight && looksLikeArrow(after) {
					open.guesses++
				}
			}
		case ';':
			open = unfinished{}
		case ',':
			open = unfinished{angles: open.angles}
		case '<':
			open.angles++
			if bytes.HasPrefix(text[i+1:], []byte("/")) {
				elements -= 2
			}
			elements++
		case '>':
			open.angles = max(open.angles-1, 0)
		case '?':
			open.weight += branchWeight
		case '!', '~', ':', '=', '-', '+', '*', '.':
			open.weight++
		case ' ', '\n', '\t':
			if i > 0 && text[i-1] > ' ' {
				open.weight++
			}
			if c == '\n' && i+1 < len(text) && text[i+1] <= '\r' && text[i+1] != '\t' {
				// Without semicolons, an empty line is the sign that a statement has ended.
				open = unfinished{}
			}
		}
		all := enclosing.plus(open, 1)
		if len(outer) > MaxDepth || max(all.weight, elements) > maxWeight || all.angles > MaxDepth || all.guesses > maxGuesses {
			return true
		}
	}
	return false
}

func (u unfinished) plus(other unfinished, sign int) unfinished {
	return unfinished{u.weight + sign*other.weight, u.angles + sign*other.angles, u.guesses + sign*other.guesses}
}

// looksLikeArrow reports whether text, after a closing parenthesis, reads ": name =>" and then no block.
func looksLikeArrow(text []byte) bool {
	between, body, found := bytes.Cut(text, []byte("=>"))
	return found && bytes.HasPrefix(between, []byte(":")) && !bytes.ContainsAny(between, "\n(") && bytes.Contains(body, []byte("?"))
}
