package lockfile

import (
	"slices"

	"github.com/fscan-dev/fscan/internal/account"
	"github.com/fscan-dev/fscan/internal/files/doctree"
)

// This file counts a lockfile's entries apart from reading them, so that one which no
// reader takes shows in Graph.Account.

// The reasons for which an entry becomes no package of its own.
const (
	// ownCode is the project itself, or one of its workspaces.
	ownCode account.Reason = "workspace"
	// standIn is a link, a patch or a repetition, which stands for another entry.
	standIn account.Reason = "repeated"
)

// layout names the sections of a format whose items look like entries.
type layout struct {
	// entries list packages; requests only say what was asked for.
	entries, requests []string
}

var layouts = map[Format]layout{
	NPM: {entries: []string{"packages"}, requests: []string{"dependencies"}},
	PNPM: {
		entries:  []string{"packages", "snapshots"},
		requests: []string{"dependencies", "devDependencies", "optionalDependencies", "catalog", "importers", "projects"},
	},
	Yarn6: {entries: []string{yarn6Entries}},
	Bun:   {entries: []string{"packages"}, requests: []string{"workspaces"}},
	Deno:  {entries: []string{"npm", "jsr", "remote"}},
}

// countEntries counts the items of the sections that list packages. In a section that
// the format is not known to have, it counts whatever looks like a package.
func (b *builder) countEntries(document doctree.Node) {
	known := layouts[b.Format]
	for section := range document.All() {
		if slices.Contains(known.entries, section.Key()) {
			b.Account.Seen += section.Len()
			continue
		}
		if slices.Contains(known.requests, section.Key()) {
			continue
		}
		for item := range section.All() {
			if looksLikeEntry(item) {
				b.Account.Seen++
			}
		}
	}
}

func looksLikeEntry(item doctree.Node) bool {
	return slices.ContainsFunc([]string{"version", "resolution", "resolved", "integrity"}, func(key string) bool {
		return item.Get(key).Exists()
	})
}

// addChecked adds the package that an entry of the file stands for.
func (b *builder) addChecked(p Package) int {
	b.Account.Checked++
	return b.Add(p)
}
