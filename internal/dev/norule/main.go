// Norule lists the advisories of a corpus of lockfiles that have no built-in usage rule, most findings first:
//
//	go run ./internal/dev/norule -db FILE FOLDER...
//
// The list is TSV, and the share of findings that rules cover follows on standard error. It uses no network.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"slices"

	"github.com/fscan-dev/fscan"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/usage"
)

func main() {
	log.SetFlags(0)
	options := fscan.Options{Offline: true, MaxAge: -1, NoUsage: true}
	flag.StringVar(&options.Database, "db", "", "the database `file` (default fscan's own)")
	flag.Parse()
	if options.Paths = flag.Args(); len(options.Paths) == 0 {
		log.Fatal("norule: name the folders that have the lockfiles")
	}
	r, err := fscan.Scan(context.Background(), options)
	if err != nil {
		log.Fatalf("norule: %v", err)
	}
	for _, problem := range r.Problems {
		log.Printf("norule: %s", problem)
	}
	flaws := slices.DeleteFunc(r.Findings, facts.IsMalware)
	if len(flaws) == 0 {
		log.Fatal("norule: nothing was found; check the folders and the database")
	}
	covered := writeWanted(os.Stdout, flaws, usage.BuiltinRules())
	log.Printf("Rules cover %d of %d findings (%.1f%%).", covered, len(flaws), 100*float64(covered)/float64(len(flaws)))
}

// writeWanted lists the advisories that have no rule, and counts the findings that have one.
func writeWanted(w io.Writer, findings []facts.Finding, rules *usage.Rules) (covered int) {
	withRule, without := lists.Partition(findings, func(f facts.Finding) bool {
		_, found := rules.Describe(f.Package.Name, append([]string{f.Advisory.ID}, f.Advisory.Aliases...))
		return found
	})
	name := func(f facts.Finding) string { return f.Advisory.ID + "\t" + f.Package.Name }
	wanted := lists.GroupBy(without, name)
	slices.SortFunc(wanted, func(a, b []facts.Finding) int {
		return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(name(a[0]), name(b[0])))
	})
	fmt.Fprintln(w, "id\tpackage\tfindings\tlockfiles")
	for _, same := range wanted {
		lockfiles := lists.Distinct(lists.Map(same, func(f facts.Finding) string { return f.Lockfile }))
		fmt.Fprintf(w, "%s\t%d\t%d\n", name(same[0]), len(same), len(lockfiles))
	}
	return len(withRule)
}
