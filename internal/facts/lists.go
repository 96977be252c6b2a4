package facts

import (
	"strings"

	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

func count[T any](items []T, test func(T) bool) int {
	n := 0
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}

// partition returns the items that pass the test, and the others.
func partition[T any](items []T, test func(T) bool) (passing, others []T) {
	for _, item := range items {
		if test(item) {
			passing = append(passing, item)
		} else {
			others = append(others, item)
		}
	}
	return passing, others
}

func mapped[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// groupBy gathers the items that share a key, in the order of each key's first item.
func groupBy[T any, K comparable](items []T, keyOf func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, item := range items {
		key := keyOf(item)
		i, seen := index[key]
		if !seen {
			i, index[key] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

// distinct drops repeats, and keeps the order.
func distinct(words []string) []string {
	return mapped(groupBy(words, func(word string) string { return word }), func(same []string) string { return same[0] })
}

// firstFew returns up to limit items, and how many are left. It never leaves just
// one, since "and 1 more" takes the room that the item would.
func firstFew[T any](items []T, limit int) (first []T, more int) {
	if len(items)-1 <= limit {
		return items, 0
	}
	return items[:limit], len(items) - limit
}

// someOf returns "a", "a and b", "a, b and c", or past limit "a, b and 5 more".
func someOf(names []string, limit int) string {
	names, more := firstFew(names, limit)
	switch last := len(names) - 1; {
	case more > 0:
		return strings.Join(names, ", ") + " and " + plaintext.Number(more) + " more"
	case last > 0:
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}
