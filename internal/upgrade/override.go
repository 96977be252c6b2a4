package upgrade

import "strings"

// OverriddenName returns the package that the override at path replaces,
// whichever manager's selector it uses: "a", "a@<2", "b>a", "**/b/@scope/a" or {"a": {".": …}}.
func OverriddenName(path []string) string {
	selector := path[len(path)-1]
	if selector == "." {
		selector = path[len(path)-2]
	}
	// In "b@1>a" the > names a child; in "a@>1" and "a@1 || >2" it starts a range.
	for i := len(selector) - 1; i > 0; i-- {
		if selector[i] == '>' && !strings.ContainsRune("@ |", rune(selector[i-1])) {
			selector = selector[i+1:]
			break
		}
	}
	parts := strings.Split(selector, "/")
	name, _, _ := strings.Cut(parts[len(parts)-1], "@")
	if len(parts) > 1 && strings.HasPrefix(parts[len(parts)-2], "@") {
		return parts[len(parts)-2] + "/" + name
	}
	return name
}
