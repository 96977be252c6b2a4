package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// sinceRows reviews a change to the largest lockfile: the ref has each of its
// versions 7.x, which are mostly Babel's, one major version lower.
func (b *bench) sinceRows() ([]row, error) {
	s, folder := largest[0], filepath.Join(b.work, "since")
	if err := os.CopyFS(folder, os.DirFS(b.project(s.project))); err != nil {
		return nil, err
	}
	file := filepath.Join(folder, s.lockfile)
	current, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	older := regexp.MustCompile(`("version": "|-)7(\.\d+\.\d+(\.tgz)?")`).ReplaceAll(current, []byte("${1}6$2"))
	if err := errors.Join(os.WriteFile(file, older, 0o644), commitAll(folder), os.WriteFile(file, current, 0o644)); err != nil {
		return nil, err
	}

	plain, err := b.fscanScan(fullSize, folder)
	if err != nil {
		return nil, err
	}
	since := plain
	since.args = append(slices.Clone(plain.args), "--since", "HEAD")
	r, err := b.report(since)
	if err != nil {
		return nil, err
	}
	if len(r.Changes) == 0 {
		return nil, errors.New("the review found no change, so it did not do the work")
	}
	samples, err := b.quick(plain, since)
	if err != nil {
		return nil, err
	}
	times := ratio(samples[1].wall, samples[0].wall)
	return []row{{
		work:     fmt.Sprintf("`--since` on the largest lockfile, with %d packages changed", len(r.Changes)),
		measured: fmt.Sprintf("%.1f times a plain scan: %s against %s", times, samples[1], samples[0]),
		target:   "at most 2.5 times",
		met:      times <= 2.5,
	}}, nil
}

func commitAll(folder string) error {
	env := []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull}
	git := []string{"git", "-C", folder, "-c", "user.name=bench", "-c", "user.email=bench@example.com"}
	for _, args := range [][]string{{"init", "--quiet"}, {"add", "--all"}, {"commit", "--quiet", "--message=before"}} {
		if err := setUp(env, slices.Concat(git, args)...); err != nil {
			return err
		}
	}
	return nil
}
