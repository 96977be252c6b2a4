package discover

import (
	"slices"
	"testing"
	"testing/fstest"
)

func TestExcludeFor(t *testing.T) {
	for _, c := range []struct {
		file, entry string
		isFixture   bool
	}{
		{"test/fixtures/s1/package.json", "test/fixtures", true},
		{"tests/cli/skipped-files/yarn.lock", "./tests", true},
		{"packages/a/__fixtures__/b/templates/package.json", "packages/a/__fixtures__", true},
		{"create/template-vue/package.json", "create/template-vue", true},
		{"app/[id]/{a,b}/e2e/yarn.lock", "app/[[]id]/[{]a,b[}]/e2e", true},
		{"packages/latest/package.json", "packages/latest/package.json", false},
		{"yarn.lock", "./yarn.lock", false},
	} {
		entry, isFixture := ExcludeFor(c.file)
		if entry != c.entry || isFixture != c.isFixture {
			t.Errorf("%s: got %s, %v", c.file, entry, isFixture)
		}
		if err := CheckGlob(entry); err != nil || !Skips([]string{entry}, c.file) || Skips([]string{entry}, "other/"+c.file) {
			t.Errorf("%s does not skip just %s: %v", entry, c.file, err)
		}
	}
}

func TestFindNotesPoliciesBranchLockfilesAndUsedGlobs(t *testing.T) {
	files := fstest.MapFS{
		".fscan.yaml": {}, "a/.fscan.yaml": {}, "a/pnpm-lock.topic.yaml": {}, "a/pnpm-lock.yaml.orig": {}, "b/yarn.lock": {},
		"docs/index.md": {}, "docs/node_modules/x/package.json": {}, "fixtures/deep/package.json": {}, "fixtures/.fscan.yaml": {},
	}
	got := Find(files, Options{Exclude: []string{"./fixtures", "docs", "absent", "yarn.lock"}})
	if !slices.Equal(got.Policies, []string{".fscan.yaml", "a/.fscan.yaml"}) ||
		!slices.Equal(got.Excluded, []string{"./fixtures", "yarn.lock"}) ||
		!slices.Equal(got.Lockfiles, []string{"a/pnpm-lock.topic.yaml"}) {
		t.Errorf("got %+v", got)
	}
}
