package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/fscan-dev/fscan/internal/fix"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/view/fixview"
)

// writePullRequest leaves in a folder what the Action makes its pull request from:
// body.md, the written files' real paths in files, and NAME=VALUE lines in counts.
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
	if err := errors.Join(write("body.md", body.Bytes()), write("files", files.Bytes())); err != nil {
		return err
	}
	// Last, because the Action takes them to mean that the rest is there.
	return write("counts", fixCounts(result))
}

func fixCounts(result *fix.Result) []byte {
	failed, malware := false, false
	for _, problem := range result.Problems {
		failed = failed || isFailure(problem.Code)
	}
	for _, left := range result.Remaining {
		failed = failed || isFailure(left.Code)
		malware = malware || left.Code == refusal.Malware
	}
	// An install that fails without an override only shows that it is needed.
	for _, override := range result.Overrides {
		failed = failed || override.Code == refusal.Registry
	}
	return fmt.Appendf(nil, "complete=%t\nfailed=%t\nmalware=%t\nfixed=%d\nleft=%d\n",
		result.Scan.Complete, failed, malware, len(result.Fixed), len(result.Remaining))
}

// isFailure tells an attempt that went wrong from the answer that there is no fix to
// apply. Only that answer may close a pull request, so a new code counts as a failure.
func isFailure(code string) bool {
	return !slices.Contains([]string{
		refusal.Bundled, refusal.Deprecated, refusal.Malware, refusal.NeedsMajor, refusal.NeedsOverride, refusal.NewFinding,
		refusal.NoFix, refusal.NotSelected, refusal.TooNew, refusal.Unpublished, refusal.Unsupported,
	}, code)
}
