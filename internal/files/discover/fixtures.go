package discover

import (
	"slices"
	"strings"
)

// The words in a folder's name that suggest files which are never installed. A
// test folder may be a project of its own, so it is the second choice.
var (
	sampleWords = []string{
		"fixture", "fixtures", "testdata", "testfixtures", "mocks", "snapshots", "template", "templates", "boilerplate",
		"example", "examples", "sample", "samples", "starters", "playground", "playgrounds",
	}
	testWords = []string{"test", "tests", "e2e", "spec", "specs"}
)

// ExcludeFor returns the entry of Options.Exclude that skips a file of the searched
// tree, and whether the file looks like a fixture or a template. If so, the entry
// skips its like too: "test/fixtures" for "test/fixtures/a/package.json".
// A name proves nothing, so this only shapes messages.
func ExcludeFor(file string) (entry string, isFixture bool) {
	steps := strings.Split(file, "/")
	folders := steps[:len(steps)-1]
	for _, words := range [][]string{sampleWords, testWords} {
		if i := slices.IndexFunc(folders, func(folder string) bool { return hasWord(folder, words) }); i >= 0 {
			return literalGlob(steps[:i+1]), true
		}
	}
	return literalGlob(steps), false
}

// hasWord finds "fixtures" in "__fixtures__" and "template" in "template-vue".
func hasWord(folder string, words []string) bool {
	parts := strings.FieldsFunc(strings.ToLower(folder), func(r rune) bool { return strings.ContainsRune("-_. ", r) })
	return slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(words, part) })
}

// A class stands for an escape, since a backslash is a separator on Windows.
var globEscaper = strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]", "{", "[{]", "}", "[}]", `\`, "?")

// literalGlob returns a glob that names exactly this path.
func literalGlob(steps []string) string {
	glob := globEscaper.Replace(strings.Join(steps, "/"))
	if len(steps) == 1 {
		return "./" + glob // Without a slash it would match at any depth.
	}
	return glob
}
