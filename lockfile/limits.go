package lockfile

import (
	"errors"
	"fmt"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/js/manifest"
)

// maxGaps bounds the memory that a file made of faults can take.
const maxGaps = 100_000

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
		b.refusal = &Error{Path: name, Message: fmt.Sprintf(remedy, err), cause: err}
	} else if syntax, ok := errors.AsType[*doctree.Error](err); ok && syntax.TooLarge {
		b.refusal = &Error{Path: name, Line: syntax.Line, Message: fmt.Sprintf(remedy, syntax.Message)}
	}
}

// checkSettingsSize serves every reader of the settings, each of which takes an unreadable file as absent.
func (b *builder) checkSettingsSize() {
	for _, file := range b.manager().Settings {
		_, err := manifest.ReadText(b.fsys, b.beside(file))
		b.refuseIfPastLimit(b.beside(file), err)
	}
}
