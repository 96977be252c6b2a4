package matcher_test

import (
	"fmt"
	"log"
	"os"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/matcher"
)

func ExampleMatch() {
	graph, err := lockfile.Read(os.DirFS("../testdata/demo"), "package-lock.json")
	if err != nil {
		log.Fatal(err)
	}
	known := map[string][]advisories.Advisory{
		"@fastify/reply-from": {{ID: "EXAMPLE-1", Ranges: []advisories.Range{{To: "12.8.1"}}}},
	}
	for _, result := range matcher.Match(graph, known) {
		fmt.Println(result.Affected[0].ID, result.Scope, result.Paths[0])
	}
	// Output: EXAMPLE-1 prod [gateway @fastify/http-proxy@11.6.2 @fastify/reply-from@12.6.5]
}

func ExamplePackages() {
	graph, err := lockfile.Read(os.DirFS("../testdata/demo"), "package-lock.json")
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range matcher.Packages(graph) {
		if p.Direct && p.Scope == lockfile.Dev {
			fmt.Println(p.Name, p.Version, p.Checkable())
		}
	}
	// Output:
	// minimist 1.2.5 true
	// pino-pretty 11.2.2 true
	// supertest 6.3.4 true
}
