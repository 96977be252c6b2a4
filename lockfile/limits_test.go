package lockfile_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/lockfile"
)

func TestFilesPastALimitAreRefused(t *testing.T) {
	const npm = `{"lockfileVersion":3,"packages":{"":{}}}`
	zeros := "[" + strings.Repeat("0,", doctree.MaxValues) + "0]"
	var requests strings.Builder
	for i := range 100_001 {
		fmt.Fprintf(&requests, `"p%d":"1",`, i)
	}
	// The first file is the one that is read, and the last the one to blame.
	for what, files := range map[string][]string{
		"JSON":                {"package-lock.json", `{"lockfileVersion":3,"x":` + zeros + "}"},
		"YAML":                {"pnpm-lock.yaml", "lockfileVersion: '9.0'\nx: " + zeros},
		"Yarn 1":              {"yarn.lock", yarnHeader + "a@1:\n" + strings.Repeat("  a b\n", doctree.MaxValues)},
		"entries":             {"yarn.lock", yarnHeader + strings.Repeat("a@1,", 250_000) + "a@2:\n  version \"1.0.0\"\n"},
		"a manifest's values": {"package-lock.json", npm, "package.json", `{"x":[` + strings.Repeat("0,", 200_000) + "0]}"},
		"a manifest's size":   {"package-lock.json", npm, "package.json", "{}" + strings.Repeat(" ", project.MaxSize)},
		"settings":            {"package-lock.json", npm, ".npmrc", strings.Repeat("\n", project.MaxSettingsSize+1)},
		"gaps":                {"package-lock.json", `{"lockfileVersion":3,"packages":{"":{},"node_modules/a":{"version":"1.0.0","dependencies":{` + requests.String() + "}}}}"},
	} {
		_, err := lockfile.Read(sample(files...), files[0])
		refusal, ok := errors.AsType[*lockfile.Error](err)
		if !ok || refusal.Path != files[len(files)-2] || !strings.Contains(refusal.Message, "limit of") {
			t.Errorf("%s: got %v", what, err)
		}
	}
}
