package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

const datePrefix = "# date: "

// table is the text of baseline.tsv.
type table struct {
	date string
	// head holds the credits and the names of the columns.
	head []string
	rows []row
}

// row is one interval of one advisory for one package.
type row struct {
	id, aliases, name string
	interval
	severity, vector, score, cwes, published, summary, url string
}

type interval struct{ introduced, fixed, lastAffected string }

func (r *row) cells() []*string {
	return []*string{
		&r.id, &r.aliases, &r.name, &r.introduced, &r.fixed, &r.lastAffected,
		&r.severity, &r.vector, &r.score, &r.cwes, &r.published, &r.summary, &r.url,
	}
}

func parseTable(text string) (table, error) {
	lines := strings.Split(strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n")
	date, ok := strings.CutPrefix(lines[0], datePrefix)
	if !ok {
		return table{}, errors.New("it does not open with its date")
	}
	t := table{date: date}
	for n, line := range lines[1:] {
		if strings.HasPrefix(line, "#") || strings.HasPrefix(line, "id\t") {
			t.head = append(t.head, line)
			continue
		}
		var r row
		values := strings.Split(line, "\t")
		if len(values) != len(r.cells()) {
			return table{}, fmt.Errorf("line %d has %d cells in place of %d", n+2, len(values), len(r.cells()))
		}
		for i, cell := range r.cells() {
			*cell = values[i]
		}
		t.rows = append(t.rows, r)
	}
	return t, nil
}

func (t table) write(w io.Writer) error {
	lines := append([]string{datePrefix + t.date}, t.head...)
	for _, r := range t.rows {
		var values []string
		for _, cell := range r.cells() {
			values = append(values, plaintext.Line(*cell))
		}
		lines = append(lines, strings.Join(values, "\t"))
	}
	_, err := io.WriteString(w, strings.Join(lines, "\n")+"\n")
	return err
}
