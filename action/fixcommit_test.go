package action_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func (f *fixFixture) isSigned() bool {
	return strings.Contains(f.git(f.gitHub.bare, "cat-file", "commit", fixBranch), signatureHeader)
}

func testSignedCommit(t *testing.T, f *fixFixture) {
	// The manifest is executable, and the lockfile is longer than an argument may be.
	must(t, os.Chmod(filepath.Join(f.origin, "package.json"), 0o755))
	f.commit(files{"package.json": strings.Replace(readFile(t, filepath.Join(f.origin, "package.json")),
		"{", `{"license": "`+strings.Repeat("x", 200_000)+`", `, 1)})
	f.git(f.origin, "push", "--quiet", "origin", "main")
	f.gitHub.enforce(ruleOfSignatures)
	f.advise(otherAdvisory, "other", "1.0.1")
	f.inputs["token"] = personalToken

	f.scheduled("opened", true)
	f.expectCommit(fixBranch, "package-lock.json", "package.json")
	expectText(t, "the tree", f.git(f.gitHub.bare, "ls-tree", fixBranch, "package.json"), "100755")
	if size := len(f.show("package-lock.json")); !f.isSigned() || size < 200_000 {
		t.Errorf("got signed=%t, and a lockfile of %d bytes", f.isSigned(), size)
	}

	// An App's token signs where the job's own cannot write.
	f.github["token"], f.inputs["token"] = readToken, token
	f.osv.Remove(otherAdvisory)
	f.scheduled("updated", true)
	f.expectPulls("open")
}

func testUnsignedCommit(t *testing.T, f *fixFixture) {
	f.gitHub.enforce(ruleOfSignatures)
	f.github["token"], f.inputs["token"] = readToken, personalToken
	r := f.scheduled("", false)
	r.expectCommand(t, "::notice", "GitHub signs only for")
	r.expectCommand(t, "::error", "A rule of the repository")
	r.expectCommand(t, "::error", "verified signatures")
	if strings.Contains(r.log, "The token needs") {
		t.Error("the token's permissions were blamed")
	}

	f.gitHub.enforce("")
	f.gitHub.with(func() { f.gitHub.blobLimit = 100 })
	f.scheduled("opened", true).expectCommand(t, "::notice", "too large")
	if f.isSigned() {
		t.Error("the commit is signed")
	}

	f.gitHub.enforce(ruleOfNoForce)
	f.advise(otherAdvisory, "other", "1.0.1")
	f.scheduled("", false).expectCommand(t, "::error", "Cannot force-push")
	f.expectPulls("open")
}

func testLabelsAndReviewers(t *testing.T, f *fixFixture) {
	f.inputs["labels"] = " needs review,@NOTES\n" + strings.Repeat("x", labelLimit+1) + "\n--silent $(it) *\n"
	f.inputs["reviewers"] = "stranger, @ada\n@acme/security grace"
	r := f.scheduled("opened", true)
	r.expectCommand(t, "::warning", "The label 'xxx")
	r.expectCommand(t, "::warning", "'stranger' could not be asked for a review. gh: Reviews may only")
	want := []string{"label needs review", "label @NOTES", "label --silent $(it) *", "user ada", "team security", "user grace"}
	if got := f.expectPulls("open").added; !slices.Equal(got, want) {
		t.Errorf("the pull request got %q, want %q", got, want)
	}
}

func testPackages(t *testing.T, f *fixFixture) {
	f.advise(otherAdvisory, "other", "1.0.1")
	f.inputs["packages"] = "leaf, --major\n*"
	expectText(t, "the log", f.scheduled("opened", true).log, "--package --major matches no", "--package * matches no")
	f.expectCommit(f.expectPulls("open").Head.Ref, "package-lock.json")

	// Another choice has its own pull request.
	f.inputs["packages"] = "other"
	f.scheduled("opened", true)
	f.expectCommit(f.expectPulls("open", "open").Head.Ref, "package-lock.json", "package.json")
}

func testWorkspaces(t *testing.T, f *fixFixture) {
	f.advise(leafAdvisory, "leaf", "1.0.1")
	f.advise(otherAdvisory, "other", "1.0.1")
	f.inputs["workspaces"] = "web app\n"
	if r := f.scheduled("opened", true); r.outputs["fixed"] != "1" {
		t.Errorf("got fixed=%q, want 1", r.outputs["fixed"])
	}
	f.expectCommit(f.expectPulls("open").Head.Ref, "package-lock.json", "web app/package.json")
}
