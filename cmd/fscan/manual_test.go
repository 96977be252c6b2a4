package main

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
	"github.com/fscan-dev/fscan/internal/facts"
)

// TestReferenceTablesAreCurrent compares the manual's generated tables with the code.
// With -update it rewrites them.
func TestReferenceTablesAreCurrent(t *testing.T) {
	const name = "docs/reference.md"
	page := repositoryText(t, name)
	for title, table := range map[string]string{
		"flags":         flagTable(),
		"codes":         codeTable(),
		"action inputs": actionInputTable(t),
	} {
		start := "<!-- generated: " + title + " -->\n"
		const end = "<!-- end -->\n"
		before, rest, _ := strings.Cut(page, start)
		written, after, found := strings.Cut(rest, end)
		if !found {
			t.Fatalf("%s has no place for the table of %s", name, title)
		}
		table = "\n" + table + "\n"
		if written != table && !*update {
			t.Errorf("the table of %s in %s is outdated; run go test ./cmd/fscan -run %s -update", title, name, t.Name())
		}
		page = before + start + table + end + after
	}
	if *update {
		testenv.Files{name: page}.Write(t, testenv.Root(t))
	}
}

// flagTable has one row for a flag that means the same to several commands.
func flagTable() string {
	type row struct{ flag, meaning string }
	var rows []row
	commands := map[row][]string{}

	var visit func(*cobra.Command)
	visit = func(command *cobra.Command) {
		name := "scan"
		if command.HasParent() {
			name = strings.TrimPrefix(command.CommandPath(), "fscan ")
		}
		command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if flag.Hidden || flag.Name == "help" {
				return
			}
			key := row{flagSyntax(flag), flagMeaning(flag)}
			if commands[key] == nil {
				rows = append(rows, key)
			}
			commands[key] = append(commands[key], name)
		})
		for _, sub := range command.Commands() {
			visit(sub)
		}
	}
	visit((&app{stdout: io.Discard, stderr: io.Discard}).rootCommand())

	table := tableHead("Flag", "Commands", "Meaning")
	for _, key := range rows {
		table += tableRow(key.flag, strings.Join(commands[key], ", "), key.meaning)
	}
	return table
}

func flagSyntax(flag *pflag.Flag) string {
	syntax := "--" + flag.Name
	if value, _ := pflag.UnquoteUsage(flag); value != "" && flag.NoOptDefVal != "" {
		syntax += "[=" + value + "]"
	} else if value != "" {
		syntax += " " + value
	}
	if flag.Shorthand != "" {
		return "`-" + flag.Shorthand + "`, `" + syntax + "`"
	}
	return "`" + syntax + "`"
}

func flagMeaning(flag *pflag.Flag) string {
	_, meaning := pflag.UnquoteUsage(flag)
	if !slices.Contains([]string{"", "[]", "false", "0"}, flag.DefValue) {
		meaning += " (default " + flag.DefValue + ")"
	}
	return meaning
}

func codeTable() string {
	table := tableHead("Code", "Kind", "Cause")
	for _, code := range facts.Codes {
		table += tableRow("`"+string(code.Code)+"`", string(code.Kind), code.Meaning)
	}
	return table
}

func actionInputTable(t *testing.T) string {
	// A node keeps the inputs in the file's order.
	var action struct{ Inputs yaml.Node }
	if err := yaml.Unmarshal([]byte(repositoryText(t, "action.yml")), &action); err != nil {
		t.Fatal(err)
	}
	table := tableHead("Input", "Meaning")
	for pair := range slices.Chunk(action.Inputs.Content, 2) {
		var input struct{ Description, Default string }
		if err := pair[1].Decode(&input); err != nil {
			t.Fatal(err)
		}
		if input.Default != "" {
			input.Description += " Default: `" + input.Default + "`."
		}
		table += tableRow("`"+pair[0].Value+"`", input.Description)
	}
	return table
}

func tableHead(titles ...string) string {
	return tableRow(titles...) + tableRow(slices.Repeat([]string{"---"}, len(titles))...)
}

func tableRow(cells ...string) string {
	row := "|"
	for _, cell := range cells {
		row += fmt.Sprintf(" %s |", strings.ReplaceAll(cell, "|", `\|`))
	}
	return row + "\n"
}

var (
	codeBlock    = regexp.MustCompile("(?s)```.*?```")
	markdownLink = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	pageMention  = regexp.MustCompile(`\b(docs/[a-z/-]+\.md(?:#[a-z0-9-]+)?)`)
	headingLine  = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor  = regexp.MustCompile(`[^a-z0-9 _-]`)
)

// TestLinksToTheManualLeadSomewhere checks the pages' own links, and each page that
// code, a schema or a workflow names.
func TestLinksToTheManualLeadSomewhere(t *testing.T) {
	checked := 0
	check := func(from, folder, link string) {
		checked++
		file, anchor, _ := strings.Cut(link, "#")
		target := path.Join(folder, cmp.Or(file, path.Base(from)))
		if _, err := fs.Stat(os.DirFS(testenv.Root(t)), target); err != nil {
			t.Errorf("%s links to %s, which does not exist", from, link)
		} else if anchor != "" && !slices.Contains(anchors(repositoryText(t, target)), anchor) {
			t.Errorf("%s links to %s, which has no such heading", from, link)
		}
	}
	for _, name := range projectFiles(t) {
		switch path.Ext(name) {
		case ".md":
			prose := codeBlock.ReplaceAllString(repositoryText(t, name), "")
			for _, link := range markdownLink.FindAllStringSubmatch(prose, -1) {
				if !strings.Contains(link[1], "://") {
					check(name, path.Dir(name), link[1])
				}
			}
		case ".go", ".json", ".yml", ".yaml", ".sh":
			for _, mention := range pageMention.FindAllString(repositoryText(t, name), -1) {
				check(name, ".", mention)
			}
		}
	}
	if checked == 0 {
		t.Error("found no link to check")
	}
}

// projectFiles leaves out tests and their data, which name pages that do not exist,
// and what tools install or build.
func projectFiles(t *testing.T) []string {
	var names []string
	err := fs.WalkDir(os.DirFS(testenv.Root(t)), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", ".ci", "dist", "node_modules", "testdata"}, entry.Name()):
			return fs.SkipDir
		case entry.Type().IsRegular() && !strings.HasSuffix(name, "_test.go"):
			names = append(names, name)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}

// anchors names a page's headings as GitHub does.
func anchors(page string) []string {
	var names []string
	for _, heading := range headingLine.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		words := notInAnchor.ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}

func repositoryText(t *testing.T, name string) string {
	t.Helper()
	text, err := fs.ReadFile(os.DirFS(testenv.Root(t)), name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}
