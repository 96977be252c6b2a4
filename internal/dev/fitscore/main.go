// Fitscore holds fit.Compare against Node itself, on small programs across real major upgrades:
//
//	go run ./internal/dev/fitscore -dir FOLDER internal/dev/fitscore/testdata/*.txtar
//
// It installs the packages in FOLDER with npm, scripts off, and runs each program on both versions.
// A file in an archive is named "PACKAGE FROM TO FILE", with "DEPENDENT@VERSION" after it where an override forces the upgrade.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/fscan-dev/fscan/internal/fix/fit"
	"github.com/fscan-dev/fscan/internal/js/spec"
)

// program is one file that uses a package, itself or through a dependent.
type program struct {
	name, from, to, file string
	// dependent is NAME@VERSION, or "".
	dependent string
	text      []byte
}

func main() {
	log.SetFlags(0)
	dir := flag.String("dir", "", "the `folder` for the installs, which a later run reuses")
	verbose := flag.Bool("v", false, "list every program, and not only the misjudged ones")
	flag.Parse()
	if *dir == "" || flag.NArg() == 0 {
		log.Fatal("fitscore: give -dir and the archives")
	}
	for _, archive := range flag.Args() {
		if err := score(archive, filepath.Join(*dir, filepath.Base(archive)), *verbose); err != nil {
			log.Fatalf("fitscore: %s: %v", archive, err)
		}
	}
}

func readPrograms(name string) ([]program, error) {
	archive, err := txtar.ParseFile(name)
	if err != nil {
		return nil, err
	}
	var programs []program
	for _, file := range archive.Files {
		words := append(strings.Fields(file.Name), "")
		if len(words) < 5 {
			return nil, fmt.Errorf("%q is not PACKAGE FROM TO FILE", file.Name)
		}
		programs = append(programs, program{words[0], words[1], words[2], words[3], words[4], file.Data})
	}
	return programs, nil
}

func score(archive, dir string, verbose bool) error {
	programs, err := readPrograms(archive)
	if err != nil {
		return err
	}
	node, err := exec.Command("node", "--print", "process.versions.node").Output()
	if err != nil {
		return err
	}
	before := stage{filepath.Join(dir, "before"), func(p program) string { return p.from }}
	after := stage{filepath.Join(dir, "after"), func(p program) string { return p.to }}
	for _, s := range []stage{before, after} {
		if err := s.install(programs); err != nil {
			return err
		}
	}
	project := fit.Project{Before: os.DirFS(before.dir), After: os.DirFS(after.dir), Node: strings.TrimSpace(string(node))}
	counts := map[fate]map[fit.Verdict]int{sound: {}, fails: {}, misbehaves: {}}
	for _, p := range programs {
		was, complaint, err := before.run(p)
		if err != nil {
			return err
		}
		if was != sound {
			return fmt.Errorf("the program for %s %s fails before the upgrade: %s", p.name, p.from, complaint)
		}
		is, complaint, err := after.run(p)
		if err != nil {
			return err
		}
		result := fit.Compare(context.Background(), project, []fit.Change{p.change()})[0]
		counts[is][result.Verdict]++
		if isRight := (is == sound) != (result.Verdict == fit.Breaks); verbose || !isRight {
			fmt.Printf("%s %s to %s, %s\n\tNode: %s %s\n\tfit:  %v\n", p.name, p.from, p.to, p.file, is, complaint, result)
		}
	}
	fmt.Printf("%s, on Node.js %s\n", filepath.Base(archive), project.Node)
	for _, f := range []fate{fails, misbehaves, sound} {
		c := counts[f]
		fmt.Printf("\t%-30s %3d breaks, %3d unchecked, %3d checked\n", f, c[fit.Breaks], c[fit.Unchecked], c[fit.Checked])
	}
	return nil
}

func (p program) change() fit.Change {
	change := fit.Change{Name: p.name, From: p.from, To: p.to, ByProject: p.dependent == ""}
	if p.dependent != "" {
		name, _ := spec.SplitName(p.dependent)
		change.Forced = []string{name}
	}
	return change
}
