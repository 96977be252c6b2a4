package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const megabyte = 1e6

// command is a process to measure.
type command struct {
	args, env []string
	// exits lists the exit codes that are no failure, besides 0.
	exits []int
	// before puts back the state that a run changes. It is not timed.
	before func() error
}

// sample is what one run cost.
type sample struct {
	wall, cpu time.Duration
	// peak is the largest resident size in bytes, where it was measured.
	peak float64
}

func (s sample) String() string {
	return fmt.Sprintf("%s, %.1f MB", brief(s.wall), s.peak/megabyte)
}

func brief(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}

func ratio(a, b time.Duration) float64 {
	return float64(a) / float64(b)
}

// run runs the command once. Its output goes to stdout, or nowhere if that is nil.
func (c command) run(stdout *os.File) (sample, error) {
	if c.before != nil {
		if err := c.before(); err != nil {
			return sample{}, err
		}
	}
	var stderr bytes.Buffer
	process := exec.Command(c.args[0], c.args[1:]...)
	// The caller's tokens, mirrors and collector settings would change what is measured.
	process.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME")}, c.env...)
	process.Stderr = &stderr
	if stdout != nil {
		process.Stdout = stdout
	}
	start := time.Now()
	err := process.Run()
	wall := time.Since(start)
	if err != nil && !slices.Contains(c.exits, process.ProcessState.ExitCode()) {
		return sample{}, fmt.Errorf("%s: %w\n%s", strings.Join(c.args, " "), err, &stderr)
	}
	return sample{wall: wall, cpu: process.ProcessState.UserTime() + process.ProcessState.SystemTime()}, nil
}

// observe runs the command once for its output and its peak memory. Linux starts
// a child's peak at its parent's, so the parent is GNU time, which is tiny.
func (b *bench) observe(c command) (sample, []byte, error) {
	stdout, err := os.Create(filepath.Join(b.work, "stdout"))
	if err != nil {
		return sample{}, nil, err
	}
	defer stdout.Close()
	usage := filepath.Join(b.work, "usage")
	c.args = append([]string{"time", "--quiet", "--format=%M", "--output=" + usage}, c.args...)
	s, err := c.run(stdout)
	if err != nil {
		return sample{}, nil, err
	}
	text, err := os.ReadFile(usage)
	if err != nil {
		return sample{}, nil, err
	}
	kibibytes, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64)
	if err != nil {
		return sample{}, nil, fmt.Errorf("reading GNU time's report: %w", err)
	}
	s.peak = kibibytes * 1024
	output, err := os.ReadFile(stdout.Name())
	return s, output, err
}

// quick measures commands that take milliseconds. Their timed runs go without
// GNU time, whose own start would show, and take turns, so that a busy moment
// on the machine slows them alike.
func (b *bench) quick(commands ...command) ([]sample, error) {
	timed := make([][]sample, len(commands))
	for i, c := range commands {
		for range min(b.runs, 3) {
			s, _, err := b.observe(c)
			if err != nil {
				return nil, err
			}
			timed[i] = append(timed[i], s)
		}
	}
	peaks := medians(timed)
	clear(timed)
	for range b.runs {
		for i, c := range commands {
			s, err := c.run(nil)
			if err != nil {
				return nil, err
			}
			s.peak = peaks[i].peak
			timed[i] = append(timed[i], s)
		}
	}
	return medians(timed), nil
}

// slow measures a command that takes seconds. check, if given, judges the first
// run's output before any other run.
func (b *bench) slow(c command, check func(output []byte) error) (sample, error) {
	var samples []sample
	for i := range b.slowRuns {
		s, output, err := b.observe(c)
		if err == nil && i == 0 && check != nil {
			err = check(output)
		}
		if err != nil {
			return sample{}, err
		}
		samples = append(samples, s)
	}
	return median(samples), nil
}

// inProcess returns the median time of a function.
func inProcess(runs int, work func() error) (time.Duration, error) {
	var samples []sample
	for range runs {
		start := time.Now()
		if err := work(); err != nil {
			return 0, err
		}
		samples = append(samples, sample{wall: time.Since(start)})
	}
	return median(samples).wall, nil
}

// median returns the run of median wall time, with the highest peak of all.
func median(samples []sample) sample {
	slices.SortFunc(samples, func(a, b sample) int { return cmp.Compare(a.wall, b.wall) })
	middle := samples[len(samples)/2]
	for _, s := range samples {
		middle.peak = max(middle.peak, s.peak)
	}
	return middle
}

func medians(groups [][]sample) []sample {
	var result []sample
	for _, samples := range groups {
		result = append(result, median(samples))
	}
	return result
}
