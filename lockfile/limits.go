package lockfile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/js/project"
)

// An entry or a gap takes far more memory than the few bytes that can state it.
const (
	maxEntries = 250_000
	maxGaps    = 100_000
)

// checkEntryCount refuses a lockfile before a reader makes room for its entries.
func (b *builder) checkEntryCount(documents ...doctree.Node) error {
	count := 0
	for _, document := range documents {
		count += max(largestSection(document), countLegacyEntries(document.Get("dependencies")))
	}
	if count > maxEntries {
		return b.errorAt(0, "the file has more entries than the limit of %d; %s", maxEntries, b.restore())
	}
	return nil
}

// largestSection returns the number of entries in the largest one at or below node. A key
// that lists several requests, as Yarn's do, counts once for each.
func largestSection(node doctree.Node) int {
	own, largest := 0, 0
	for child := range node.All() {
		own += 1 + strings.Count(child.Key(), ",")
		largest = max(largest, largestSection(child))
	}
	return max(own, largest)
}

// withGap appends a gap. Past the limit it makes Read fail.
func (b *builder) withGap(gaps []Gap, gap Gap) []Gap {
	if len(gaps) < maxGaps {
		return append(gaps, gap)
	}
	if b.refusal == nil {
		b.refusal = b.errorAt(0, "more requests are unanswered than the limit of %d; %s", maxGaps, b.restore())
	}
	return gaps
}

// refuseIfPastLimit makes Read fail if err says that a file of the project is too large to read.
// The package manager would read it all the same, so the scan cannot know what it installs.
func (b *builder) refuseIfPastLimit(name string, err error) {
	const remedy = "%v, far above any real one; restore it from version control"
	if errors.Is(err, textfile.ErrTooLarge) {
		b.refusal = &Error{Path: name, Message: fmt.Sprintf(remedy, err), Cause: err}
	} else if syntax, ok := errors.AsType[*doctree.Error](err); ok && syntax.TooLarge {
		b.refusal = &Error{Path: name, Line: syntax.Line, Message: fmt.Sprintf(remedy, syntax.Message)}
	}
}

// checkSettingsSize serves every reader of the settings, each of which takes an unreadable file as absent.
func (c *comparison) checkSettingsSize() {
	for _, file := range c.manager().Settings {
		c.refuseIfPastLimit(c.beside(file), project.ReadFile(c.fsys, c.beside(file)).Err)
	}
}

// checkInstallPath bounds the work that installtree does for one entry.
func (b *builder) checkInstallPath(entry doctree.Node) error {
	if key := entry.Key(); len(key) > doctree.MaxDepth && strings.Count(key, "/") > doctree.MaxDepth {
		return b.errorAt(entry.Line(), "an install path is nested deeper than the limit of %d levels; %s", doctree.MaxDepth, b.restore())
	}
	return nil
}
