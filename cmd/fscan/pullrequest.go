package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/fix"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/render/fixview"
)

// writePullRequest leaves in a folder what the Action makes its pull request from:
// body.md, the written files' real paths in files, the marks of what was done and
// what failed in done and failed, and NAME=VALUE lines in counts.
func writePullRequest(folder, workDir string, result *fix.Result) error {
	if folder == "" {
		return nil
	}
	var body, files bytes.Buffer
	if err := fixview.WriteMarkdown(&body, result); err != nil {
		return err
	}
	for _, file := range result.Files {
		path := filepath.FromSlash(file.Path)
		if !filepath.IsAbs(path) {
			path = filepath.Join(workDir, path)
		}
		path, err := filepath.EvalSymlinks(path)
		if err != nil {
			return err
		}
		files.WriteString(filepath.ToSlash(path) + "\x00")
	}
	write := func(name string, data []byte) error { return os.WriteFile(filepath.Join(folder, name), data, 0o600) }
	done, failed := doneMarks(result).text(), failedMarks(result).text()
	err := errors.Join(write("body.md", body.Bytes()), write("files", files.Bytes()), write("done", done), write("failed", failed))
	if err != nil {
		return err
	}
	// Last, because the Action takes them to mean that the rest is there.
	return write("counts", fixCounts(result))
}

func fixCounts(result *fix.Result) []byte {
	malware := slices.ContainsFunc(result.Remaining, func(left fix.Remaining) bool { return left.Code == refusal.Malware })
	return fmt.Appendf(nil, "complete=%t\nfailed=%t\nmalware=%t\nfixed=%d\nleft=%d\n",
		result.Scan.Complete, len(failedMarks(result)) > 0, malware, len(result.Fixed), len(result.Remaining))
}

// marks are short names for the parts of a fix: a lockfile, a package in it, or an override.
// They let the Action see that a run failed at something which its pull request has done.
type marks map[string]bool

func (m marks) add(part ...string) {
	sum := sha256.Sum256([]byte(strings.Join(part, "\x00")))
	m[hex.EncodeToString(sum[:4])] = true
}

func (m marks) text() []byte { return []byte(strings.Join(slices.Sorted(maps.Keys(m)), " ")) }

func doneMarks(result *fix.Result) marks {
	done := marks{}
	for _, f := range result.Fixed {
		done.add(f.Lockfile)
		done.add(f.Lockfile, f.Package.Name)
	}
	for _, override := range result.Overrides {
		if override.Removed {
			done.add(override.Lockfile)
			done.add(append([]string{override.File}, override.Path...)...)
		}
	}
	return done
}

func failedMarks(result *fix.Result) marks {
	failed := marks{}
	for _, problem := range result.Problems {
		if isFailure(problem.Code) {
			failed.add(problem.Lockfile)
		}
	}
	for _, left := range result.Remaining {
		if isFailure(left.Code) {
			failed.add(left.Finding.Lockfile, left.Finding.Package.Name)
		}
	}
	for _, override := range result.Overrides {
		// An install that fails without an override only shows that it is needed.
		if override.Code == refusal.Registry {
			failed.add(append([]string{override.File}, override.Path...)...)
		}
	}
	return failed
}

// isFailure tells an attempt that went wrong from the answer that there is no fix to
// apply. Only that answer may close a pull request, so a new code counts as a failure.
func isFailure(code string) bool {
	return !slices.Contains([]string{
		refusal.Bundled, refusal.Deprecated, refusal.Malware, refusal.NeedsMajor, refusal.NeedsOverride, refusal.NewFinding,
		refusal.NoFix, refusal.NotSelected, refusal.TooNew, refusal.Unpublished, refusal.Unsupported,
		refusal.VerifyFailed, refusal.WouldBreak,
	}, code)
}
