package publishers

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/db/baseline"
	"github.com/fscan-dev/fscan/internal/db/record"
)

func load(t *testing.T, env map[string]string) *Table {
	t.Helper()
	table, err := Load(func(key string) string { return env[key] })
	if err != nil {
		t.Fatal(err)
	}
	return table
}

// packageOf returns what a repository's advisory about typed is taken to be about.
func packageOf(t *testing.T, table *Table, repository, typed string) string {
	t.Helper()
	list := table.Repositories([]string{repository})
	i := slices.IndexFunc(list, func(r Repository) bool { return r.Name == repository })
	if i < 0 {
		t.Fatalf("%s is not read", repository)
	}
	return list[i].Package(typed)
}

func TestARepositorySpeaksOnlyForWhatItPublishes(t *testing.T) {
	table := load(t, nil)
	for _, c := range []struct{ repository, typed, want string }{
		{"fastify/fastify", "Fastify", "fastify"},
		{"fastify/fastify", "@fastify/cors", ""},
		{"fastify/fastify-cors", "@fastify/cors", "@fastify/cors"},
		{"fastify/fastify-cors", "fastify-cors", "fastify-cors"},
		{"fastify/fastify-cors", "", "@fastify/cors"},
		{"fastify/fastify-cors", "fastify/cors", "@fastify/cors"},
		{"fastify/fastify-cors", "npm:@fastify/cors", "@fastify/cors"},
		{"fastify/fastify-cors", "fastify/fastify-cors", "@fastify/cors"},
		{"fastify/fastify-cors", "@fastify/fastify-cors", "@fastify/cors"},
		{"expressjs/express", "expressjs/express", "express"},
		{"fastify/fastify-cors", "fastify/jwt", ""},
		{"fastify/fastify-cors", "@fastify/jwt", ""},
		{"fastify/fastify-cors", "lodash", ""},
		{"fastify/aws-lambda-fastify", "@fastify/aws-lambda", "@fastify/aws-lambda"},
		{"fastify/point-of-view", "@fastify/view", "@fastify/view"},
		{"fastify/busboy", "busboy", ""},
		{"nestjs/nest", "@nestjs/platform-fastify", "@nestjs/platform-fastify"},
		{"expressjs/express", "fastify", ""},
		// Repositories that the table lacks.
		{"fastify/fastify-fx", "@fastify/fx", "@fastify/fx"},
		{"fastify/fast-fx", "fast-fx", "fast-fx"},
		{"fastify/fx-tools", "@fastify/fx-other", "@fastify/fx-other"},
		{"fastify/fx-tools", "@fastify/cors", ""},
		{"fastify/fx-tools", "fastify", ""},
		{"fastify/lodash", "lodash", ""},
	} {
		if got := packageOf(t, table, c.repository, c.typed); got != c.want {
			t.Errorf("%s naming %q = %q, want %q", c.repository, c.typed, got, c.want)
		}
	}
}

func TestUsersExtendTheTable(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "fscan"), 0o755); err != nil {
		t.Fatal(err)
	}
	file := "\ufeff# ours\r\nFx/Mono @fx/* # all of it\r\n"
	if err := os.WriteFile(filepath.Join(dir, "fscan", "repositories.txt"), []byte(file), 0o644); err != nil {
		t.Fatal(err)
	}
	table := load(t, map[string]string{"XDG_CONFIG_HOME": dir, variable: "fx/one=fx-a,fx-b; koajs/koa=fx-koa"})
	for _, c := range [][2]string{{"fx/mono", "@fx/any"}, {"fx/one", "fx-b"}, {"koajs/koa", "fx-koa"}, {"koajs/koa", "koa"}} {
		if got := packageOf(t, table, c[0], c[1]); got != c[1] {
			t.Errorf("%s naming %q = %q", c[0], c[1], got)
		}
	}

	t.Chdir(dir)
	for _, r := range load(t, map[string]string{"XDG_CONFIG_HOME": "."}).Repositories(nil) {
		if r.Name == "fx/mono" {
			t.Error("a table in the working directory was read")
		}
	}
}

func TestBadEntriesAreRefused(t *testing.T) {
	for _, entry := range []string{"fx/one", "one=fx-a", "fx/../../user=fx-a", "fx/one=*", `fx/one="fx-a"`, "fx/one=fx-a@1", "fx/one=fx-a fx/two=fx-b"} {
		_, err := Load(func(key string) string { return map[string]string{variable: entry}[key] })
		if err == nil || !strings.Contains(err.Error(), variable+":1") {
			t.Errorf("%q: got %v", entry, err)
		}
	}
}

func TestTheBaselinesPackagesHaveAPublisher(t *testing.T) {
	table := load(t, nil)
	// A repository that the table lacks stands for the organisation's future ones.
	repositories := append(table.repositories, table.Repositories([]string{"fastify/fx"})...)
	for _, r := range baseline.All() {
		for _, a := range r.Affected {
			publishes := func(r Repository) bool { return r.Package(a.Package) != "" }
			if !record.IsMAL(r.ID) && !slices.ContainsFunc(repositories, publishes) {
				t.Errorf("no repository speaks for %s", a.Package)
			}
		}
	}
}

func TestTheBuiltInTableIsWellFormed(t *testing.T) {
	if err := new(Table).add("the built-in table", builtIn, false); err != nil {
		t.Error(err)
	}
}
