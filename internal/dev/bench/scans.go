package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// subject is a project of the corpus.
type subject struct{ title, project, lockfile string }

var (
	typical = subject{"Typical project", "generated/gateway-npm11", "package-lock.json"}
	largest = []subject{
		{"Largest npm file", "real/facebook-create-react-app", "package-lock.json"},
		{"Largest pnpm file", "real/trpc-trpc", "pnpm-lock.yaml"},
		{"Largest Berry file", "real/reduxjs-redux-toolkit", "yarn.lock"},
	}
)

// sideBySide measures both tools on one project, once they agree about it.
func (b *bench) sideBySide(s subject, data dataset) (ours, theirs sample, err error) {
	folder := b.project(s.project)
	listed, err := b.peerReading(folder)
	if err != nil {
		return ours, theirs, err
	}
	peer, err := b.peerScan(data, folder)
	if err != nil {
		return ours, theirs, err
	}
	theirs, err = b.slow(peer, func(output []byte) error {
		found, err := readPeer(output)
		if err != nil {
			return err
		}
		result, err := b.check(data, folder, reading{found.findings, listed.packages})
		if err == nil && result.same == 0 {
			err = errors.New("the tools have no finding in common, so one did not do the work")
		}
		return err
	})
	if err != nil {
		return ours, theirs, err
	}
	scan, err := b.fscanScan(data, folder)
	if err != nil {
		return ours, theirs, err
	}
	samples, err := b.quick(scan)
	if err != nil {
		return ours, theirs, err
	}
	return samples[0], theirs, nil
}

func speedRow(s subject, data dataset, ours, theirs sample, target float64) row {
	times := ratio(theirs.wall, ours.wall)
	return row{
		work:     fmt.Sprintf("%s (`%s`), %s", s.title, filepath.Base(s.project), data.name),
		measured: fmt.Sprintf("%.1f times faster: %s against %s", times, ours, theirs),
		target:   fmt.Sprintf("%.0f times faster", target),
		met:      times >= target,
	}
}

func (b *bench) speedRows(subjects []subject, data dataset, target float64) ([]row, error) {
	var rows []row
	for _, s := range subjects {
		ours, theirs, err := b.sideBySide(s, data)
		if err != nil {
			return nil, err
		}
		rows = append(rows, speedRow(s, data, ours, theirs, target))
	}
	return rows, nil
}

func (b *bench) typicalRows() ([]row, error) {
	ours, theirs, err := b.sideBySide(typical, fullSize)
	if err != nil {
		return nil, err
	}
	share := theirs.peak / ours.peak
	return []row{
		speedRow(typical, fullSize, ours, theirs, 1000),
		{"The same, peak memory", fmt.Sprintf("1/%.1f of osv-scanner's", share), "1/25", share >= 25},
	}, nil
}

func (b *bench) largestRows() ([]row, error) {
	return b.speedRows(largest, fullSize, 300)
}

func (b *bench) smallDataRows() ([]row, error) {
	return b.speedRows(append([]subject{typical}, largest...), realRecords, 15)
}

func (b *bench) startupRows() ([]row, error) {
	empty := filepath.Join(b.work, "empty")
	if err := os.WriteFile(empty+".go", []byte("package main\n\nfunc main() {}\n"), 0o644); err != nil {
		return nil, err
	}
	if err := build(empty, empty+".go"); err != nil {
		return nil, err
	}
	samples, err := b.quick(command{args: []string{b.fscan, "--version"}}, command{args: []string{empty}})
	if err != nil {
		return nil, err
	}
	ours, floor := samples[0].wall, samples[1].wall
	times := ratio(ours, floor)
	return []row{{"Start-up (`fscan --version`)", fmt.Sprintf("%.1f times an empty Go program: %s against %s", times, brief(ours), brief(floor)), "at most 4 times", times <= 4}}, nil
}
