package main

import (
	"bufio"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// historyRows measures --history on a made history and on ten times as much. If
// FSCAN_BENCH_HISTORY lists clones of real projects, it measures those too.
func (b *bench) historyRows() ([]row, error) {
	const versions = 500
	var rows []row
	var samples []sample
	for _, count := range []int{versions, 10 * versions} {
		dir := filepath.Join(b.work, fmt.Sprintf("history-%d", count))
		if err := makeHistory(dir, filepath.Join(b.project(largest[0].project), "package-lock.json"), count); err != nil {
			return nil, err
		}
		r, s, err := b.historyRow("a made history", dir)
		if err != nil {
			return nil, err
		}
		rows, samples = append(rows, r), append(samples, s)
	}
	slower := ratio(samples[1].wall, samples[0].wall)
	rows = append(rows, row{
		work: "`--history` on ten times the history", measured: fmt.Sprintf("%.1f times the time", slower),
		target: "at most 12 times", met: slower <= 12,
	})
	for _, dir := range filepath.SplitList(os.Getenv("FSCAN_BENCH_HISTORY")) {
		r, _, err := b.historyRow(filepath.Base(dir), dir)
		if err != nil {
			return rows, err
		}
		rows = append(rows, r)
	}
	return rows, nil
}

func (b *bench) historyRow(name, dir string) (row, sample, error) {
	blobs, err := lockfileBlobs(dir)
	if err != nil {
		return row{}, sample{}, err
	}
	list := filepath.Join(b.work, "blobs")
	if err := os.WriteFile(list, []byte(strings.Join(blobs, "\n")+"\n"), 0o644); err != nil {
		return row{}, sample{}, err
	}
	scan, err := b.fscanScan(fullSize, dir)
	if err != nil {
		return row{}, sample{}, err
	}
	// Long histories have versions that cannot be read, which makes a scan incomplete.
	scan.args, scan.exits = append(scan.args, "--history"), append(scan.exits, 3)
	ours, err := b.slow(scan, hasInventories)
	if err != nil {
		return row{}, sample{}, err
	}
	git, err := b.slow(command{args: []string{"sh", "-c", `git -C "$0" cat-file --batch < "$1" > /dev/null`, dir, list}}, nil)
	slower := ratio(ours.wall, git.wall)
	return row{
		work: fmt.Sprintf("`--history` on %s (%d lockfile versions)", name, len(blobs)),
		measured: fmt.Sprintf("%.1f times `git cat-file` (%.1f times its CPU): %s against %s", slower, ratio(ours.cpu, git.cpu), ours,
			brief(git.wall)),
		target: "at most 8 times, under 300 MB",
		met:    slower <= 8 && ours.peak < 300*megabyte,
	}, ours, err
}

// hasInventories guards against timing a scan that read nothing.
func hasInventories(output []byte) error {
	if !regexp.MustCompile(`"packages": *[1-9]`).Match(output) {
		return fmt.Errorf("the scan read no packages: %.500s", output)
	}
	return nil
}

// lockfileBlobs lists each distinct version of a lockfile, newest first, which is the order that suits git.
func lockfileBlobs(dir string) ([]string, error) {
	out, err := exec.Command("git", "-C", dir, "log", "--branches", "--tags", "--remotes", "--full-history", "--diff-merges=first-parent",
		"--raw", "--no-abbrev", "--no-renames", "--format=", "--", "*package-lock.json", "*yarn.lock", "*pnpm-lock.yaml",
		"*bun.lock").Output()
	var blobs []string
	seen := map[string]bool{}
	for line := range strings.Lines(string(out)) {
		if fields := strings.Fields(line); len(fields) > 4 && fields[4] != "D" && !seen[fields[3]] {
			blobs, seen[fields[3]] = append(blobs, fields[3]), true
		}
	}
	return blobs, err
}

// makeHistory commits count versions of an npm lockfile, each of which raises five packages.
func makeHistory(dir, original string, count int) error {
	text, err := os.ReadFile(original)
	if err != nil {
		return err
	}
	if err := setUp(nil, "git", "init", "--quiet", "--bare", "--initial-branch=main", dir); err != nil {
		return err
	}
	// The pieces alternate: text, a version's last number, text. A registry's addresses would go on naming the old version.
	text = regexp.MustCompile(`(?m)^ *"resolved": "https.*,\n`).ReplaceAll(text, nil)
	pieces := strings.Split(regexp.MustCompile(`("version": "\d+\.\d+\.)(\d+)"`).ReplaceAllString(string(text), "$1\x00$2\x00\""), "\x00")

	importer := exec.Command("git", "-C", dir, "fast-import", "--quiet")
	importer.Stderr = os.Stderr
	pipe, err := importer.StdinPipe()
	if err != nil {
		return err
	}
	if err := importer.Start(); err != nil {
		return err
	}
	script, random := bufio.NewWriter(pipe), rand.New(rand.NewPCG(1, 1))
	for i := range count {
		for range 5 {
			piece := &pieces[1+2*random.IntN(len(pieces)/2)]
			patch, _ := strconv.Atoi(*piece)
			*piece = strconv.Itoa(patch + 1)
		}
		content := strings.Join(pieces, "")
		fmt.Fprintf(script, "commit refs/heads/main\ncommitter bench <bench@example.com> %d +0000\ndata 0\n", 1_500_000_000+i*3600)
		fmt.Fprintf(script, "M 100644 inline package-lock.json\ndata %d\n%s\n", len(content), content)
	}
	return cmp.Or(script.Flush(), pipe.Close(), importer.Wait())
}

// installedRows measures --installed on what npm installed for CI, or on the folder FSCAN_BENCH_INSTALLED.
func (b *bench) installedRows() ([]row, error) {
	dir, err := filepath.EvalSymlinks(cmp.Or(os.Getenv("FSCAN_BENCH_INSTALLED"), filepath.Join(".ci", "tools", "package-managers")))
	if err != nil {
		return nil, err
	}
	scan, err := b.fscanScan(fullSize, dir)
	if err != nil {
		return nil, err
	}
	scan.args = append(scan.args, "--installed")
	r, err := b.report(scan)
	if err != nil {
		return nil, err
	}
	packages := 0
	for _, tree := range r.Lockfiles {
		packages += tree.Packages
	}
	if packages == 0 {
		return nil, fmt.Errorf("nothing is installed in %s; run .ci/install-package-managers", dir)
	}
	samples, err := b.quick(scan, command{args: []string{"find", dir, "-name", "package.json", "-type", "f", "-exec", "cat", "{}", "+"}})
	if err != nil {
		return nil, err
	}
	ours, floor := samples[0], samples[1]
	slower := ratio(ours.wall, floor.wall)
	return []row{{
		work: fmt.Sprintf("`--installed` on %d packages", packages),
		measured: fmt.Sprintf("%.1f times `find` and `cat` (%.1f times their CPU): %s against %s", slower, ratio(ours.cpu, floor.cpu), ours,
			brief(floor.wall)),
		target: "at most 3 times",
		met:    slower <= 3,
	}}, nil
}
