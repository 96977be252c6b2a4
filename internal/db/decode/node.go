package decode

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/lists"
)

// MaxNodeFile is the size in bytes of the largest of Node.js's two files. The index had 116 kB in 2026.
const MaxNodeFile = 4 << 20

// maxNodeFlaws bounds the work of reading ranges. The index had 171 entries in 2026.
const maxNodeFlaws = 5000

// nodeFlaw is an entry of the Node.js project's index of its own flaws.
type nodeFlaw struct {
	CVEs         []string        `json:"cve"`
	Vulnerable   string          `json:"vulnerable"`
	Patched      string          `json:"patched"`
	Description  string          `json:"description"`
	Overview     string          `json:"overview"`
	Ref          lenient[string] `json:"ref"`
	Severity     lenient[string] `json:"severity"`
	Environments []string        `json:"affectedEnvironments"`
}

// NodeFlaws converts the index to one record for each CVE, or for each entry that has none.
func NodeFlaws(data []byte) ([]record.Record, error) {
	var index map[string]nodeFlaw
	if err := JSON(data, &index); err != nil {
		return nil, err
	}
	if len(index) == 0 || len(index) > maxNodeFlaws {
		return nil, fmt.Errorf("it lists %d flaws", len(index))
	}
	var records []record.Record
	position := map[string]int{}
	for _, number := range slices.Sorted(maps.Keys(index)) {
		flaw := index[number]
		if strings.TrimSpace(flaw.Vulnerable) == "" {
			return nil, fmt.Errorf("entry %.20q does not say which versions are vulnerable", number)
		}
		ids, _ := lists.Partition(lists.Map(flaw.CVEs, strings.TrimSpace), isCVEID)
		if len(ids) == 0 {
			ids = []string{"NSWG-COR-" + number}
		}
		affected := nodeVersions(flaw.Vulnerable, flaw.Patched)
		for _, id := range ids {
			if _, isRepeated := position[id]; !isRepeated {
				position[id] = len(records)
				records = append(records, record.Record{
					ID: id, Summary: flaw.summary(), Details: strings.TrimSpace(flaw.Overview),
					URL: flaw.Ref.value, Severity: severityLabel(flaw.Severity.value),
				})
			}
			entry := records[position[id]].Entry(record.NodePackage)
			entry.Ranges = append(entry.Ranges, affected.Ranges...)
			entry.Unreadable = append(entry.Unreadable, affected.Unreadable...)
		}
	}
	return records, nil
}

// summary names the systems of a flaw that only some have. Such a flaw still counts, since a pin names no system.
func (f nodeFlaw) summary() string {
	const maxLength = 120
	paragraph, _, _ := strings.Cut(strings.TrimSpace(cmp.Or(f.Description, f.Overview)), "\n\n")
	title, _, _ := strings.Cut(strings.Join(strings.Fields(paragraph), " "), ". ")
	if len(title) > maxLength {
		title = title[:max(strings.LastIndexByte(title[:maxLength], ' '), 0)] + "…"
	}
	title = cmp.Or(strings.TrimSuffix(title, "."), "A flaw in Node.js")
	if len(f.Environments) == 0 || slices.Contains(f.Environments, "all") {
		return title
	}
	systems := strings.NewReplacer("win32", "Windows", "linux", "Linux", "darwin", "macOS").Replace(strings.Join(f.Environments, ", "))
	return "On " + systems + ": " + title
}

// nodeVersions returns the releases that the one npm range allows and the other does not.
func nodeVersions(vulnerableText, patchedText string) (affected record.Affected) {
	const maxLength = 300
	unreadable := record.Affected{Unreadable: []record.Unreadable{{Text: vulnerableText + ", except " + patchedText}}}
	if len(vulnerableText)+len(patchedText) > maxLength {
		return unreadable
	}
	vulnerable, isRange := semver.ParseRange(vulnerableText)
	// npm reads an empty range as every version, and here it means none.
	patched, isPatchRange := semver.ParseRange(cmp.Or(strings.TrimSpace(patchedText), "<0.0.0"))
	if !isRange || !isPatchRange {
		return unreadable
	}
	edges := append(vulnerable.Edges(), patched.Edges()...)
	slices.SortFunc(edges, semver.Version.Compare)
	wasAffected := false
	for _, v := range slices.Compact(edges) {
		isAffected := vulnerable.Allows(v) && !patched.Allows(v)
		if isAffected && !wasAffected {
			affected.Ranges = append(affected.Ranges, record.Range{From: v.String()})
		} else if wasAffected && !isAffected {
			last := &affected.Ranges[len(affected.Ranges)-1]
			if last.To = v.String(); patched.Allows(v) {
				last.Fixed = last.To
			}
		}
		wasAffected = isAffected
	}
	return affected
}

// NodeSchedule converts the release schedule to one record for each line.
func NodeSchedule(data []byte) ([]record.Record, error) {
	var schedule map[string]struct {
		Start    string `json:"start"`
		End      string `json:"end"`
		Codename string `json:"codename"`
	}
	if err := JSON(data, &schedule); err != nil {
		return nil, err
	}
	if len(schedule) == 0 {
		return nil, errors.New("it lists no release line")
	}
	var records []record.Record
	for _, name := range slices.Sorted(maps.Keys(schedule)) {
		line, number := schedule[name], strings.TrimPrefix(name, "v")
		start, startErr := time.Parse(time.DateOnly, line.Start)
		end, endErr := time.Parse(time.DateOnly, line.End)
		if _, isNumber := semver.ParseBound(number); !isNumber || startErr != nil || endErr != nil {
			return nil, fmt.Errorf("entry %.20q is not a release line with a start and an end", name)
		}
		records = append(records, record.Record{ID: record.NodeLinePrefix + number, Summary: line.Codename, Published: start, Modified: end})
	}
	return records, nil
}

// NodeFile converts either file. For any other it returns nil, and no error.
func NodeFile(data []byte) ([]record.Record, error) {
	var entries map[string]struct {
		Vulnerable isPresent `json:"vulnerable"`
		Start      isPresent `json:"start"`
	}
	if len(data) > MaxNodeFile || JSON(data, &entries) != nil {
		entries = nil
	}
	for _, entry := range entries {
		if entry.Vulnerable {
			return NodeFlaws(data)
		} else if entry.Start {
			return NodeSchedule(data)
		}
	}
	return nil, nil
}
