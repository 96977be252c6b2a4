// Package baseline holds the advisories that are built into the binary.
//
// baseline.tsv opens with "# date: YYYY-MM-DD", more comments and a header. Then
// comes one row for each advisory, package and interval, grouped by package.
package baseline

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/fscan-dev/fscan/internal/db/record"
)

//go:embed baseline.tsv
var table string

// The columns of baseline.tsv.
const (
	colID = iota
	colAliases
	colPackage
	colIntroduced
	colFixed
	colLastAffected
	colSeverity
	colVector
	colScore
	colCWE
	colPublished
	colSummary
	colURL
	columns
)

// contents is the table split into rows, which are parsed only when asked for.
type contents struct {
	rows      []string
	byPackage map[string][]string
	count     int
}

var load = sync.OnceValue(func() contents {
	c := contents{byPackage: make(map[string][]string, 64)}
	ids := make(map[string]bool, 256)
	for line := range strings.Lines(table) {
		id, rest, isRow := strings.Cut(line, "\t")
		if !isRow || id == "id" || strings.HasPrefix(id, "#") {
			continue
		}
		_, rest, _ = strings.Cut(rest, "\t")
		name, _, _ := strings.Cut(rest, "\t")
		c.rows = append(c.rows, line)
		c.byPackage[name] = append(c.byPackage[name], line)
		ids[id] = true
	}
	c.count = len(ids)
	return c
})

// Date returns the day up to which the baseline has its facts.
func Date() time.Time {
	first, _, _ := strings.Cut(table, "\n")
	return day(strings.TrimPrefix(first, "# date: "))
}

// Count returns the number of advisories.
func Count() int { return load().count }

// Lookup returns the records about one package.
func Lookup(name string) []record.Record { return parse(load().byPackage[name]) }

// All returns every record.
func All() []record.Record { return parse(load().rows) }

func parse(rows []string) []record.Record {
	if len(rows) == 0 {
		return nil
	}
	var records []record.Record
	position := make(map[string]int)
	for _, row := range rows {
		var cell [columns]string
		copy(cell[:], strings.Split(strings.TrimRight(row, "\r\n"), "\t"))
		i, seen := position[cell[colID]]
		if !seen {
			i = len(records)
			position[cell[colID]] = i
			score, _ := strconv.ParseFloat(cell[colScore], 64) // empty means unknown
			records = append(records, record.Record{
				ID: cell[colID], Aliases: list(cell[colAliases]),
				Summary: cell[colSummary], URL: cell[colURL],
				Severity: cell[colSeverity], Vector: cell[colVector], Score: score, CWEs: list(cell[colCWE]),
				Published: day(cell[colPublished]),
			})
		}
		interval := record.Range{From: cell[colIntroduced], To: cell[colFixed], Fixed: cell[colFixed]}
		if interval.From == "0" {
			interval.From = ""
		}
		if last := cell[colLastAffected]; last != "" {
			interval.To, interval.ToInclusive = last, true
		}
		affected := records[i].Entry(cell[colPackage])
		affected.Ranges = append(affected.Ranges, interval)
	}
	return records
}

func list(cell string) []string {
	if cell == "" {
		return nil
	}
	return strings.Split(cell, ",")
}

func day(cell string) time.Time {
	t, _ := time.Parse(time.DateOnly, cell) // empty means unknown
	return t
}
