package lockfile_test

import (
	"errors"
	"fmt"
	"log"
	"os"
	"testing/fstest"

	"github.com/fscan-dev/fscan/lockfile"
)

func ExampleRead() {
	graph, err := lockfile.Read(os.DirFS("testdata/cases/npm4-patched"), "package-lock.json")
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range graph.Packages {
		if p.Source == lockfile.Registry {
			fmt.Println(p.Name, p.Version, p.Scope)
		}
	}
	// Output:
	// fx-assert 1.0.0 dev
	// fx-leaf 1.2.0 prod
	// fx-test 1.0.0 dev
	// fx-util 1.0.0 prod
}

func ExampleGraph_Only() {
	graph, err := lockfile.Read(os.DirFS("testdata/cases/pnpm9-workspace-catalogs"), "pnpm-lock.yaml")
	if err != nil {
		log.Fatal(err)
	}
	for _, root := range graph.Roots {
		if graph.Packages[root].Name != "fx-shared" {
			continue
		}
		for _, p := range graph.Only([]int{root}).Packages {
			fmt.Println(p.Name, p.Version, p.Scope)
		}
	}
	// Output:
	// fx-shared 1.0.0 prod
	// fx-extra 1.0.0 prod
	// fx-leaf 1.2.0 dev
	// fx-leaf 2.0.0 dev
	// fx-util 1.0.0 dev
}

func ExampleError() {
	files := fstest.MapFS{"yarn.lock": {Data: []byte("# yarn lockfile v1\n<<<<<<< HEAD\n")}}
	_, err := lockfile.Read(files, "yarn.lock")
	if refusal, ok := errors.AsType[*lockfile.Error](err); ok {
		fmt.Println(refusal.Line, refusal.Message)
	}
	// Output: 2 unresolved merge conflict; resolve it, then run `yarn install`
}

func ExampleGap() {
	files := fstest.MapFS{
		"package.json": {Data: []byte(`{"dependencies": {"fastify": "^5.0.0"}}`)},
		"yarn.lock":    {Data: []byte("# yarn lockfile v1\n")},
	}
	graph, err := lockfile.Read(files, "yarn.lock")
	if err != nil {
		log.Fatal(err)
	}
	for _, gap := range graph.Gaps {
		fmt.Printf("%s:%d: %s\n", gap.Path, gap.Line, gap.Message)
	}
	// Output: package.json:1: fastify@^5.0.0 is declared here but yarn.lock does not lock it, so it was not checked; run `yarn install`
}
