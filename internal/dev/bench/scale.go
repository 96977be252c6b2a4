package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
)

func (b *bench) tenfoldRows() ([]row, error) {
	original, enlarged := b.project(largest[0].project), filepath.Join(b.work, "tenfold")
	if err := enlarge(original, enlarged, 10); err != nil {
		return nil, err
	}
	var scans []command
	var findings []int
	var sizes []float64
	for _, folder := range []string{original, enlarged} {
		scan, err := b.fscanScan(fullSize, folder)
		if err != nil {
			return nil, err
		}
		r, err := b.report(scan)
		if err != nil {
			return nil, err
		}
		info, err := os.Stat(filepath.Join(folder, "package-lock.json"))
		if err != nil {
			return nil, err
		}
		scans, findings, sizes = append(scans, scan), append(findings, len(r.Findings)), append(sizes, float64(info.Size())/megabyte)
	}
	if findings[1] != 10*findings[0] {
		return nil, fmt.Errorf("ten copies of %d findings gave %d", findings[0], findings[1])
	}
	samples, err := b.quick(scans...)
	if err != nil {
		return nil, err
	}
	one, ten := samples[0], samples[1]
	slower, larger := ratio(ten.wall, one.wall), ten.peak/one.peak
	return []row{{
		work:     fmt.Sprintf("Ten times the largest lockfile (%.1f MB against %.1f MB)", sizes[1], sizes[0]),
		measured: fmt.Sprintf("%.1f times the time, %.1f times the memory: %s against %s", slower, larger, ten, one),
		target:   "at most 12 times each",
		met:      slower <= 12 && larger <= 12,
	}}, nil
}

func (b *bench) thousandRows() ([]row, error) {
	const lockfiles = 1000
	projects, err := os.ReadDir(b.project("real"))
	if err != nil {
		return nil, err
	}
	// Hard links need their originals on the same file system.
	originals, tree := filepath.Join(b.work, "real"), filepath.Join(b.work, "thousand")
	if err := os.CopyFS(originals, os.DirFS(b.project("real"))); err != nil {
		return nil, err
	}
	for i := range lockfiles {
		if err := linkTree(filepath.Join(originals, projects[i%len(projects)].Name()), filepath.Join(tree, strconv.Itoa(i))); err != nil {
			return nil, err
		}
	}
	scan, err := b.fscanScan(fullSize, tree)
	if err != nil {
		return nil, err
	}
	scan.env = []string{"GOMAXPROCS=2"}
	findings := 0
	s, err := b.slow(scan, func(output []byte) error {
		r, err := readReport(output)
		if err != nil {
			return err
		}
		if findings = len(r.Findings); len(r.Lockfiles) != lockfiles {
			return fmt.Errorf("%d lockfiles were read, not %d", len(r.Lockfiles), lockfiles)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	cores := ratio(s.cpu, s.wall)
	return []row{{
		work:     fmt.Sprintf("1,000 real lockfiles in one scan (%d findings)", findings),
		measured: fmt.Sprintf("%.2f cores busy: %s", cores, s),
		target:   "both cores busy (1.6 or more), under 500 MB",
		met:      cores >= 1.6 && s.peak < 500*megabyte,
	}}, nil
}

func linkTree(from, to string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, path), 0o755)
		default:
			return os.Link(filepath.Join(from, path), filepath.Join(to, path))
		}
	})
}
