// Replay reviews real commits to lockfiles, manifests and settings, each against its parent,
// and prints how often each problem and flag comes up: the table of docs/development/review.md.
//
//	go run ./internal/dev/replay [-commits N] [-list] REPOSITORY...
//
// It reads the lockfiles at the top of each repository from git's objects, and so
// needs no checkout, no advisories and no network.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/files/gitref"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/review"
	"github.com/fscan-dev/fscan/internal/review/steering"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/report"
)

func main() {
	log.SetFlags(0)
	commits := flag.Int("commits", 100, "how many of each repository's latest such commits to replay")
	list := flag.Bool("list", false, "print every problem and flag before the table")
	flag.Parse()
	if flag.NArg() == 0 {
		flag.Usage()
		os.Exit(2)
	}
	r := replay{details: io.Discard, counts: tally{}}
	if *list {
		r.details = os.Stdout
	}
	for _, repository := range flag.Args() {
		if err := r.repository(context.Background(), repository, *commits); err != nil {
			log.Fatalf("replay: %s: %v", repository, err)
		}
	}
	r.counts.write(os.Stdout)
}

type replay struct {
	details io.Writer
	counts  tally
}

func (r replay) repository(ctx context.Context, dir string, limit int) error {
	args := []string{"-C", dir, "log", "--first-parent", "--min-parents=1", "--format=%H", "-n", strconv.Itoa(limit), "--"}
	commits, err := exec.CommandContext(ctx, "git", append(args, pathspecs()...)...).Output()
	if err != nil {
		return fmt.Errorf("git log: %w", err)
	}
	for commit := range strings.FieldsSeq(string(commits)) {
		if err := r.commit(ctx, dir, commit); err != nil {
			return err
		}
	}
	return nil
}

// pathspecs name the lockfiles at the top, and the manifests, settings and hooks at any depth.
func pathspecs() []string {
	specs := project.LockfileNames()
	for _, name := range steering.FileNames() {
		specs = append(specs, ":(glob)**/"+name)
	}
	return specs
}

func (r replay) commit(ctx context.Context, dir, commit string) error {
	before, err := gitref.Open(ctx, dir, commit+"^")
	if err != nil {
		return err
	}
	defer before.Close()
	after, err := gitref.Open(ctx, dir, commit)
	if err != nil {
		return err
	}
	defer after.Close()

	old, oldErr := readLockfiles(before)
	current, err := readLockfiles(after)
	if err = errors.Join(oldErr, err); err != nil {
		fmt.Fprintf(r.details, "%s %.10s left out: %v\n", dir, commit, err)
		return nil
	}
	if len(old) == 0 || len(current) == 0 {
		return nil // A project's first lockfile has nothing to be compared with.
	}
	// A commit counts once, under the lockfile that its package manager would prefer.
	g := current[0]
	seen := map[string]bool{reviewed: true}
	if g.RecordsInstallScripts {
		seen[recordsScripts] = true
	}
	for _, e := range reviewOf(before, after, old, g) {
		seen[e.kind] = true
		fmt.Fprintf(r.details, "%s %.10s %s %s: %s\n", dir, commit, g.Format, e.kind, e.text)
	}
	r.counts.add(g.Format, seen)
	return nil
}

func readLockfiles(fsys fs.FS) (graphs []*lockfile.Graph, err error) {
	for _, name := range project.LockfileNames() {
		if _, err := fs.Stat(fsys, name); err != nil {
			continue
		}
		g, err := lockfile.ReadStrictly(fsys, name)
		if err != nil {
			return nil, err
		}
		graphs = append(graphs, g)
	}
	return graphs, nil
}

// event is one problem or flag.
type event struct{ kind, text string }

func reviewOf(before, after fs.FS, old []*lockfile.Graph, g *lockfile.Graph) (events []event) {
	hosts, predecessors := review.Hosts{}, old
	hosts.AddSettings(before, ".")
	for _, other := range old {
		if hosts.AddLockfile(other); other.Path == g.Path {
			predecessors = []*lockfile.Graph{other}
		}
	}
	changes, problems := review.Compare(review.Input{
		Before: predecessors, After: g, Path: g.Path,
		KnownHosts: func() review.Hosts { return hosts },
	})
	problems = append(problems, steering.Review(steering.Change{
		Before: before, After: after, IsCommitted: func(string) bool { return true }, Dir: ".", Graph: g, Former: predecessors,
	})...)
	opened, _ := review.Unlocked(predecessors, g)
	for _, gap := range opened {
		problems = append(problems, report.Notice{Code: facts.UnlockedChange, Path: gap.Path, Line: gap.Line, Message: gap.Message})
	}
	for _, p := range append(review.Mismatches(g, g.Path), problems...) {
		events = append(events, event{string(p.Code), fmt.Sprintf("%s:%d: %s", p.Path, p.Line, p.Message)})
	}
	for _, c := range changes {
		for _, flag := range c.Flags {
			events = append(events, event{string(flag), fmt.Sprint(c.Name, " ", c.From, c.To, " via ", c.Via, " ", c.Host, c.Gained)})
		}
	}
	return events
}
