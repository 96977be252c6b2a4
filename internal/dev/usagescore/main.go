// Usagescore holds fscan's usage evidence against labelled verdicts, and prints the figures of docs/usage.md:
//
//	go run ./internal/dev/usagescore [-repos FOLDER] [-installed FOLDER] [APPLICATION...]
//
// A FOLDER has each labelled repository, at its commit, as OWNER+NAME. For each APPLICATION, a
// folder, it prints the share of findings that are settled. Nothing in any of them is run.
// It exits with 1 if a target is missed, and with 2 if it cannot score.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/fscan-dev/fscan/report"
)

func main() {
	log.SetFlags(0)
	s := scorer{scans: map[string][]report.Finding{}}
	flag.StringVar(&s.corpus, "corpus", "../shared", "`folder` that has the labels and the advisories")
	flag.StringVar(&s.repos, "repos", "", "`folder` that has each repository of labels.tsv as OWNER+NAME")
	flag.StringVar(&s.installed, "installed", "", "`folder` that has each repository of dependency-labels.tsv as OWNER+NAME, installed")
	flag.StringVar(&s.fscan, "fscan", "", "`program` to score, in place of a build of this checkout")
	flag.StringVar(&s.scanDatabase, "db", "", "database `file` for scans, in place of an import of the corpus's reviewed-2026.zip")
	flag.Parse()
	if s.applications = flag.Args(); s.repos == "" && !s.needsScans() {
		flag.Usage()
		os.Exit(2)
	}
	allMet, err := s.run()
	if err != nil {
		log.Printf("usagescore: %v", err)
		os.Exit(2)
	}
	if !allMet {
		os.Exit(1)
	}
}

type scorer struct {
	corpus, repos, installed, fscan string
	applications                    []string
	// labelDatabase has the advisories that labels.tsv was made on.
	labelDatabase, scanDatabase string
	// scans holds the findings of each folder.
	scans map[string][]report.Finding
}

func (s *scorer) needsScans() bool { return s.installed != "" || len(s.applications) > 0 }

// run prints each table that was asked for, and reports whether every target is met.
func (s *scorer) run() (bool, error) {
	work, err := os.MkdirTemp("", "fscan-usagescore-")
	if err != nil {
		return false, err
	}
	defer os.RemoveAll(work)
	if err := s.prepare(work); err != nil {
		return false, err
	}
	allMet := true
	for _, table := range []struct {
		isAsked bool
		score   func(io.Writer) (bool, error)
	}{{s.repos != "", s.scoreLabels}, {s.installed != "", s.scoreDependencies}, {len(s.applications) > 0, s.scoreSettled}} {
		if !table.isAsked {
			continue
		}
		isMet, err := table.score(os.Stdout)
		if err != nil {
			return false, err
		}
		allMet = allMet && isMet
		fmt.Println()
	}
	return allMet, nil
}

func (s *scorer) scoreLabels(w io.Writer) (bool, error) {
	results, err := readLabels(filepath.Join(s.corpus, "usage"))
	if err != nil {
		return false, err
	}
	for i := range results {
		r := &results[i]
		usage, err := s.explain(r.label)
		if err != nil {
			return false, fmt.Errorf("%s, %s: %w", r.repo, r.advisory, err)
		}
		if r.got = usage.Status; r.got != r.want {
			log.Printf("%s, %s: labelled %s, got %s. %s", r.repo, r.advisory, r.want, r.got, usage.Reason)
		}
	}
	return writeTable(w, results), nil
}

// bareRecord stands in for the one labelled advisory that the corpus has no record of.
const bareRecord = `{"id": "GHSA-4pg4-qvpc-4q3h", "modified": "2025-05-19T00:00:00Z",
	"affected": [{"package": {"ecosystem": "npm", "name": "multer"},
	"ranges": [{"type": "SEMVER", "events": [{"introduced": "0"}]}]}]}`

func (s *scorer) prepare(work string) error {
	if s.fscan == "" {
		s.fscan = filepath.Join(work, "fscan")
		if _, err := output("go", "build", "-o", s.fscan, "./cmd/fscan"); err != nil {
			return err
		}
	}
	if s.needsScans() && s.scanDatabase == "" {
		s.scanDatabase = filepath.Join(work, "reviewed.db")
		records := filepath.Join(s.corpus, "advisories", "reviewed-2026.zip")
		if _, err := output(s.fscan, "db", "import", records, "--db", s.scanDatabase); err != nil {
			return err
		}
	}
	if s.repos == "" {
		return nil
	}
	s.labelDatabase = filepath.Join(work, "advisories.db")
	bare := filepath.Join(work, "bare.json")
	if err := os.WriteFile(bare, []byte(bareRecord), 0o644); err != nil {
		return err
	}
	lodash := filepath.Join(s.corpus, "third-party", "records-2026", "osv", "GHSA-xxjr-mmjv-4gpg.json")
	for _, records := range []string{filepath.Join(s.corpus, "advisories", "osv"), lodash, bare} {
		if _, err := output(s.fscan, "db", "import", records, "--db", s.labelDatabase); err != nil {
			return err
		}
	}
	return nil
}

func (s *scorer) explain(l label) (*report.Usage, error) {
	folder := checkout(s.repos, l.repo, l.folder)
	text, err := output(s.fscan, "explain", l.advisory, folder, "--format", "json", "--offline", "--db", s.labelDatabase)
	if err != nil {
		return nil, err
	}
	var explained struct {
		Advisories []struct {
			Package string
			Usage   *report.Usage
		}
	}
	if err := json.Unmarshal(text, &explained); err != nil {
		return nil, err
	}
	for _, advisory := range explained.Advisories {
		if advisory.Package == l.pkg && advisory.Usage != nil {
			return advisory.Usage, nil
		}
	}
	return nil, fmt.Errorf("explain gave no usage for %s", l.pkg)
}

func checkout(top, repo, folder string) string {
	return filepath.Join(top, strings.Replace(repo, "/", "+", 1), folder)
}

func (s *scorer) scan(folder string) ([]report.Finding, error) {
	if findings, ok := s.scans[folder]; ok {
		return findings, nil
	}
	text, err := output(s.fscan, folder, "--format", "json", "--offline", "--db", s.scanDatabase, "--max-age", "0",
		"--fail-on", "none", "--allow-incomplete")
	if err != nil {
		return nil, err
	}
	var scanned struct{ Findings []report.Finding }
	if err := json.Unmarshal(text, &scanned); err != nil {
		return nil, err
	}
	s.scans[folder] = scanned.Findings
	return scanned.Findings, nil
}

func output(program string, args ...string) ([]byte, error) {
	text, err := exec.Command(program, args...).Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s %s: %w\n%s", program, strings.Join(args, " "), err, failed.Stderr)
	}
	return text, err
}
