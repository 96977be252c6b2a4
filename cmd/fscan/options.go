package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/fscan-dev/fscan"
	"github.com/fscan-dev/fscan/internal/policy"
	"github.com/fscan-dev/fscan/internal/scan"
)

// optionFlags are the flags that several commands share. Each declares those it takes.
type optionFlags struct {
	fscan.Options
	ignoreUnfixed, ignoreNotInUse bool
	ignoreTools                   bool
	allowIncomplete               bool
}

// addReading declares the flags of every command that reads lockfiles.
func (f *optionFlags) addReading(command *cobra.Command) {
	flags := command.Flags()
	flags.StringArrayVar(&f.Workspaces, "workspace", nil, "only what the workspace with this `NAME` or folder reaches (repeatable)")
	flags.StringArrayVar(&f.Exclude, "exclude", nil, "skip paths that match `GLOB` when looking for lockfiles (repeatable)")
	flags.StringVar(&f.Config, "config", "", "read policy from `FILE` alone (default .fscan.yaml in the scanned folder)")
	flags.BoolVar(&f.allowIncomplete, "allow-incomplete", false, "exit 0 in place of 3 when something could not be checked")
	flags.BoolVar(&f.AllowNoLockfiles, "allow-no-lockfiles", false, "accept a folder that has no JavaScript project")
}

func (f *optionFlags) addInstalled(command *cobra.Command) {
	command.Flags().BoolVar(&f.Installed, "installed", false, "read what is in node_modules folders, in place of lockfiles")
}

func (f *optionFlags) addOmit(command *cobra.Command) {
	addChoice(command, &f.Omit, "omit", []string{"dev", "none"}, "leave out packages of `SCOPE`: dev, or none to overrule the policy file")
}

// addPolicy declares the flags that decide which findings block.
func (f *optionFlags) addPolicy(command *cobra.Command) {
	f.addOmit(command)
	addChoice(command, &f.FailOn, "fail-on", policy.Levels(), "the lowest `LEVEL` that blocks: low (default), medium, high, critical or none")
	flags := command.Flags()
	flags.BoolVar(&f.ignoreUnfixed, "ignore-unfixed", false, "findings with no known fix show but do not block")
	flags.BoolVar(&f.ignoreNotInUse, "ignore-not-in-use", false, "findings that the project's code does not use show but do not block")
	flags.BoolVar(&f.ignoreTools, "ignore-tools", false, "findings that only tools load, and not the app, show but do not block")
	flags.BoolVar(&f.NoUsage, "no-usage", false, "do not read the project's source to tell whether each flaw applies")
}

// addDatabase declares the flags of every command that reads advisories.
func (f *optionFlags) addDatabase(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.Database, "db", "",
		"the database `FILE`, or builtin for the baseline alone (default $FSCAN_DB, else in the user's cache)")
	flags.BoolVar(&f.Offline, "offline", false, "do not use the network for advisories")
	flags.BoolVar(&f.Online, "online", false, "ask OSV's API in place of downloading its export; this tells OSV the package names")
	flags.BoolVar(&f.Refresh, "refresh", false, "refresh the advisories first, however young they are")
}

// addMatching declares those too, and the flags that say which advisories count.
func (f *optionFlags) addMatching(command *cobra.Command) {
	f.addDatabase(command)
	flags := command.Flags()
	f.MaxAge = scan.DefaultMaxAge
	flags.Var((*age)(&f.MaxAge), "max-age", "a required source older than `DURATION` makes the scan incomplete; 0 is no limit")
	flags.StringSliceVar(&f.RequireSources, "require-source", nil, "the `NAME` of a source that must be fresh (repeatable; default osv)")
	flags.Var((*date)(&f.AsOf), "as-of", "use only advisories published by the end of `DATE`, in UTC")
	flags.StringSliceVar(&f.Only, "only", nil, "count only the advisory with this `ID`, or malware, or all (repeatable)")
	f.addEarlyWarnings(command, earlyWarningsUsage)
}

const earlyWarningsUsage = "also show unreviewed advisories of any package; `MODE` is warn or block"

func (f *optionFlags) addEarlyWarnings(command *cobra.Command, usage string) {
	addChoice(command, &f.EarlyWarnings, "early-warnings", []string{scan.Warn, scan.Block}, usage)
	command.Flags().Lookup("early-warnings").NoOptDefVal = scan.Warn
}

// options returns what the flags and paths ask for, in the app's world.
func (a *app) options(command *cobra.Command, f *optionFlags, paths []string) (fscan.Options, error) {
	options, given := a.inWorld(f.Options), command.Flags().Changed
	options.Paths = paths
	var err error
	if options.Dir, err = a.getwd(); err != nil {
		return options, fmt.Errorf("cannot find the working directory: %w; change to one that exists", err)
	}
	if given("ignore-unfixed") {
		options.IgnoreUnfixed = &f.ignoreUnfixed
	}
	if given("ignore-not-in-use") {
		options.IgnoreNotInUse = &f.ignoreNotInUse
	}
	if given("ignore-tools") {
		options.IgnoreTools = &f.ignoreTools
	}
	if given("max-age") && options.MaxAge == 0 {
		options.MaxAge = -time.Nanosecond
	}
	// An unset variable in a script must not pass for the default.
	switch {
	case given("since") && options.Since == "":
		return options, errors.New("--since is empty; give a branch, tag or commit")
	case given("only") && len(options.Only) == 0:
		return options, errors.New("--only is empty; give malware, or an advisory's id")
	case given("config") && options.Config == "":
		return options, errors.New("--config is empty; name a configuration file")
	}
	return options, nil
}

func (a *app) inWorld(options fscan.Options) fscan.Options {
	options.Getenv, options.Now, options.Log, options.Version = a.getenv, a.now, a.stderr, buildVersion()
	options.Stdin = a.stdin
	return options
}

// exitCode is the one place where an outcome becomes an exit code.
func (f *optionFlags) exitCode(blocked, complete bool) int {
	switch {
	case blocked:
		return exitBlocked
	case !complete && !f.allowIncomplete:
		return exitIncomplete
	}
	return exitOK
}
