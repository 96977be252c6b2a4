package doctree

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

// render writes nodes as key@line=value, with {} and [] around children.
func render(nodes ...Node) string {
	var out strings.Builder
	var write func(Node)
	write = func(n Node) {
		fmt.Fprintf(&out, "%s@%d", n.Key(), n.Line())
		brackets := map[Kind]string{Map: "{}", List: "[]"}[n.Kind()]
		if brackets == "" {
			fmt.Fprintf(&out, "=%q ", n.Text())
			return
		}
		out.WriteByte(brackets[0])
		for child := range n.All() {
			write(child)
		}
		out.WriteByte(brackets[1])
	}
	for _, n := range nodes {
		write(n)
	}
	return out.String()
}

// filesNamed returns the content of the files below dir with one of the names.
func filesNamed(t testing.TB, dir string, names ...string) [][]byte {
	t.Helper()
	var files [][]byte
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		for _, name := range names {
			if err == nil && entry.Name() == name {
				var data []byte
				data, err = os.ReadFile(path)
				files = append(files, data)
			}
		}
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("no %v in %s: %v", names, dir, err)
	}
	return files
}

func fixtures(t testing.TB, names ...string) [][]byte {
	return filesNamed(t, filepath.Join(testenv.Root(t), "lockfile", "testdata"), names...)
}

// yamlSubset holds each form that must not fall back to the library.
var yamlSubset = []string{
	`"a\"": "\U0001F64C \xe9\u00e9\n\\"` + "\n",
	"a: 1\nb:\n  c: 'it''s' # note\n  d: \"x\"\ne:\n",
	"---\na: {b: c, d: [e, 'f'], g: {}}\n---\n\n---\nb: []\r\n",
	"a:\n- b\n- c: d\n  e: f\n- - g\nh: -1\n",
	"? 'long'\n: a:\n    b: c\n? \"d\"\n:\n  e: f\n? g\n: {}\n",
	"a: |-\n  one\n\n    two\n# note\nb: |\n  three\n\nc: é\n",
	"a:\n  {\n    b: https://h/x#y,\n    c: d,\n  }\ne:\n  f\n",
}

func TestSubsetReadsWhatManagersWrite(t *testing.T) {
	for _, text := range yamlSubset {
		if !sameAsLibrary(t, []byte(text)) {
			t.Errorf("fell back to the library: %q", text)
		}
	}
}

func TestSubsetReadsTheCorpus(t *testing.T) {
	for _, data := range filesNamed(t, testenv.Shared(t, "lockfiles"), "pnpm-lock.yaml", "yarn.lock") {
		if !bytes.Contains(data, []byte("yarn lockfile v1")) && !sameAsLibrary(t, data) {
			t.Errorf("fell back to the library: %.200q", data)
		}
	}
}

// sameAsLibrary reports whether the subset parser took data, and fails the test
// if the library reads it otherwise.
func sameAsLibrary(t *testing.T, data []byte) bool {
	t.Helper()
	got, ok := parseYAMLSubset(data)
	if !ok {
		return false
	}
	want, err := parseAnyYAML(data)
	if err != nil && slices.ContainsFunc(bytes.Split(data, []byte("\n")), func(line []byte) bool { return len(line) > 1024 }) {
		return true // See simpleKey.
	}
	if err != nil && bytes.Contains(data, []byte("?")) {
		// See mayEndPlain. The rest of the file must still be valid.
		_, err = parseAnyYAML(questionMarksAsLetters(data))
		want = got
	}
	if err != nil {
		t.Fatalf("the library refuses %.500q: %v", data, err)
	}
	if got, want := render(got...), render(want...); got != want {
		t.Fatalf("%.500q\n got %.500s\nwant %.500s", data, got, want)
	}
	return true
}

// questionMarksAsLetters replaces each "?" that does not introduce a key.
func questionMarksAsLetters(data []byte) []byte {
	var out []byte
	for line := range bytes.Lines(data) {
		rest := line
		for len(rest) > 1 && (rest[0] == ' ' || bytes.IndexByte([]byte("-:?"), rest[0]) >= 0 && rest[1] == ' ') {
			rest = rest[1:]
		}
		out = append(append(out, line[:len(line)-len(rest)]...), bytes.ReplaceAll(rest, []byte("?"), []byte("q"))...)
	}
	return out
}

func FuzzYAML(f *testing.F) {
	for _, text := range yamlSubset {
		f.Add([]byte(text))
	}
	for _, data := range fixtures(f, "pnpm-lock.yaml", "yarn.lock") {
		f.Add(data[:min(len(data), 600)])
	}
	f.Add([]byte("a: &x {b: c}\nd: {<<: *x}\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if !sameAsLibrary(t, data) {
			var refusal *Error
			if _, err := ParseYAML(data); err != nil && !errors.As(err, &refusal) {
				t.Fatalf("error without a line: %v", err)
			}
		}
	})
}

func FuzzJSON(f *testing.F) {
	for _, data := range fixtures(f, "bun.lock", "package.json") {
		f.Add(data)
	}
	f.Add([]byte("/* a */ {\"b\\\"\": [1, null, true,], // c\n \"\": {},}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := ParseJSON(data)
		// hujson wants a newline after a last comment, and valid UTF-8 in comments.
		standard, libraryErr := hujson.Standardize(append(bytes.Clone(data), '\n'))
		if !utf8.Valid(data) || bytes.ContainsAny(data, "\u2028\u2029") || bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > MaxDepth {
			return
		}
		if (err == nil) != (libraryErr == nil) {
			t.Fatalf("%q: error %v, and hujson's is %v", data, err, libraryErr)
		}
		if want, _ := ParseJSON(standard); err == nil && render(got) != render(want) {
			t.Fatalf("%q\n got %s\nwant %s", data, render(got), render(want))
		}
	})
}

func parseAs(syntax, text string) (nodes []Node, err error) {
	var node Node
	switch syntax {
	case "json":
		node, err = ParseJSON([]byte(text))
	case "yarn":
		node, err = ParseYarn([]byte(text))
	default:
		if nodes, err = ParseYAML([]byte(text)); err != nil {
			return nil, err
		}
		return nodes, nodes[0].CheckKeys()
	}
	if err != nil {
		return nil, err
	}
	return []Node{node}, node.CheckKeys()
}

func TestParse(t *testing.T) {
	for _, c := range []struct{ syntax, text, want string }{
		{"json", "{\n\"a\":\n[1,\n\"\\u0041\"], \"\\/\": null,\n\"\":\n{}}", `@1{a@2[@3="1" @4="A" ]/@4="" @5{}}`},
		{"json", "// one\n{\"a\": \"//\", /* two\n*/ \"b\": [true,],}", `@2{a@2="//" b@3[@3="true" ]}`},
		{"yaml", "a: {tarball: https://h/x.tgz?y=1}\n", `@1{a@1{tarball@1="https://h/x.tgz?y=1" }}`},
		{"yaml", "a: &x {b: c, d: e}\nf:\n  <<: *x\n  d: g\n", `@1{a@1{b@1="c" d@1="e" }f@2{d@4="g" b@1="c" }}`},
		{"yaml", "a: \"\\x41\"\nb: >-\n  c\n  d\n", `@1{a@1="A" b@2="c d" }`},
		{"yarn", "# c\n\"a@1\", b@2: # d\r\n\tv \"1\" # e\n\t\"w\" x y\n\tm:\n\t\t'k': \"\\\"\"\n", `@1{"a@1", b@2@2{v@3="1" w@4="x y" m@5{k@6="\"" }}}`},
	} {
		if nodes, err := parseAs(c.syntax, c.text); err != nil || render(nodes...) != c.want {
			t.Errorf("%s %q\n got %s, %v\nwant %s", c.syntax, c.text, render(nodes...), err, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	laughs := "a0: &a0 [x, x]\n"
	for i := 1; i < 60; i++ {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
	}
	var wide strings.Builder
	for i := 40; i > 0; i-- {
		fmt.Fprintf(&wide, "k%d: x\n", i)
	}
	for _, c := range []struct{ syntax, text, want string }{
		{"json", "{\"a\": 1,\n\"b\": [\n", "line 2: the file is truncated"},
		{"json", "{\"a\": 1,\n\"b\" 2}", "line 2: invalid JSON"},
		{"json", "{}\n{}", "line 2: invalid JSON: text follows"},
		{"json", "{\"a\": {\"b\": 1,\n\"\\u0062\": 2}}", `line 2: duplicate key "b", first seen on line 1`},
		{"json", strings.Repeat("[", 100_000), "nesting is deeper"},
		{"yaml", "a: " + strings.Repeat("[", 2000) + strings.Repeat("]", 2000), "nesting is deeper"},
		{"yaml", "a: " + strings.Repeat("[", 100_000), "nesting is deeper"},
		{"yaml", "a: &x [*x]\n", "nesting is deeper"},
		{"yaml", "a: &x {<<: *x}\n", "nesting is deeper"},
		{"yaml", laughs, "aliases expand past the limit"},
		{"yaml", "a: b\nc: 'd", "line 2: the file is truncated"},
		{"yaml", "a: b\nc: d: e\nf: g\n", "line 2: invalid YAML"},
		{"yaml", wide.String() + "k39: y\n", `line 41: duplicate key "k39", first seen on line 2`},
		{"yarn", "a:\n  v \"1", "line 2: the file is truncated"},
		{"yarn", "a:\n    v 1\n  w 2\n", "line 3: invalid yarn.lock syntax"},
	} {
		if _, err := parseAs(c.syntax, c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %.60q: error %v, want %q", c.syntax, c.text, err, c.want)
		}
	}
}

func BenchmarkYAML(b *testing.B) {
	data := filesNamed(b, testenv.Shared(b, "lockfiles", "real", "trpc-trpc"), "pnpm-lock.yaml")[0]
	for label, parse := range map[string]func([]byte) ([]Node, error){"subset": ParseYAML, "library": parseAnyYAML} {
		b.Run(label, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				if _, err := parse(data); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkJSONWithTrailingCommas(b *testing.B) {
	data := filesNamed(b, testenv.Shared(b, "lockfiles", "real", "honojs-hono"), "bun.lock")[0]
	b.Run("whole parse", func(b *testing.B) {
		b.SetBytes(int64(len(data)))
		for b.Loop() {
			if _, err := ParseJSON(data); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("hujson alone", func(b *testing.B) {
		b.SetBytes(int64(len(data)))
		for b.Loop() {
			if _, err := hujson.Standardize(bytes.Clone(data)); err != nil {
				b.Fatal(err)
			}
		}
	})
}
