// Package fscan scans JavaScript lockfiles for vulnerable packages, and says what to
// upgrade to. [Scan] and [Sync] do what the fscan command does, under the same rules:
// a report is complete only if every lockfile was read and the advisories are fresh.
//
// Neither changes anything in the calling process, and a scan runs none of the
// project's code.
package fscan

import (
	"context"
	"io"
	"time"

	"github.com/fscan-dev/fscan/internal/scan"
	"github.com/fscan-dev/fscan/report"
)

// Options has a field for each of the command's flags that changes the result, and
// errors call the fields by those flags' names. The zero value is the command's
// default: it scans the working directory, and refreshes the user's database if due.
type Options struct {
	// Paths are folders to search, lockfiles and SBOMs. Where no such file exists, one may
	// be a package, as NAME@VERSION or a package URL. "-" is Stdin.
	Paths []string
	// Workspaces narrows the scan to what these reach. Each is a name or a folder.
	Workspaces []string
	// Exclude holds globs of paths to skip. Unless nil, it replaces the policy's.
	Exclude []string
	// AllowNoLockfiles accepts a folder that has no JavaScript project.
	AllowNoLockfiles bool
	// Installed reads the node_modules folders under each path, in place of lockfiles.
	// History reads every version of every lockfile that git has, and looks only for
	// malware unless Only is set.
	Installed, History bool
	// HistoryFrom, unless zero, keeps only what the history held at that time or later.
	HistoryFrom time.Time

	// Config is a policy file to use in place of any that the project has.
	Config string
	// FailOn is the lowest severity that blocks: low, medium, high, critical or none.
	FailOn string
	// Omit is "dev" to leave out development packages, or "none" to overrule the policy.
	Omit string
	// Unless nil, these say whether to let through the findings that have no known fix,
	// and those whose flaw the project's code does not use.
	IgnoreUnfixed, IgnoreNotInUse *bool
	// IgnoreTools does so for those that only tools load, unless they are malware or in use.
	IgnoreTools *bool
	// Since is a git ref. Policy is read from it, and its findings do not block,
	// unless BlockExisting is set.
	Since         string
	BlockExisting bool
	// Review is "block" to let a flagged change block, or "warn" to overrule the policy.
	Review string
	// AllowUnverified turns the problem "unverified-change" into a warning, for a
	// change that a maintainer has looked at.
	AllowUnverified bool

	// Database is the advisory database's file, or "builtin" for the baseline alone.
	// The default is $FSCAN_DB, or else a file in the user's cache.
	Database string
	// Offline forbids the network. Online asks OSV's API about the scan's package names, in
	// place of downloading its export. Refresh updates the database however young it is.
	Offline, Online, Refresh bool
	// MaxAge is how old a required source may be: a week if zero, and no limit if negative.
	MaxAge time.Duration
	// RequireSources names the sources that must be fresh. The default is osv.
	RequireSources []string
	// AsOf, unless zero, is the start of the last day whose advisories are used.
	AsOf time.Time
	// EarlyWarnings is "warn" or "block" to use unreviewed advisories of any package.
	EarlyWarnings string
	// Only lists the advisories that count: by id, "malware" or "all".
	Only []string

	// NoUsage leaves the project's source unread, so that findings have no Usage.
	NoUsage bool
	// Components lists every package in the report, which the SBOM formats need.
	// Licenses does too, and reads installed packages for the licences that a lockfile lacks.
	Components, Licenses bool

	// OnRead, if set, is told the absolute path of each file of a project or a policy that is
	// read, so that the caller can avoid writing over one. Several goroutines call it.
	OnRead func(path string)

	// Dir is the folder that Paths, Config and the report's paths start from.
	Dir string
	// Getenv and Now stand in for [os.Getenv] and [time.Now].
	Getenv func(string) string
	Now    func() time.Time
	// Stdin is read if a path is "-".
	Stdin io.Reader
	// Log, unless nil, is told of the progress of long work.
	Log io.Writer
	// Version is the caller's own, for the User-Agent header.
	Version string
}

// Scan returns the findings of the lockfiles that options name.
//
// An error means that nothing could be scanned, or that ctx ended. Whatever else could
// not be checked is in the report's Problems, so a project is clean only if the report
// is Complete and has no Findings.
func Scan(ctx context.Context, options Options) (*report.Report, error) {
	scanner, err := scan.Open(ctx, scan.Options(options))
	if err != nil {
		return nil, err
	}
	defer scanner.Close()
	result, err := scanner.Scan(ctx, nil)
	if err != nil {
		return nil, err
	}
	return (*report.Report)(result.Report), nil
}
