package edit

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSetChangesNothingElse(t *testing.T) {
	for _, c := range []struct{ name, file, text, path, value, want string }{
		{"replace", "package.json", "{\n\t\"z\": 1, // Why.\n\t\"d\": {\"a\" :  \"^1.0.0\"}\n}", "d a", ">=1.0.1", "{\n\t\"z\": 1, // Why.\n\t\"d\": {\"a\" :  \">=1.0.1\"}\n}"},
		{"mark and CRLF", "package.json", "\ufeff{\r\n    \"name\": \"é\"\r\n}\r\n", "overrides mid a@<2", "1.0.1",
			"\ufeff{\r\n    \"name\": \"é\",\r\n    \"overrides\": {\r\n        \"mid\": {\r\n            \"a@<2\": \"1.0.1\"\r\n        }\r\n    }\r\n}\r\n"},
		{"empty object", "package.json", "{\n  \"o\": {}\n}\n", "o a", "1", "{\n  \"o\": {\n    \"a\": \"1\"\n  }\n}\n"},
		{"one line", "package.json", `{"o":{"b":"2"}}`, "o a", "1", `{"o":{"b":"2","a": "1"}}`},
		{"the last duplicate", "package.json", `{"a":"1","a":"2"}`, "a", "3", `{"a":"1","a":"3"}`},
		{"quoted", "settings.yaml", "# Top.\ncatalog:\n  'é': \"^1.0.0\" # Why.\n", "catalog é", "^1.0.1", "# Top.\ncatalog:\n  'é': \"^1.0.1\" # Why.\n"},
		{"plain that needs quotes", "settings.yaml", "catalog:\n  a: 1.x\n", "catalog a", ">=1.0.1", "catalog:\n  a: '>=1.0.1'\n"},
		{"anchor", "settings.yaml", "catalog:\n  a: &v1 1\n  b: *v1\n", "catalog b", "^1.0.1", "catalog:\n  a: &v1 ^1.0.1\n  b: *v1\n"},
		{"new file", "settings.yaml", "", "overrides @s/m@1.0.0>a", "1.0.1", "overrides:\n  '@s/m@1.0.0>a': 1.0.1\n"},
		{"no last newline", "settings.yaml", "packages:\r\n  - a", "overrides a", "1.0.1", "packages:\r\n  - a\r\noverrides:\r\n  a: 1.0.1\r\n"},
		{"among others", "settings.yaml", "overrides:\n    b: 2.0.0\n\n# Next.\nz: 1\n", "overrides a", "1.0.1", "overrides:\n    b: 2.0.0\n    a: 1.0.1\n\n# Next.\nz: 1\n"},
		{"empty key", "settings.yaml", "overrides:\nz: 1\n", "overrides a", "1.0.1", "overrides:\n  a: 1.0.1\nz: 1\n"},
		{"flow", "settings.yaml", "overrides: {b: 2.0.0}\n", "overrides a", "1.0.1", "overrides: {a: '1.0.1', b: 2.0.0}\n"},
	} {
		f := Files{c.file: []byte(c.text)}
		if err := f.Set(Field{c.file, strings.Fields(c.path), c.value}); err != nil || string(f[c.file]) != c.want {
			t.Errorf("%s: %v\n got %q\nwant %q", c.name, err, f[c.file], c.want)
		}
	}
}

func TestSetRefusesWhatItCannotKeep(t *testing.T) {
	for file, text := range map[string]string{"package.json": `{"o": "text"}`, "settings.yaml": "o: [a]\n", "broken.json": `{"o":`} {
		f := Files{file: []byte(text)}
		if err := f.Set(Field{file, []string{"o", "a"}, "1"}); err == nil || !strings.Contains(err.Error(), file) || string(f[file]) != text {
			t.Errorf("%s: got %v and %q", file, err, f[file])
		}
	}
}

func TestEverySetValueReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		file := rapid.SampledFrom([]string{"package.json", "settings.yaml"}).Draw(t, "file")
		f := Files{"package.json": []byte("{\n  \"name\": \"app\"\n}\n"), "settings.yaml": []byte("name: app # Kept.\n")}
		want := map[[2]string]string{}
		for range rapid.IntRange(1, 6).Draw(t, "edits") {
			key := [2]string{rapid.SampledFrom([]string{"overrides", "catalog"}).Draw(t, "section"), rapid.StringMatching(`[@*]?[ab][/>@]?[ab]?`).Draw(t, "key")}
			want[key] = rapid.StringMatching(`(\^|~|>=|npm:@a/b@)?[12]\.0\.[01]`).Draw(t, "value")
			if err := f.Set(Field{file, key[:], want[key]}); err != nil {
				t.Fatal(err)
			}
		}
		for key, value := range want {
			if got, _ := f.Get(file, key[:]...); got.Value != value {
				t.Fatalf("%v is %q, want %q in\n%s", key, got.Value, value, f[file])
			}
		}
		if got := len(f.Fields(file)); got != len(want)+1 {
			t.Fatalf("%d values, want %d in\n%s", got, len(want)+1, f[file])
		}
	})
}

func TestDeleteChangesNothingElse(t *testing.T) {
	for _, c := range []struct{ name, file, text, path, want string }{
		{"first", "a.json", "{\n  \"o\": {\n    \"a\": \"1\",\n    \"b\": \"2\"\n  }\n}\n", "o a", "{\n  \"o\": {\n    \"b\": \"2\"\n  }\n}\n"},
		{"last", "a.json", "\ufeff{\r\n\t\"a\": \"1\", // Why.\r\n\t\"b\": \"2\"\r\n}", "b", "\ufeff{\r\n\t\"a\": \"1\" // Why.\r\n}"},
		{"only", "a.json", "{\n  \"n\": \"x\",\n  \"o\": {\n    \"m\": {\"a\": \"1\"}\n  }\n}\n", "o m a", "{\n  \"n\": \"x\"\n}\n"},
		{"only, with a comment", "a.json", "{\"o\": {\n // Why.\n \"a\": \"1\"\n}}", "o a", "{\"o\": {\n // Why.\n}}"},
		{"one line", "a.json", `{"a": "1", "b": "2", "c": "3"}`, "b", `{"a": "1", "c": "3"}`},
		{"last on one line", "a.json", `{"a": "1", "b": "2" }`, "b", `{"a": "1" }`},
		{"block", "a.yaml", "o:\n  # Above.\n  'a@<2': \"1\" # Why.\n  b: 2\nz: 1\n", "o a@<2", "o:\n  # Above.\n  # Why.\n  b: 2\nz: 1\n"},
		{"only in a block", "a.yaml", "y: 1\r\no:\r\n  a: ^1\r\nz: 1\r\n", "o a", "y: 1\r\nz: 1\r\n"},
		{"flow", "a.yaml", "o: {a: '1', b: 2}\n", "o b", "o: {a: '1'}\n"},
	} {
		f := Files{c.file: []byte(c.text)}
		if err := f.Delete(c.file, strings.Fields(c.path)...); err != nil || string(f[c.file]) != c.want {
			t.Errorf("%s: %v\n got %q\nwant %q", c.name, err, f[c.file], c.want)
		}
	}
}

func TestDeleteKeepsAnAnchorThatOthersUse(t *testing.T) {
	const text = "o:\n  a: &v 1\nz: *v\n"
	f := Files{"a.yaml": []byte(text)}
	if err := f.Delete("a.yaml", "o", "a"); err == nil || string(f["a.yaml"]) != text {
		t.Errorf("got %v and %q", err, f["a.yaml"])
	}
}

func TestDeleteFindsACommaBehindAComment(t *testing.T) {
	f := Files{"a.json": []byte("{\n \"a\": \"1\" /* One, two. */,\n \"b\": \"2\",\n}\n")}
	if err := f.Delete("a.json", "a"); err != nil || string(f["a.json"]) != "{\n /* One, two. */\n \"b\": \"2\",\n}\n" {
		t.Errorf("got %v and %q", err, f["a.json"])
	}
}
