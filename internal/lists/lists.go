// Package lists counts, splits and groups slices.
package lists

import "slices"

func Count[T any](items []T, test func(T) bool) int {
	n := 0
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}

// Partition returns the items that pass the test, and the others.
func Partition[T any](items []T, test func(T) bool) (passing, others []T) {
	for _, item := range items {
		if test(item) {
			passing = append(passing, item)
		} else {
			others = append(others, item)
		}
	}
	return passing, others
}

func Map[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// GroupBy gathers the items that share a key, in the order of each key's first item.
func GroupBy[T any, K comparable](items []T, keyOf func(T) K) [][]T {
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

// Set returns a map in which each of the items is true.
func Set[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// Distinct drops repeats, and keeps the order.
func Distinct(words []string) []string {
	return DistinctBy(words, func(word string) string { return word })
}

// DistinctBy keeps the first of the items that share a key.
func DistinctBy[T any, K comparable](items []T, keyOf func(T) K) []T {
	seen := map[K]bool{}
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool {
		key := keyOf(item)
		repeats := seen[key]
		seen[key] = true
		return repeats
	})
}

// Shown says how many of n items to show, given a limit. It never leaves out just
// one, since "and 1 more" takes the room that the item would.
func Shown(n, limit int) int {
	if n-1 <= limit {
		return n
	}
	return limit
}

// FirstFew returns the items that are Shown, and how many are left.
func FirstFew[T any](items []T, limit int) (first []T, more int) {
	shown := Shown(len(items), limit)
	return items[:shown], len(items) - shown
}

// Favouring picks up to limit items in their order, and leaves out a favoured one only for another.
func Favouring[T any](items []T, limit int, isFavoured func(T) bool) (picked, others []T) {
	favouredRoom := min(Count(items, isFavoured), limit)
	room := map[bool]int{true: favouredRoom, false: limit - favouredRoom}
	return Partition(items, func(item T) bool {
		room[isFavoured(item)]--
		return room[isFavoured(item)] >= 0
	})
}
