package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fscan-dev/fscan"
	"github.com/fscan-dev/fscan/internal/files/atomicfile"
	"github.com/fscan-dev/fscan/internal/files/discover"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/scan"
)

// This file decides what may become of a file that is already at a report's path.

// fileList holds files by any of their names. Several goroutines may use it.
type fileList struct {
	mu    sync.Mutex
	names []string
}

func (l *fileList) add(name string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.names = append(l.names, name)
}

func (l *fileList) has(name string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.ContainsFunc(l.names, func(other string) bool { return isSameFile(name, other) })
}

// isSameFile sees through links, and also compares files that are yet to be made.
func isSameFile(a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil && (infoA.IsDir() || atomicfile.Replaces(a)) {
		return os.SameFile(infoA, infoB)
	}
	dirA, dirB := filepath.Dir(a), filepath.Dir(b)
	if a == dirA || b == dirB {
		return a == b
	}
	return filepath.Base(a) == filepath.Base(b) && isSameFile(dirA, dirB)
}

// spareInputs notes the files that the command names for the scan to read.
func (a *app) spareInputs(options fscan.Options) {
	config, _ := scan.Options(options).Feeds() // The scan tells of bad options.
	for _, name := range append([]string{config.Path, options.Config}, options.Paths...) {
		a.spared.add(name)
	}
}

// isInput reports whether the scan reads a file by name, or as standard input.
func (a *app) isInput(name string) bool {
	if stdin, isFile := a.stdin.(*os.File); isFile && atomicfile.Replaces(name) {
		given, _ := stdin.Stat()
		if info, err := os.Stat(name); err == nil && os.SameFile(given, info) {
			return true
		}
	}
	return a.spared.has(name)
}

// refuseOverwrites keeps a report from taking the place of anything that the scan reads.
func (a *app) refuseOverwrites(outputs []output) error {
	for _, o := range outputs {
		base := filepath.Base(o.file)
		if o.file != "" && (discover.IsLockfile(base) || base == project.FileName || a.isInput(o.file)) {
			return fmt.Errorf("--output %s would overwrite a file that the scan reads; name another file for the report", o.file)
		}
	}
	return nil
}

// removeEarlierReports follows a scan that failed, so that no earlier report is taken for its result.
func (a *app) removeEarlierReports(command *cobra.Command, args []string) error {
	// The command may have failed at a bad flag, so they are read again, without judging their values.
	var files []string
	flags := command.Flags()
	flags.ParseErrorsAllowlist.UnknownFlags = true
	_ = flags.ParseAll(args, func(flag *pflag.Flag, value string) error {
		if flag.Name == "output" {
			_, file, _ := splitOutput(value)
			files = append(files, file)
		} else {
			a.spared.add(value)
		}
		return nil
	})
	a.spareInputs(a.inWorld(fscan.Options{Paths: flags.Args()}))
	var errs []error
	for _, file := range files {
		if !atomicfile.Replaces(file) || a.isInput(file) || !holdsReport(file) {
			continue
		}
		if err := discard(file); err != nil {
			errs = append(errs, fmt.Errorf("the report at %s is an earlier scan's, and cannot be removed: %w", file, err))
		}
	}
	return errors.Join(errs...)
}

// discard removes a file. Behind a link it empties it, so that the next report still goes there.
func discard(name string) error {
	if _, err := os.Readlink(name); err == nil {
		return os.Truncate(name, 0)
	}
	return os.Remove(name)
}
