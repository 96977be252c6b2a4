package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fscan-dev/fscan/internal/files/discover"
	"github.com/fscan-dev/fscan/internal/policy"
	"github.com/fscan-dev/fscan/internal/scan"
)

// selectionFlags choose the lockfiles and the policy.
type selectionFlags struct {
	scope           scan.Scope
	omit            string
	ignoreUnfixed   bool
	allowIncomplete bool
}

// addReading declares the flags of every command that reads lockfiles.
func (f *selectionFlags) addReading(command *cobra.Command) {
	flags := command.Flags()
	flags.StringArrayVar(&f.scope.Workspaces, "workspace", nil, "only what the workspace with this `NAME` or folder reaches (repeatable)")
	flags.StringArrayVar(&f.scope.Flags.Exclude, "exclude", nil, "skip paths that match `GLOB` when looking for lockfiles (repeatable)")
	flags.StringVar(&f.scope.Config, "config", "", "read policy from `FILE` alone (default .fscan.yaml in the scanned folder)")
	flags.BoolVar(&f.allowIncomplete, "allow-incomplete", false, "exit 0 in place of 3 when something could not be checked")
	flags.BoolVar(&f.scope.AllowNoLockfiles, "allow-no-lockfiles", false, "accept a folder that has no JavaScript project")
}

func (f *selectionFlags) addOmit(command *cobra.Command) {
	addChoice(command, &f.omit, "omit", []string{"dev", "none"}, "leave out packages of `SCOPE`: dev, or none to overrule the policy file")
}

// addPolicy declares the flags that decide which findings block.
func (f *selectionFlags) addPolicy(command *cobra.Command) {
	f.addOmit(command)
	addChoice(command, &f.scope.Flags.FailOn, "fail-on", policy.Levels(), "the lowest `LEVEL` that blocks: low (default), medium, high, critical or none")
	command.Flags().BoolVar(&f.ignoreUnfixed, "ignore-unfixed", false, "findings with no known fix show but do not block")
}

// selectLockfiles finds the lockfiles at paths. The caller must close the result.
func (a *app) selectLockfiles(command *cobra.Command, f *selectionFlags, paths []string) (*scan.Selection, error) {
	scope := f.scope
	scope.Paths = paths
	if f.omit != "" {
		scope.Flags.OmitDev = new(f.omit == "dev")
	}
	if command.Flags().Changed("ignore-unfixed") {
		scope.Flags.IgnoreUnfixed = &f.ignoreUnfixed
	}
	if command.Flags().Changed("since") && scope.Since == "" {
		return nil, errors.New("--since is empty; give a branch, tag or commit")
	}
	if command.Flags().Changed("config") && scope.Config == "" {
		return nil, errors.New("--config is empty; name a configuration file")
	}
	if slices.Contains(scope.Workspaces, "") {
		return nil, errors.New("--workspace is empty; give a workspace's name or folder")
	}
	for _, glob := range scope.Flags.Exclude {
		if err := discover.CheckGlob(glob); err != nil {
			return nil, fmt.Errorf("--exclude: %w", err)
		}
	}
	var err error
	if scope.Dir, err = a.getwd(); err != nil {
		return nil, fmt.Errorf("cannot find the working directory: %w; change to one that exists", err)
	}
	return scan.Select(command.Context(), scope)
}

// exitCode is the one place where an outcome becomes an exit code.
func (f *selectionFlags) exitCode(blocked, complete bool) int {
	switch {
	case blocked:
		return exitBlocked
	case !complete && !f.allowIncomplete:
		return exitIncomplete
	}
	return exitOK
}
