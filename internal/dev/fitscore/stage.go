package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/fscan-dev/fscan/internal/js/spec"
)

// fate is what Node makes of a program.
type fate string

const (
	sound fate = "runs"
	fails fate = "fails on loading or on a name"
	// misbehaves is a program whose own assertion fails.
	misbehaves fate = "gives another result"
)

// stage is a project that has one side of every upgrade installed, each version under an alias.
type stage struct {
	dir     string
	version func(program) string
}

func aliasOf(id string) string { return "v-" + strings.NewReplacer("@", "-", "/", "-").Replace(id) }

// needs lists the NAME@VERSION of what a program runs on.
func (s stage) needs(p program) []string {
	return strings.Fields(p.name + "@" + s.version(p) + " " + p.dependent)
}

// reset leaves only node_modules, without links, and a manifest with these dependencies.
func (s stage) reset(dependencies map[string]string) error {
	var errs []error
	for _, pattern := range []string{"*.*", "node_modules/[^v]*", "node_modules/v[^-]*"} {
		names, _ := filepath.Glob(filepath.Join(s.dir, pattern))
		for _, name := range names {
			errs = append(errs, os.RemoveAll(name))
		}
	}
	manifest, err := json.Marshal(map[string]map[string]string{"dependencies": dependencies})
	return errors.Join(append(errs, err, os.MkdirAll(s.dir, 0o755), os.WriteFile(filepath.Join(s.dir, "package.json"), manifest, 0o644))...)
}

func (s stage) install(programs []program) error {
	aliases := map[string]string{}
	isComplete := true
	for _, p := range programs {
		for _, id := range s.needs(p) {
			aliases[aliasOf(id)] = "npm:" + id
			_, err := os.Stat(filepath.Join(s.dir, "node_modules", aliasOf(id)))
			isComplete = isComplete && err == nil
		}
	}
	if err := s.reset(aliases); err != nil || isComplete {
		return err
	}
	// A shallow install leaves the real names free at the top.
	npm := exec.Command("npm", "install", "--ignore-scripts", "--install-strategy=shallow", "--legacy-peer-deps",
		"--prefer-offline", "--no-audit", "--no-fund", "--no-package-lock", "--loglevel=error")
	npm.Dir = s.dir
	if output, err := npm.CombinedOutput(); err != nil {
		return fmt.Errorf("npm install: %w\n%s", err, output)
	}
	return nil
}

// arrange makes the project that of one program, by linking the real names to their aliases.
func (s stage) arrange(p program) error {
	dependencies := map[string]string{}
	for _, id := range s.needs(p) {
		name, version := spec.SplitName(id)
		dependencies[name] = version
	}
	errs := []error{s.reset(dependencies), os.WriteFile(filepath.Join(s.dir, p.file), p.text, 0o644)}
	for name, version := range dependencies {
		link := filepath.Join(s.dir, "node_modules", name)
		target := strings.Repeat("../", strings.Count(name, "/")) + aliasOf(name+"@"+version)
		errs = append(errs, os.MkdirAll(filepath.Dir(link), 0o755), os.Symlink(target, link))
	}
	if p.dependent != "" {
		// Without a copy of its own, the dependent gets the forced one.
		errs = append(errs, os.RemoveAll(filepath.Join(s.dir, "node_modules", aliasOf(p.dependent), "node_modules", p.name)))
	}
	return errors.Join(errs...)
}

var errorLine = regexp.MustCompile(`(?m)^\w*Error\b.{0,140}`)

func (s stage) run(p program) (_ fate, complaint string, _ error) {
	if err := s.arrange(p); err != nil {
		return "", "", err
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	node := exec.CommandContext(ctx, "node", p.file)
	node.Dir = s.dir
	output, err := node.CombinedOutput()
	complaint = string(errorLine.Find(output))
	switch {
	case err == nil:
		return sound, "", nil
	case complaint == "":
		return "", "", fmt.Errorf("node, with %s: %w\n%s", p.name, err, output)
	case strings.HasPrefix(complaint, "AssertionError"):
		return misbehaves, complaint, nil
	}
	return fails, complaint, nil
}
