package project

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/fscan-dev/fscan/internal/files/doctree"
)

func flatten(node doctree.Node, above string) string {
	if node.Kind() == doctree.Scalar {
		return fmt.Sprintf("%d%s=%s ", node.Line(), above, node.Text())
	}
	text := ""
	for child := range node.All() {
		text += flatten(child, above+"/"+child.Key())
	}
	return text
}

func TestSettingsHaveOneShape(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{NPMSettings, "; a=0\na = 1 # note\nb=\"x#y\"\nc\n[s]\na=2\n", "2/a=1 3/b=x#y 4/c=true 6/[s]/a=2 "},
		{YarnSettings, "# a 0\na 1\n\"@s:b\" \"2\" # note\n", "2/a=1 3/@s:b=2 "},
		{BerrySettings, "a: 1\nb:\n  c: [2]\n", "1/a=1 3/b/c/=2 "},
		{BunSettings, "[a.b]\nc = 1\n[d]\ne = {f = [true]}\n[a]\ng.h = 'x'\n[[i]]\nj = 2\n", "2/a/b/c=1 6/a/g/h=x 4/d/e/f/=true 8/i//j=2 "},
		{"deno.jsonc", "{ // note\n\"a\": 1,}", "2/a=1 "},
	} {
		for _, text := range []string{c.text, "\ufeff" + strings.ReplaceAll(c.text, "\n", "\r\n")} {
			file := ReadFile(fstest.MapFS{c.file: {Data: []byte(text)}}, c.file)
			if got := flatten(file.Document, ""); got != c.want {
				t.Errorf("%q: got %q, %v; want %q", text, got, file.Err, c.want)
			}
		}
	}
}

func TestPNPMHooks(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{".pnpmfile.cjs", "", ".pnpmfile.cjs"},
		{NPMSettings, "pnpmfile=hooks.cjs", "a pnpmfile"},
		{NPMSettings, "; pnpmfile=hooks.cjs", ""},
		{PNPMSettings, "pnpmfile: [hooks.cjs]", "a pnpmfile"},
		{PNPMSettings, "configDependencies: {}", ""},
		{FileName, `{"pnpm": {"configDependencies": {"a": "1.0.0"}}}`, "configDependencies"},
	} {
		if got := PNPMHooks(fstest.MapFS{c.file: {Data: []byte(c.text)}}, "."); got != c.want {
			t.Errorf("%s with %q: got %q, want %q", c.file, c.text, got, c.want)
		}
	}
}

func TestFilesForgetPastTheirLimit(t *testing.T) {
	disk := fstest.MapFS{}
	files := FilesOf(disk)
	text := []byte("a=" + strings.Repeat("b", 100<<10))
	for i := range 1000 {
		name := fmt.Sprint(i, "/", NPMSettings)
		disk[name] = &fstest.MapFile{Data: text}
		ReadFile(files, name)
	}
	if kept := (len(files.memory.recent) + len(files.memory.older)) * len(text); kept > 2*(maxWeight+len(text)) {
		t.Errorf("kept %d bytes", kept)
	}
}
