package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
	"github.com/fscan-dev/fscan/internal/files/atomicfile"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

func (a *app) dbExportCommand(f *dbFlags) *cobra.Command {
	return &cobra.Command{
		Use:   "export FILE",
		Short: "Write a compact snapshot, for db import or FSCAN_SNAPSHOT_URL",
		Long: `Write a compact snapshot, for db import or FSCAN_SNAPSHOT_URL.

It holds every source with its date, your local records included. A FILE of - is
standard output.`,
		Example: "  fscan db sync && fscan db export team.snapshot",
		Args:    takes(1, 1, "the name of the file to write"),
		RunE: func(_ *cobra.Command, args []string) error {
			path, err := a.databaseFile(f)
			if err != nil {
				return err
			}
			return a.exportSnapshot(path, args[0])
		},
	}
}

func (a *app) exportSnapshot(path, target string) error {
	s, err := store.Open(path)
	if err != nil {
		return err
	}
	defer s.Close()
	if err := s.Check(); err != nil {
		return err
	}
	database, _ := os.Stat(path) // SameFile is false of a file that is not there
	existing, _ := os.Stat(target)
	switch {
	case os.SameFile(database, existing):
		return fmt.Errorf("%s is the database itself; give the snapshot another name", target)
	case !slices.ContainsFunc(s.Sources(), func(s store.Source) bool { return s.Count > 0 && !record.Enriches(s.Name) }):
		return fmt.Errorf("the database %s holds no advisories; run fscan db sync first", path)
	case target == "-":
		return a.print(s.WriteSnapshot)
	}
	if err := atomicfile.Write(target, s.WriteSnapshot); err != nil {
		return fmt.Errorf("cannot write the snapshot: %w; choose a folder that can be written and has room", err)
	}
	// Where the snapshot went down a pipe, a line after it would spoil it.
	if written, err := os.Stat(target); err == nil && written.Mode().IsRegular() {
		return a.printLines(fmt.Sprintf("Wrote %s (%.1f MB): %s.", target, max(float64(written.Size())/1e6, 0.1), describeContents(s)))
	}
	return nil
}

func describeContents(s *store.Store) string {
	var parts []string
	for _, source := range s.Sources() {
		if source.Count > 0 {
			parts = append(parts, source.Name+" "+plaintext.Number(source.Count))
		}
	}
	if len(parts) == 0 {
		return "no records"
	}
	return strings.Join(parts, ", ")
}

func (a *app) dbVerifyCommand(f *dbFlags) *cobra.Command {
	return &cobra.Command{
		Use:   "verify",
		Short: "Check every byte of the database",
		Long:  "Check every byte of the database. The exit code is 0 if it is whole, and 2 if it is not.",
		Args:  takes(0, 0, "no arguments; name a database with --db"),
		RunE: func(*cobra.Command, []string) error {
			path, err := a.databaseFile(f)
			if err != nil {
				return err
			}
			s, err := store.Open(path)
			if err != nil {
				return err
			}
			defer s.Close()
			if err := s.Verify(); err != nil {
				return err
			}
			return a.printLines(fmt.Sprintf("%s is whole: %s.", path, describeContents(s)))
		},
	}
}
