// Package list writes the table of fscan list.
package list

import (
	"cmp"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/fscan-dev/fscan/internal/scan"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// Write gives a row to each package.
func Write(w io.Writer, listing *scan.Listing) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if len(listing.Packages) > 0 {
		fmt.Fprintln(table, "NAME\tVERSION\tSCOPE\tSOURCE\tLOCATION")
	}
	for _, p := range listing.Packages {
		location := p.Lockfile
		if p.Line > 0 {
			location = fmt.Sprintf("%s:%d", p.Lockfile, p.Line)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n",
			plaintext.Line(p.Name), plaintext.Line(cmp.Or(p.Version, "-")), p.Scope, p.Source, plaintext.Line(location))
	}
	fmt.Fprintf(table, "%s.\n", plaintext.Count(len(listing.Packages), "package"))
	return table.Flush()
}
