package values

import (
	"math"
	"strconv"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/syntax"
)

// maxCombinations bounds the values of one expression that joins strings, such as s = s + "x".
const maxCombinations = 48

// combine calls see with every choice of one value for each part, and tooMany once past the limit.
func (s *Solver) combine(parts []*syntax.Node, see func([]Value), tooMany func()) {
	count := 0
	var extend func(chosen []Value)
	extend = func(chosen []Value) {
		if len(chosen) == len(parts) {
			see(chosen)
			return
		}
		first := true
		s.valuesOf(parts[len(chosen)]).each(func(v Value) {
			if !first {
				count++
			}
			if first = false; count > maxCombinations {
				tooMany()
				return
			}
			extend(append(chosen[:len(chosen):len(chosen)], v))
		})
	}
	extend(nil)
}

// concat evaluates a template, or an arithmetic operator on two parts.
func (s *Solver) concat(n *syntax.Node, parts []*syntax.Node, operator string, out *set[Value]) {
	s.combine(parts, func(chosen []Value) {
		isText := func(v Value) bool { return v.Type == syntax.String }
		if operator != "" && (operator != "+" || (!isText(chosen[0]) && !isText(chosen[1]))) {
			out.add(calculate(n, operator, chosen[0], chosen[1]))
			return
		}
		var text strings.Builder
		for _, v := range chosen {
			text.WriteString(textOf(v))
		}
		out.add(stringValue(n, text.String()))
	}, func() { out.add(unknown(n, "a calculation with very many results")) })
}

func stringValue(at *syntax.Node, text string) Value {
	const maxLength = 2000
	if len(text) > maxLength {
		text = text[:maxLength] + Gap
	}
	switch {
	case text != "" && strings.Trim(text, Gap) == "":
		return Value{Kind: Unknown, Type: syntax.String, Text: "a string that is put together at run time", Node: at}
	case strings.Contains(text, Gap):
		return Value{Kind: Partial, Type: syntax.String, Text: text, Node: at}
	}
	return Value{Type: syntax.String, Text: text, Node: at}
}

func calculate(at *syntax.Node, operator string, left, right Value) Value {
	a, aKnown := left.Number()
	b, bKnown := right.Number()
	if !aKnown || !bKnown {
		result := Value{Kind: Unknown, Type: syntax.Number, Text: "arithmetic", Node: at}
		if operator == "+" && (left.Type == syntax.Any || right.Type == syntax.Any) {
			result.Type = syntax.Any
		}
		return result
	}
	switch operator {
	case "+":
		a += b
	case "-":
		a -= b
	case "*":
		a *= b
	case "/":
		a /= b
	default:
		a = math.Pow(a, b)
	}
	return Value{Type: syntax.Number, Text: strconv.FormatFloat(a, 'f', -1, 64), Node: at}
}

// Number returns the value of a constant number.
func (v Value) Number() (float64, bool) {
	if v.Kind != Constant || v.Type != syntax.Number {
		return 0, false
	}
	number, err := strconv.ParseFloat(v.Text, 64)
	return number, err == nil
}
