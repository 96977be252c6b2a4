package scan

import (
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestEachProjectFileIsOpenedOnce(t *testing.T) {
	tree := join(corsApp("a", meetsTrigger), files{"a/.npmrc": "legacy-peer-deps=true\n", "a/pnpm-workspace.yaml": "packages: []\n"})
	dir := tree.Write(t, t.TempDir())
	var mutex sync.Mutex
	opens := map[string]int{}
	count := func(file string) {
		mutex.Lock()
		defer mutex.Unlock()
		opens[filepath.ToSlash(strings.TrimPrefix(file, dir))]++
	}
	r, err := scanIn(t, dir, Options{OnRead: count})
	if err != nil {
		t.Fatal(err)
	}
	if len(r.Findings) == 0 || r.Findings[0].Usage == nil || r.Findings[0].UpgradeTo == "" {
		t.Fatalf("the scan has no finding with usage evidence and a plan: %+v", r.Findings)
	}
	for _, file := range []string{"/a/package.json", "/a/.npmrc", "/a/pnpm-workspace.yaml"} {
		if opens[file] != 1 {
			t.Errorf("%s was opened %d times", file, opens[file])
		}
	}
}
