package fit

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"
)

// casesIn reads an archive whose files are named "CASE/PATH". A file that holds "-> TARGET" is a link.
func casesIn(t *testing.T, name string) map[string]fstest.MapFS {
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	cases := map[string]fstest.MapFS{}
	for _, file := range archive.Files {
		title, path, _ := strings.Cut(file.Name, "/")
		if cases[title] == nil {
			cases[title] = fstest.MapFS{}
		}
		cases[title][path] = &fstest.MapFile{Data: file.Data}
		if target, isLink := strings.CutPrefix(string(file.Data), "-> "); isLink {
			cases[title][path] = &fstest.MapFile{Data: []byte(strings.TrimSpace(target)), Mode: fs.ModeSymlink}
		}
	}
	return cases
}

func textOf(files fstest.MapFS, name string) string {
	text, _ := files.ReadFile(name)
	return strings.TrimSpace(string(text))
}

// side builds the project with the files under 1/ or 2/ as that major version of a package.
func side(files fstest.MapFS, name, major string) fstest.MapFS {
	folder := "node_modules/" + name + "/"
	if chosen := textOf(files, "folder"); chosen != "" {
		folder = chosen + "/"
	}
	manifest := fmt.Sprintf(`{"name": %q, "version": "%s.0.0"%s}`, name, major, textOf(files, major+"/fields"))
	project := fstest.MapFS{
		"package.json":          {Data: fmt.Appendf(nil, `{"dependencies": {%q: "*"}}`, name)},
		folder + "package.json": {Data: []byte(manifest)},
		folder + "index.js":     {Data: []byte("module.exports = function () {}; module.exports.a = () => {}")},
	}
	for path, file := range files {
		if inPackage, ok := strings.CutPrefix(path, major+"/"); ok {
			project[folder+inPackage] = file
		} else if !strings.HasPrefix(path, "1/") && !strings.HasPrefix(path, "2/") {
			project[path] = file
		}
	}
	return project
}

func worded(result Result) string {
	lines := []string{strings.TrimSpace(string(result.Verdict) + " " + result.Reason)}
	for _, b := range result.Breaks {
		lines = append(lines, fmt.Sprintf("%s:%d %s", b.Path, b.Line, b.Reason))
	}
	return strings.Join(lines, "\n")
}

func TestCompare(t *testing.T) {
	for title, files := range casesIn(t, "testdata/compare.txtar") {
		t.Run(title, func(t *testing.T) {
			settings := map[string]string{"name": "p", "node": "22.12.0"}
			for _, setting := range strings.Fields(textOf(files, "settings")) {
				key, value, _ := strings.Cut(setting, "=")
				settings[key] = value
			}
			name, forced := settings["name"], strings.Fields(settings["forced"])
			project := Project{Before: side(files, name, "1"), After: side(files, name, "2"), Node: settings["node"]}
			change := Change{Name: name, From: "1.0.0", To: "2.0.0", ByProject: len(forced) == 0, Forced: forced}
			if got, want := worded(Compare(t.Context(), project, []Change{change})[0]), textOf(files, "want"); got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		})
	}
}

func TestFastifyDemand(t *testing.T) {
	for title, files := range casesIn(t, "testdata/demands.txtar") {
		got := "none"
		if demand, ok := FastifyDemand(files); ok {
			got = fmt.Sprintf("%s:%d %s", demand.Path, demand.Line, demand.Range)
		}
		if want := textOf(files, "want"); got != want {
			t.Errorf("%s: got %s, want %s", title, got, want)
		}
	}
}
