package record

import (
	"slices"
	"strings"
)

// NodePackage is the name under which the source Node lists flaws. npm's package of that name is another thing.
const NodePackage = "node"

// NodeLinePrefix starts the id of a record that is a line of the release schedule, as in "line-20", and no flaw.
// Published is its first day, Modified its last, and Summary its codename.
const NodeLinePrefix = "line-"

// IsNodeLine reports whether id is that of such a record.
func IsNodeLine(id string) bool { return strings.HasPrefix(id, NodeLinePrefix) }

// WithNodeFile puts the records of one of the source's two files in place of that file's old ones.
func WithNodeFile(stored, file []Record) []Record {
	isReplaced := func(r Record) bool { return len(file) > 0 && IsNodeLine(r.ID) == IsNodeLine(file[0].ID) }
	return append(slices.DeleteFunc(slices.Clone(stored), isReplaced), file...)
}
