package advisories_test

import (
	"errors"
	"fmt"
	"io/fs"
	"log"

	"github.com/fscan-dev/fscan/advisories"
)

func ExampleDatabase_Lookup() {
	known, err := advisories.Builtin().Lookup("fastify-csrf")
	if err != nil {
		log.Fatal(err)
	}
	for _, a := range known {
		if a.Affects("3.0.1") {
			fmt.Println(a.ID, a.Severity, "fixed in", a.FixedIn("3.0.1"))
		}
	}
	// Output: GHSA-rc4q-9m69-gqp8 medium fixed in 3.1.0
}

func ExampleDatabase_Find() {
	found, err := advisories.Builtin().Find("cve-2026-120215")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(found[0].ID, found[0].Package)
	// Output: GHSA-8c3j-mm64-257c @fastify/cors
}

func ExampleOpen() {
	db, err := advisories.Open("never-synced.db")
	if errors.Is(err, fs.ErrNotExist) {
		db = advisories.Builtin()
	} else if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	for _, source := range db.Sources() {
		fmt.Println(source.Name)
	}
	// Output: builtin
}

func ExampleAdvisory_Undecided() {
	a := advisories.Advisory{Unreadable: []advisories.Unreadable{{Text: "before the rewrite", Patched: []string{"2.0.0"}}}}
	fmt.Println(a.Affects("1.4.0"), a.Undecided("1.4.0"), a.Undecided("2.0.0"))
	// Output: false true false
}
