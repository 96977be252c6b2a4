package lockfile

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// Yarn 1 writes no end marker, so a file that is cut and still valid has to be
// told by how it ends. These are the signs besides a dependency with no entry.

// endsInsideEntry reports whether the file stops at a list's heading or in a hash.
func endsInsideEntry(data []byte) bool {
	if bytes.HasSuffix(bytes.TrimSpace(data), []byte("ependencies:")) {
		return true
	}
	last := string(bytes.TrimSpace(data[bytes.LastIndexByte(data, '\n')+1:]))
	return strings.HasPrefix(last, "integrity s") && !strings.HasSuffix(before(last, " #"), "=")
}

// sortsBefore gives the order in which Yarn writes entries.
func sortsBefore(name, other string) bool { return name+"@" < other+"@" }

// lastName returns the name in the file's last key. It is empty if the keys are
// out of order there, as they are after an edit and never after a cut.
func (r *yarnReader) lastName() string {
	count := len(r.firstKeys)
	if count == 0 || (count > 1 && sortsBefore(r.firstKeys[count-1].name, r.firstKeys[count-2].name)) {
		return ""
	}
	return r.firstKeys[count-1].name
}

// checkLastEntry reports a last entry that stops before a field which all other
// registry entries have.
func (r *yarnReader) checkLastEntry() {
	last := len(r.needs) - 1
	if last < 1 || r.lastName() == "" || r.Packages[r.firstEntry+last].Source != Registry {
		return
	}
	written := []string{"version", "resolved", "integrity"}
	entry := r.needs[last]
	count := entry.Len()
	if count >= len(written) || !entry.Get(written[count-1]).Exists() {
		return
	}
	others := 0
	for i, other := range r.needs[:last] {
		if r.Packages[r.firstEntry+i].Source == Registry {
			if others++; !other.Get(written[count]).Exists() {
				return
			}
		}
	}
	if others > 0 {
		r.damaged(entry.Line(), fmt.Sprintf("the last entry stops before the %q that every other has", written[count]))
	}
}

// checkLostTail is for a file with entries that nothing needs. If all that the
// manifests miss in it also belongs past its end, those entries are what the
// lost ones needed; a manifest that only gained a dependency leaves none.
func (r *yarnReader) checkLostTail() {
	last := r.lastName()
	if last == "" || len(r.unlocked) == 0 || slices.ContainsFunc(r.unlocked, func(name string) bool { return !sortsBefore(last, name) }) {
		return
	}
	fault := fmt.Sprintf("the file ends before %.200s, which the project needs, and has entries that nothing needs", r.unlocked[0])
	r.damaged(r.needs[len(r.needs)-1].Line(), fault)
}
