package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

const peerVersion = "2.5.0"

// bench holds the settings, and the places of what was built.
type bench struct {
	corpus, peerFolder, fscan string
	runs, slowRuns            int
	// work is a temporary folder.
	work string
}

// dataset is a set of advisories that both tools are given.
type dataset struct {
	name string
	// export is its zip, under the peer's folder.
	export string
	// records is the size to generate; 0 is the real records alone.
	records int
}

var (
	fullSize    = dataset{"full-size data", "osv-scalibr/npm/all.zip", 229_000}
	realRecords = dataset{"real records only", "real.zip", 0}
)

func (b *bench) prepare() (err error) {
	if b.corpus, err = filepath.Abs(b.corpus); err != nil {
		return err
	}
	if b.peerFolder, err = filepath.Abs(b.peerFolder); err != nil {
		return err
	}
	if !exists(b.project("real")) {
		return fmt.Errorf("%s has no lockfiles/real; give the corpus with -corpus", b.corpus)
	}
	if version, _ := exec.Command("time", "--version").CombinedOutput(); !strings.Contains(string(version), "GNU") {
		return errors.New("GNU time is needed to measure memory; install the package time")
	}
	if b.fscan == "" {
		b.fscan = filepath.Join(b.work, "fscan")
		return build(b.fscan, "./cmd/fscan")
	}
	return nil
}

// build compiles as a release does.
func build(program, source string) error {
	return setUp([]string{"CGO_ENABLED=0"}, "go", "build", "-trimpath", "-ldflags=-s -w", "-o", program, source)
}

// setUp runs a command that is not measured.
func setUp(env []string, args ...string) error {
	log.Print(strings.Join(args, " "))
	process := exec.Command(args[0], args[1:]...)
	process.Env = append(os.Environ(), env...)
	process.Stdout, process.Stderr = os.Stderr, os.Stderr
	if err := process.Run(); err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (b *bench) project(name string) string {
	return filepath.Join(b.corpus, "lockfiles", name)
}

// peer returns osv-scanner's path, and installs it the first time.
func (b *bench) peer() (string, error) {
	program := filepath.Join(b.peerFolder, "osv-scanner")
	if !exists(program) {
		if err := setUp([]string{"GOBIN=" + b.peerFolder}, "go", "install", "github.com/google/osv-scanner/v2/cmd/osv-scanner@v"+peerVersion); err != nil {
			return "", err
		}
	}
	version, err := exec.Command(program, "--version").Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", program, err)
	}
	if !strings.Contains(string(version), "osv-scanner version: "+peerVersion+"\n") {
		return "", fmt.Errorf("%s is not version %s; remove it to have that installed", program, peerVersion)
	}
	return program, nil
}

// export returns the path of the data's zip, and generates it the first time.
func (b *bench) export(data dataset) (string, error) {
	path := filepath.Join(b.peerFolder, data.export)
	if exists(path) {
		return path, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	if err := setUp(nil, "python3", filepath.Join(b.corpus, "tools", "full-size-export.py"), path+".part", "--records", strconv.Itoa(data.records)); err != nil {
		return "", err
	}
	return path, os.Rename(path+".part", path)
}

// fscanScan returns fscan's scan of a folder, and imports the data the first time.
func (b *bench) fscanScan(data dataset, folder string) (command, error) {
	database := filepath.Join(b.work, fmt.Sprintf("%d.db", data.records))
	if !exists(database) {
		export, err := b.export(data)
		if err != nil {
			return command{}, err
		}
		if err := setUp(nil, b.fscan, "db", "import", export, "--db", database); err != nil {
			return command{}, err
		}
	}
	// An import is dated by its newest record, and the corpus's are old.
	return command{args: []string{b.fscan, folder, "--db", database, "--offline", "--max-age", "0", "--format", "json"}, exits: []int{0, 1}}, nil
}

// peerScan returns osv-scanner's scan of a folder. Without --offline it would
// send the package names to OSV's API.
func (b *bench) peerScan(data dataset, folder string) (command, error) {
	program, err := b.peer()
	if err != nil {
		return command{}, err
	}
	export, err := b.export(data)
	if err != nil {
		return command{}, err
	}
	cache := filepath.Join(b.work, fmt.Sprintf("cache-%d", data.records))
	if link := filepath.Join(cache, "osv-scalibr", "npm", "all.zip"); !exists(link) {
		if err := os.MkdirAll(filepath.Dir(link), 0o755); err != nil {
			return command{}, err
		}
		if err := os.Symlink(export, link); err != nil {
			return command{}, err
		}
	}
	return command{
		args:  []string{program, "scan", "source", "--offline", "--format", "json", folder},
		env:   []string{"XDG_CACHE_HOME=" + cache},
		exits: []int{0, 1},
	}, nil
}
