package report

import (
	"fmt"
	"io"
	"time"
)

// Format names an output format.
type Format string

// The output formats.
const (
	JSON Format = "json"
)

// Options holds what a format needs beyond the report. The zero value is usable.
type Options struct {
	// Version is fscan's own version.
	Version string
	// Now is the time of the scan, against which the data's age is told.
	Now time.Time
	// RepositoryPath turns a path of the report into one relative to the
	// repository's root, for the formats that CI services read. Nil keeps it.
	RepositoryPath func(path string) string

	// Color, Width and Verbose shape the console format. Width 0 means 100.
	Color   bool
	Width   int
	Verbose bool
}

// Formats lists the output formats.
func Formats() []Format {
	return []Format{JSON}
}

// Write renders r to w.
func (r *Report) Write(w io.Writer, format Format, options Options) error {
	switch format {
	case JSON:
		return writeJSON(w, r)
	}
	return fmt.Errorf("unknown report format %q", format)
}
