// Baseline brings the advisories built into fscan up to date. It syncs the
// sources as fscan does, with the same environment variables, and rewrites the
// table only if all of them succeeded. Run it from the root of the checkout:
//
//	go run ./internal/dev/baseline
//
// It prints a list of what a reviewer must look at, in Markdown.
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/fscan-dev/fscan/internal/db/feeds"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/files/atomicfile"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

func main() {
	path := flag.String("table", filepath.Join("internal", "db", "baseline", "baseline.tsv"), "the table to rewrite")
	flag.Parse()
	cfg := feeds.Config{Getenv: os.Getenv, Now: time.Now, Log: os.Stderr}
	if err := run(context.Background(), cfg, *path, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "baseline:", plaintext.Line(err.Error()))
		os.Exit(1)
	}
}

func run(ctx context.Context, cfg feeds.Config, path string, stdout io.Writer) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	old, err := parseTable(string(text))
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	// A database of its own keeps anyone's imported or unconfirmed records out.
	dir, err := os.MkdirTemp("", "fscan-baseline-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	cfg.Path = filepath.Join(dir, "fscan.db")
	outcomes, err := feeds.Sync(ctx, cfg, []string{record.OSV, record.CVE, record.GitHub, record.EUVD})
	if err != nil {
		return err
	}
	for _, o := range outcomes {
		if !o.Complete {
			return fmt.Errorf("nothing was written, since %s is not up to date: %w", o.Source, o.Err)
		}
	}
	var review bytes.Buffer
	rows, err := regenerate(cfg.Path, old.rows, &review)
	if err != nil {
		return err
	}
	next := table{date: cfg.Now().UTC().Format(time.DateOnly), head: old.head, rows: rows}
	if err := atomicfile.Write(path, next.write); err != nil {
		return err
	}
	_, err = fmt.Fprintf(stdout, "The baseline has %s as of %s.\n\n%s", plaintext.Count(len(rows), "row"), next.date, &review)
	return err
}
