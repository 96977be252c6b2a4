package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/report"
)

// The reasons for which the tools may differ.
const (
	builtinOnly = "only fscan: the advisory is in its built-in baseline, and not in the export"
	peerUnread  = "only fscan: osv-scanner does not read the package from this lockfile"
	notRegistry = "only osv-scanner: it takes a workspace, git or tarball entry for the registry's package"
)

// peerNoPackages is osv-scanner's exit code for a folder where it read nothing.
const peerNoPackages = 128

// finding is what both tools say of one: an advisory's id, and name@version.
type finding struct{ id, pkg string }

// reading is what one tool saw in one project.
type reading struct {
	findings map[finding]bool
	// packages holds what the tool takes for registry packages.
	packages map[string]bool
}

// comparison counts the findings that agree, and the others by reason.
type comparison struct {
	same      int
	explained map[string]int
}

// compare fails on any difference that has no known reason. ours lists fscan's
// findings, and registry the packages that it took for the registry's.
func compare(ours []report.Finding, registry map[string]bool, peer reading) (comparison, error) {
	result := comparison{explained: map[string]int{}}
	var unexplained []string
	theirs := maps.Clone(peer.findings)
	for _, f := range ours {
		key := finding{f.Advisory.ID, f.Package.Name + "@" + f.Package.Version}
		switch {
		case theirs[key]:
			result.same++
			delete(theirs, key)
		case !slices.Contains(f.Advisory.Sources, "osv"):
			result.explained[builtinOnly]++
		case !peer.packages[key.pkg]:
			result.explained[peerUnread]++
		default:
			unexplained = append(unexplained, fmt.Sprintf("only fscan reports %s for %s", key.id, key.pkg))
		}
	}
	for key := range theirs {
		if registry[key.pkg] {
			unexplained = append(unexplained, fmt.Sprintf("only osv-scanner reports %s for %s", key.id, key.pkg))
		} else {
			result.explained[notRegistry]++
		}
	}
	if len(unexplained) > 0 {
		slices.Sort(unexplained)
		return result, errors.New("the tools disagree:\n" + strings.Join(unexplained, "\n"))
	}
	return result, nil
}

func (c comparison) log(name string) {
	log.Printf("%s: %d findings in both", name, c.same)
	for _, reason := range slices.Sorted(maps.Keys(c.explained)) {
		log.Printf("  %d %s", c.explained[reason], reason)
	}
}

func readPeer(output []byte) (reading, error) {
	result := reading{map[finding]bool{}, map[string]bool{}}
	if len(output) == 0 {
		return result, nil
	}
	var document struct {
		Results []struct {
			Packages []struct {
				Package         struct{ Name, Version string }
				Vulnerabilities []struct{ ID string }
			}
		}
	}
	if err := json.Unmarshal(output, &document); err != nil {
		return result, fmt.Errorf("osv-scanner's report: %w", err)
	}
	for _, lockfile := range document.Results {
		for _, entry := range lockfile.Packages {
			pkg := entry.Package.Name + "@" + entry.Package.Version
			result.packages[pkg] = true
			for _, vulnerability := range entry.Vulnerabilities {
				result.findings[finding{vulnerability.ID, pkg}] = true
			}
		}
	}
	return result, nil
}

// peerReading has osv-scanner list all that it reads, with the quicker data.
func (b *bench) peerReading(folder string) (reading, error) {
	scan, err := b.peerScan(realRecords, folder)
	if err != nil {
		return reading{}, err
	}
	scan.args = append(scan.args, "--all-packages")
	scan.exits = append(scan.exits, peerNoPackages)
	_, output, err := b.observe(scan)
	if err != nil {
		return reading{}, err
	}
	return readPeer(output)
}

// registryPackages reads the corpus's own list for a project. Asking fscan would
// excuse it for any package that it misses.
func registryPackages(folder string) (map[string]bool, error) {
	truth, err := os.ReadFile(filepath.Join(folder, "truth.tsv"))
	packages := map[string]bool{}
	for line := range strings.Lines(string(truth)) {
		if fields := strings.Split(line, "\t"); len(fields) > 1 {
			packages[fields[0]+"@"+fields[1]] = true
		}
	}
	return packages, err
}

func (b *bench) report(scan command) (*report.Report, error) {
	_, output, err := b.observe(scan)
	if err != nil {
		return nil, err
	}
	return readReport(output)
}

func readReport(output []byte) (*report.Report, error) {
	var r report.Report
	if err := json.Unmarshal(output, &r); err != nil {
		return nil, fmt.Errorf("fscan's report: %w", err)
	}
	if !r.Complete {
		return nil, fmt.Errorf("fscan's scan is incomplete: %+v", r.Problems)
	}
	return &r, nil
}

// check scans a project with fscan and compares that with the peer's reading.
func (b *bench) check(data dataset, folder string, peer reading) (comparison, error) {
	scan, err := b.fscanScan(data, folder)
	if err != nil {
		return comparison{}, err
	}
	ours, err := b.report(scan)
	if err != nil {
		return comparison{}, err
	}
	registry, err := registryPackages(folder)
	if err != nil {
		return comparison{}, err
	}
	result, err := compare(ours.Findings, registry, peer)
	result.log(filepath.Base(folder))
	return result, err
}

func (b *bench) findingsRows() ([]row, error) {
	projects, err := os.ReadDir(b.project("real"))
	if err != nil {
		return nil, err
	}
	total := comparison{explained: map[string]int{}}
	var failures []error
	for _, project := range projects {
		folder := b.project("real/" + project.Name())
		peer, err := b.peerReading(folder)
		if err != nil {
			return nil, err
		}
		result, err := b.check(realRecords, folder, peer)
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", project.Name(), err))
		}
		total.same += result.same
		for reason, count := range result.explained {
			total.explained[reason] += count
		}
	}
	total.log("all projects")
	return []row{{
		work: fmt.Sprintf("Findings on %d real projects", len(projects)),
		measured: fmt.Sprintf("%d in both; only fscan: %d from its baseline, %d in packages that osv-scanner does not read; only osv-scanner: %d in entries that are not from a registry",
			total.same, total.explained[builtinOnly], total.explained[peerUnread], total.explained[notRegistry]),
		target: "no other difference",
		met:    true,
	}}, errors.Join(failures...)
}
