// Usagescore holds fscan's usage evidence against labelled verdicts, and prints the table of docs/usage.md:
//
//	go run ./internal/dev/usagescore -repos FOLDER
//
// FOLDER has each labelled repository, at its commit, as OWNER+NAME. Nothing in them is run.
// It exits with 1 if a target is missed, and with 2 if it cannot score.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/fscan-dev/fscan/report"
)

func main() {
	log.SetFlags(0)
	var s scorer
	flag.StringVar(&s.corpus, "corpus", "../shared", "`folder` that has usage/labels.tsv and the advisories")
	flag.StringVar(&s.repos, "repos", "", "`folder` that has each repository as OWNER+NAME")
	flag.StringVar(&s.fscan, "fscan", "", "`program` to score, in place of a build of this checkout")
	flag.Parse()
	if s.repos == "" || flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	results, err := s.run()
	if err != nil {
		log.Printf("usagescore: %v", err)
		os.Exit(2)
	}
	if !writeTable(os.Stdout, results) {
		os.Exit(1)
	}
}

type scorer struct{ corpus, repos, fscan, database string }

func (s *scorer) run() ([]result, error) {
	results, err := readLabels(filepath.Join(s.corpus, "usage"))
	if err != nil {
		return nil, err
	}
	work, err := os.MkdirTemp("", "fscan-usagescore-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(work)
	if err := s.prepare(work); err != nil {
		return nil, err
	}
	for i := range results {
		r := &results[i]
		usage, err := s.explain(r.label)
		if err != nil {
			return nil, fmt.Errorf("%s, %s: %w", r.repo, r.advisory, err)
		}
		if r.got = usage.Status; r.got != r.want {
			log.Printf("%s, %s: labelled %s, got %s. %s", r.repo, r.advisory, r.want, r.got, usage.Reason)
		}
	}
	return results, nil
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
	s.database = filepath.Join(work, "advisories.db")
	bare := filepath.Join(work, "bare.json")
	if err := os.WriteFile(bare, []byte(bareRecord), 0o644); err != nil {
		return err
	}
	lodash := filepath.Join(s.corpus, "third-party", "records-2026", "osv", "GHSA-xxjr-mmjv-4gpg.json")
	for _, records := range []string{filepath.Join(s.corpus, "advisories", "osv"), lodash, bare} {
		if _, err := output(s.fscan, "db", "import", records, "--db", s.database); err != nil {
			return err
		}
	}
	return nil
}

func (s *scorer) explain(l label) (*report.Usage, error) {
	folder := filepath.Join(s.repos, strings.Replace(l.repo, "/", "+", 1), l.folder)
	text, err := output(s.fscan, "explain", l.advisory, folder, "--format", "json", "--offline", "--db", s.database)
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

func output(program string, args ...string) ([]byte, error) {
	text, err := exec.Command(program, args...).Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s %s: %w\n%s", program, strings.Join(args, " "), err, failed.Stderr)
	}
	return text, err
}
