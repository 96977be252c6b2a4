package advisories

import (
	"slices"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
)

// Node is what the Node.js project says of Node.js itself. Either part is empty if the database lacks it.
type Node struct {
	// Flaws have the package name "node". Lookup never returns them, since npm has a package of that name.
	Flaws []Advisory
	// Lines are the release schedule, oldest first.
	Lines []NodeLine
}

// NodeLine is a line of releases.
type NodeLine struct {
	// Number is such as "20" or "0.12". Codename may be empty.
	Number, Codename string
	// Start and End are its first and last days of support, in UTC.
	Start, End time.Time
}

// HasEnded reports whether the line's last day is over.
func (l NodeLine) HasEnded(now time.Time) bool { return !now.Before(l.End.AddDate(0, 0, 1)) }

// Node returns the flaws and the release schedule of Node.js.
func (db *Database) Node() (Node, error) {
	flaws, err := db.nodeFlaws(false)
	if err != nil {
		return Node{}, err
	}
	node := Node{Flaws: flaws}
	lines, err := db.store.Heads(record.Node, func(h store.Head) bool { return record.IsNodeLine(h.ID) })
	for _, r := range lines {
		number := strings.TrimPrefix(r.ID, record.NodeLinePrefix)
		node.Lines = append(node.Lines, NodeLine{Number: number, Codename: r.Summary, Start: r.Published.UTC(), End: r.Modified.UTC()})
	}
	slices.SortFunc(node.Lines, func(a, b NodeLine) int { return compareBounds(a.Number, b.Number) })
	return node, err
}

func (db *Database) nodeFlaws(describe bool) ([]Advisory, error) {
	records, err := db.store.Package(record.Node, record.NodePackage)
	if err != nil {
		return nil, err
	}
	return db.advisoriesOf(record.NodePackage, appendReports(nil, record.Node, records), describe)
}
