package steering

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/fscan-dev/fscan/internal/files/doctree"
)

// keyReview compares the two sides of one file by its table.
type keyReview struct {
	*review
	table
	file string
	// isModelled is set where the lockfile package reads the file.
	isModelled bool
}

// compareMaps compares the keys below a path, or at the top only those that are wanted.
func (k keyReview) compareMaps(keys []string, before, after doctree.Node, isWanted func(key string) bool) {
	old, now := byKey(before), byKey(after)
	all := maps.Clone(old)
	maps.Copy(all, now)
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if isWanted(key) {
			k.compare(append(slices.Clip(keys), key), old[key], now[key])
		}
	}
}

func everyKey(string) bool { return true }

// compare takes every value that a key has on each side, since a file may repeat it.
func (k keyReview) compare(keys []string, before, after []doctree.Node) {
	e := edit{before: last(before), after: last(after), graph: k.graph}
	isSame := slices.EqualFunc(before, after, isEqual)
	if k.isHarmless(keys) || (k.isModelled && slices.Contains(k.modelled, strings.Join(keys, ">"))) {
		return
	}
	isSingle := len(before) <= 1 && len(after) <= 1
	if isSingle && isMapOrAbsent(e.before) && isMapOrAbsent(e.after) && k.hasRowsBelow(keys) {
		k.compareMaps(keys, e.before, e.after, everyKey)
		return
	}
	isSafe := k.judgeOf(keys)
	if isSafe == nil {
		for _, value := range after {
			k.followValue(k.file, value)
		}
	}
	if isSame || (isSingle && isSafe != nil && isSafe(e)) {
		return
	}
	verb := "alters"
	if len(before) == 0 {
		verb = "adds"
	} else if len(after) == 0 {
		verb = "removes"
	}
	k.note(k.file, cmp.Or(e.after.Line(), e.before.Line()), fmt.Sprintf("%s %s, which can steer an install", verb, nameOf(keys)))
}

var plainName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w@./:-]{1,60}$`) })

// nameOf shows a key only if it looks like one. Values are never shown, as they may be secret.
func nameOf(keys []string) string {
	if name := strings.Join(keys, "."); plainName().MatchString(name) {
		return name
	}
	return "a setting"
}

func (t table) isHarmless(keys []string) bool {
	folded := make([]string, len(keys))
	for i, key := range keys {
		folded[i] = fold(key)
	}
	return slices.ContainsFunc(t.harmless, func(row string) bool { return matches(strings.Split(fold(row), ">"), folded) })
}

// fold gives one spelling to "save-exact" and "saveExact". A flag has only one,
// since Yarn 1 takes the value of a flag that it does not know for another argument.
func fold(key string) string {
	if strings.HasPrefix(key, "-") {
		return key
	}
	return strings.ToLower(strings.ReplaceAll(key, "-", ""))
}

func (t table) judgeOf(keys []string) judge {
	for row, isSafe := range t.judged {
		if matches(strings.Split(row, ">"), keys) {
			return isSafe
		}
	}
	return nil
}

func (t table) hasRowsBelow(keys []string) bool {
	return slices.ContainsFunc(slices.Concat(t.harmless, t.modelled, slices.Collect(maps.Keys(t.judged))), func(row string) bool {
		parts := strings.Split(row, ">")
		return len(parts) > len(keys) && matches(parts[:len(keys)], keys)
	})
}

func matches(patterns, keys []string) bool {
	return slices.EqualFunc(patterns, keys, func(pattern, key string) bool {
		prefix, suffix, hasStar := strings.Cut(pattern, "*")
		if !hasStar {
			return pattern == key
		}
		rest, hasPrefix := strings.CutPrefix(key, prefix)
		return hasPrefix && strings.HasSuffix(rest, suffix)
	})
}

func byKey(node doctree.Node) map[string][]doctree.Node {
	children := map[string][]doctree.Node{}
	for child := range node.All() {
		children[child.Key()] = append(children[child.Key()], child)
	}
	return children
}

func last(values []doctree.Node) doctree.Node {
	if len(values) == 0 {
		return doctree.Node{}
	}
	return values[len(values)-1]
}

func isMapOrAbsent(node doctree.Node) bool { return node.Kind() == doctree.Map || !node.Exists() }

// isEqual ignores the order of a map's keys. A list's items all have the empty key, and so keep theirs.
func isEqual(a, b doctree.Node) bool {
	if a.Kind() != b.Kind() || a.Text() != b.Text() {
		return false
	}
	return maps.EqualFunc(byKey(a), byKey(b), func(x, y []doctree.Node) bool { return slices.EqualFunc(x, y, isEqual) })
}
