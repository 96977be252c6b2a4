package rangetext

import (
	"slices"
	"strings"
	"unicode"

	"github.com/fscan-dev/fscan/internal/js/semver"
)

// joint is what stands between two terms.
type joint int

const (
	space joint = iota
	comma       // also "and" and "&&", which people use for unions too
	union
)

// term is an operator, perhaps none, and the word after it.
type term struct {
	joint    joint
	operator string
	word     string
}

// splitTerms cuts text into terms. An operator with no word gives an empty word.
func splitTerms(text string) []term {
	text = strings.NewReplacer(
		"≤", " <= ", "≥", " >= ", "=<", " <= ", "=>", " >= ", "<=", " <= ", ">=", " >= ", "==", " = ",
		"~>", " ~> ", "!=", " != ", "<", " < ", ">", " > ", "=", " = ", "^", " ^ ", "~", " ~ ", "–", " - ", "—", " - ",
		"&&", " , ", "&", " , ", ",", " , ", "||", " ; ", "|", " ; ", ";", " ; ", "\n", " ; ", "`", " ",
	).Replace(text)
	var terms []term
	var next term
	flush := func() {
		if next.operator != "" || next.word != "" {
			terms = append(terms, next)
			next = term{}
		}
	}
	for _, field := range strings.Fields(text) {
		switch strings.ToLower(field) {
		case ",", "and":
			flush()
			next.joint = max(next.joint, comma)
		case ";", "or":
			flush()
			next.joint = union
		case "<", "<=", ">", ">=", "=", "^", "~", "-", "~>", "!=":
			flush()
			next.operator = field
		default:
			next.word = strings.TrimSuffix(field, ".")
			flush()
		}
	}
	flush()
	return terms
}

// comparator is a term whose word is a version.
type comparator struct {
	joint    joint
	operator string
	written
}

func parseComparators(text string) ([]comparator, bool) {
	var list []comparator
	terms := splitTerms(text)
	for i, t := range terms {
		if t.operator == "" && i+1 < len(terms) && isProductName(t.word, terms[i+1]) {
			terms[i+1].joint = t.joint
			continue
		}
		if low, high, ok := splitHyphenated(t.word); ok {
			if t.operator != "" {
				return nil, false
			}
			list = append(list, comparator{t.joint, "", low}, comparator{space, "-", high})
			continue
		}
		w, ok := parseWritten(t.word)
		if !ok {
			return nil, false
		}
		list = append(list, comparator{t.joint, t.operator, w})
	}
	return list, len(list) > 0
}

// isProductName reports whether word only labels the next term, as in "lodash <= 4.18.1".
func isProductName(word string, next term) bool {
	_, isVersion := parseWritten(word)
	startsLikeName := word[0] == '@' || unicode.IsLetter(rune(word[0]))
	return startsLikeName && !isVersion && !looksLikeVersion(word) && next.joint == space && next.operator != "" && next.operator != "-" &&
		!hasWord(word, "not", "except", "excluding", "but", "fixed", "patched", "unaffected", "safe")
}

// splitHyphenated reads "1.2.0-1.2.5", which is a valid prerelease too, as a range.
func splitHyphenated(word string) (low, high written, ok bool) {
	left, right, _ := strings.Cut(word, "-")
	low, lowOK := parseWritten(left)
	high, highOK := parseWritten(right)
	return low, high, lowOK && highOK && strings.Contains(right, ".") && low.Compare(high.Version) < 0
}

func parseSpans(text string) ([]span, bool) {
	text, remark, hasRemark := strings.Cut(strings.TrimSpace(text), "(")
	if slices.Contains([]string{"*", "all", "all versions"}, strings.ToLower(text)) && !hasRemark {
		return []span{{}}, true
	}
	list, ok := parseComparators(text)
	if !ok {
		return nil, false
	}
	var spans []span
	for len(list) > 0 {
		s, used := takeSpan(list)
		if used == 0 || s.isEmpty() {
			return nil, false
		}
		spans, list = append(spans, s), list[used:]
	}
	return spans, !hasRemark || addsNothing(remark, spans)
}

func (c comparator) isLower() bool { return c.operator == ">" || c.operator == ">=" }
func (c comparator) isUpper() bool { return c.operator == "<" || c.operator == "<=" }

// takeSpan reads the interval at the front of list and says how many
// comparators it took: none if they make no sense.
func takeSpan(list []comparator) (span, int) {
	first := list[0]
	if len(list) > 1 {
		second := list[1]
		ascending := first.Compare(second.Version) <= 0
		switch {
		case second.operator == "-" && (first.operator == "" || first.isLower()),
			second.isUpper() && first.isLower() && (second.joint != union || ascending),
			second.isUpper() && first.operator == "" && (second.joint == space || second.joint == comma && ascending):
			return between(first, second), 2
		case len(list) == 2 && first.isUpper() && second.isLower() && second.joint != union && !ascending:
			return between(second, first), 2
		}
	}
	switch first.operator {
	case "<":
		if first.start() == nil {
			return span{}, 0
		}
		return span{to: &first.Version}, 1
	case "<=":
		return first.through(), 1
	case ">", ">=":
		return span{from: first.start(), fromExclusive: first.operator == ">" && first.start() != nil}, 1
	case "", "=":
		s := first.through()
		s.from = &first.Version
		return s, 1
	case "~":
		return span{from: &first.Version, to: first.end(min(first.parts, 2))}, 1
	case "^":
		fixedParts := 1
		if first.Major == 0 && first.Minor == 0 {
			fixedParts = 3
		} else if first.Major == 0 {
			fixedParts = 2
		}
		return span{from: &first.Version, to: first.end(min(first.parts, fixedParts))}, 1
	}
	return span{}, 0
}

func between(lower, upper comparator) span {
	s := upper.through()
	if upper.operator == "<" {
		s = span{to: &upper.Version}
	}
	s.from = lower.start()
	s.fromExclusive = lower.operator == ">" && s.from != nil
	return s
}

// addsNothing reports whether a closing remark in brackets leaves spans as they
// are, as "(includes all 4.x)" does after "<= 5.2.1".
func addsNothing(remark string, spans []span) bool {
	remark, rest, closed := strings.Cut(remark, ")")
	if !closed || strings.Trim(rest, " .") != "" || hasWord(remark, "later", "newer", "above", "higher", "after", "inclusive", "latest") {
		return false
	}
	if len(spans) > 1 || spans[0].from != nil {
		return !strings.ContainsAny(remark, "0123456789") &&
			!hasWord(remark, "earlier", "older", "prior", "previous", "before", "below", "lower",
				"all", "also", "other", "others", "may", "likely", "probably", "possibly")
	}
	for _, t := range splitTerms(remark) {
		if w, ok := parseWritten(t.word); looksLikeVersion(t.word) && (!ok || spans[0].endsBefore(w.Version)) {
			return false
		}
	}
	return true
}

// parseFixes returns the versions that text names as fixes, lowest first, and
// whether that is all it says about where the flaw ends.
func parseFixes(text string) (fixes []semver.Version, understood bool) {
	if hasWord(text, "no", "not", "none", "unpatched", "unfixed", "planned", "pending", "unreleased", "upcoming", "will", "tbd") {
		return nil, true
	}
	terms := splitTerms(strings.NewReplacer("(", " ", ")", " ", "[", " ", "]", " ").Replace(text))
	for _, t := range terms {
		word := t.word[strings.LastIndexByte(t.word, '@')+1:]
		if low, _, ok := splitHyphenated(word); ok {
			word = low.String()
		}
		w, ok := parseWritten(word)
		switch {
		case !ok && looksLikeVersion(word):
			return nil, false
		case !ok, w.wildcard, w.parts == 1 && len(terms) > 1:
		case slices.Contains([]string{"", "=", ">=", "^", "~"}, t.operator):
			fixes = append(fixes, w.Version)
		}
	}
	slices.SortFunc(fixes, semver.Version.Compare)
	return fixes, len(fixes) > 0 || !strings.ContainsAny(text, "0123456789")
}

// looksLikeVersion reports whether word starts as "1." or "v1." does.
func looksLikeVersion(word string) bool {
	word = strings.TrimLeft(word, "vV")
	rest := strings.TrimLeft(word, "0123456789")
	return rest != word && strings.HasPrefix(rest, ".")
}

func hasWord(text string, words ...string) bool {
	isBreak := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;:()!", r) }
	return slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(text), isBreak), func(word string) bool {
		return slices.Contains(words, strings.TrimSuffix(word, "."))
	})
}
