package history

import (
	"bytes"
	"hash/maphash"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/matcher"
)

// Parsing every version in full takes many times as long as git takes to produce it,
// and one version differs from the next in a few entries. So a version is skimmed: the entries
// that were met before are taken out, and the usual reader and matcher get what is left.
//
// Skimming never settles a doubt. The version is read in full unless
//   - what is left can be read, and is laid out as split took it to be;
//   - no key is there twice;
//   - each affected entry was affected in a full reading too, since its dependents may show it to come from git; and
//   - it ends as some undamaged version did, in the formats where a file that is cut short still parses.
//
// It does not notice an entry that was lost from the middle. That hides no locked package.

// smallVersion is the size in bytes below which skimming saves nothing.
const smallVersion = 8 << 10

// entryCache remembers the entries of all the versions of a repository's lockfiles.
type entryCache struct {
	match func(*lockfile.Graph) ([]matcher.Result, error)
	// The seed is random, so nobody can write an entry whose hash is another's.
	seed    maphash.Seed
	entries map[entryID]*knownEntry
	keys    map[keyID]*keyUse
	// endings holds the hash of the last entry of each undamaged version that was read in full.
	endings map[uint64]bool
	// count is the number of versions skimmed so far.
	count int
	// previous holds, by path, the pieces of the version that was skimmed last.
	previous map[string][]piece
	// unused and known are kept for their memory.
	unused []piece
	known  []*knownEntry
}

// entryID is an entry's text, and all else that decides what that text means.
type entryID struct{ section, text uint64 }

type keyID struct {
	section uint64
	key     string
}

// keyUse holds the count of the last version that had a key.
type keyUse struct{ version int }

type knownEntry struct {
	keys     []*keyUse
	affected []release
	// isConfirmed is set once a full reading has found the same packages affected.
	isConfirmed bool
}

// skimmed is what skimming tells of a version.
type skimmed struct {
	// isSplit is set if affected includes all that a full reading would find; isCertain, if there is no need for one.
	isSplit, isCertain bool
	affected           map[release]lockfile.Scope
	unconfirmed        []*knownEntry
	ending             uint64
}

// remainder is a version without the entries that were met before.
type remainder struct {
	text []byte
	// headingLines and entryLines give where each heading and entry starts in text.
	headingLines, entryLines []int
	// ids runs parallel to entryLines. isEdge marks the entries that are in every remainder.
	ids    []entryID
	isEdge []bool
	// known lists the entries that were taken out.
	known []*knownEntry
}

func newEntryCache(match func(*lockfile.Graph) ([]matcher.Result, error)) *entryCache {
	return &entryCache{
		match: match, seed: maphash.MakeSeed(),
		entries: map[entryID]*knownEntry{}, keys: map[keyID]*keyUse{}, endings: map[uint64]bool{}, previous: map[string][]piece{},
	}
}

// skim finds the affected packages of a version of the lockfile at name.
func (c *entryCache) skim(name string, content []byte) (skimmed, error) {
	if len(content) < smallVersion {
		return skimmed{}, nil
	}
	base := path.Base(name)
	content = bytes.TrimPrefix(content, []byte("\uFEFF"))
	s, ok := syntaxOf(base, content)
	if !ok {
		return skimmed{}, nil
	}
	pieces := split(c.unused[:0], c.previous[name], c.seed, s, content)
	c.unused, c.previous[name] = c.previous[name], pieces
	rest := c.remainderOf(base, s, pieces)
	keys, ok := agrees(s, rest.text, rest.headingLines, rest.entryLines)
	if !ok || len(keys) == 0 {
		return skimmed{}, nil
	}
	g, err := readAlone(base, rest.text)
	if err != nil || g.Account.Unaccounted() != 0 {
		return skimmed{}, nil //nolint:nilerr // The full reading says what is wrong.
	}
	fresh, ok, err := c.matchEntries(g, s, rest, keys)
	if !ok {
		return skimmed{}, err
	}

	c.count++
	result := skimmed{isSplit: true, ending: rest.ids[len(rest.ids)-1].text}
	hasKeyTwice := false
	c.known = append(rest.known, fresh...)
	for _, e := range c.known {
		for _, key := range e.keys {
			hasKeyTwice = hasKeyTwice || key.version == c.count
			key.version = c.count
		}
		if len(e.affected) > 0 {
			result.add(e)
		}
	}
	result.isCertain = !hasKeyTwice && len(result.unconfirmed) == 0 && (s == jsonSyntax || c.endings[result.ending])
	return result, nil
}

func (s *skimmed) add(e *knownEntry) {
	if s.affected == nil {
		s.affected = map[release]lockfile.Scope{}
	}
	for _, r := range e.affected {
		s.affected[r] = lockfile.Unknown
	}
	if !e.isConfirmed {
		s.unconfirmed = append(s.unconfirmed, e)
	}
}

// learn takes note of what a full reading of a skimmed version found.
func (c *entryCache) learn(guess skimmed, v *version) {
	for _, e := range guess.unconfirmed {
		e.isConfirmed = !slices.ContainsFunc(e.affected, func(r release) bool { return !v.holds(r) })
	}
	if guess.isSplit && v.fault == "" {
		c.endings[guess.ending] = true
	}
}

// remainderOf takes out the entries that were met before. The first and last of each section stay:
// all readers but pnpm's tell the format by the first, and JSON's commas are right only with the last.
func (c *entryCache) remainderOf(base string, s syntax, pieces []piece) remainder {
	rest := remainder{known: c.known[:0]}
	outline := c.outlineOf(base, s, pieces)
	section, line := outline, 1
	for i := range pieces {
		p := &pieces[i]
		switch p.kind {
		case heading:
			section = outline + uint64(len(rest.headingLines)) + 1
			rest.headingLines = append(rest.headingLines, line)
		case entry:
			id := entryID{section, p.hash}
			isFirst, isLast := pieces[i-1].kind != entry, i+1 == len(pieces) || pieces[i+1].kind != entry
			isEdge := isLast || (isFirst && s != pnpmSyntax)
			if p.known == nil || p.section != section {
				p.known = c.entries[id]
				p.section = section
			}
			if p.known != nil && !isEdge {
				rest.known = append(rest.known, p.known)
				continue
			}
			rest.entryLines = append(rest.entryLines, line)
			rest.ids = append(rest.ids, id)
			rest.isEdge = append(rest.isEdge, isEdge)
		case frame:
		}
		rest.text = append(rest.text, p.text...)
		line += bytes.Count(p.text, []byte{'\n'})
	}
	return rest
}

// outlineOf hashes what decides how a reader takes each section: the format and its version, and
// which sections there are. npm, for one, reads "dependencies" only if "packages" is all but empty.
func (c *entryCache) outlineOf(base string, s syntax, pieces []piece) uint64 {
	outline := append([]byte(base), byte(s))
	for i := range pieces {
		if pieces[i].kind != heading {
			continue
		}
		key, _, _ := bytes.Cut(pieces[i].text, []byte(":"))
		if bytes.Contains(key, []byte("lockfileVersion")) {
			key = pieces[i].text
		}
		outline = append(outline, key...)
		for _, next := range pieces[i+1 : min(i+3, len(pieces))] {
			outline = append(outline, byte(next.kind))
		}
	}
	return maphash.Bytes(c.seed, outline)
}

// matchEntries matches the graph of a remainder, and remembers what each of its entries holds.
func (c *entryCache) matchEntries(g *lockfile.Graph, s syntax, rest remainder, keys []string) (fresh []*knownEntry, ok bool, err error) {
	entryAt := func(line int) int {
		after, _ := slices.BinarySearch(rest.entryLines, line+1)
		return after - 1
	}
	hasPackage := make([]bool, len(keys))
	for i := range g.Packages {
		p := &g.Packages[i]
		if at := entryAt(p.Line); at != none {
			hasPackage[at] = true
		}
		// Other dependents may ask the registry for what these ask for by address.
		if p.Source != lockfile.Workspace && p.Version != "" {
			p.Source = lockfile.Registry
		}
	}
	results, err := c.match(g)
	if err != nil {
		return nil, false, err
	}
	fresh = make([]*knownEntry, len(keys))
	for i, key := range keys {
		fresh[i] = &knownEntry{keys: c.keysOf(s, rest.ids[i].section, key)}
	}
	for _, r := range results {
		for _, index := range r.Entries {
			at := entryAt(g.Packages[index].Line)
			if at == none {
				return nil, false, nil
			}
			fresh[at].affected = append(fresh[at].affected, release{r.Name, r.Version})
		}
	}
	for i, e := range fresh {
		// pnpm's snapshots and Berry's patches make a package only when its own entry is absent.
		// One that may be hiding behind an affected entry is read again, without it.
		if mayHide := len(results) > 0 && !hasPackage[i]; !rest.isEdge[i] && !mayHide {
			c.entries[rest.ids[i]] = e
		}
	}
	return fresh, true, nil
}

// keysOf returns the records of an entry's keys. One of Yarn's has a key for each request that it answers.
func (c *entryCache) keysOf(s syntax, section uint64, text string) []*keyUse {
	keys := []string{text}
	if s == berrySyntax || s == yarnSyntax {
		keys = strings.Split(text, ",")
	}
	var uses []*keyUse
	for _, key := range keys {
		id := keyID{section, strings.Trim(key, `"' `)}
		if id.key == "" { // an item of a list, or npm's root
			continue
		}
		if c.keys[id] == nil {
			id.key = strings.Clone(id.key)
			c.keys[id] = &keyUse{}
		}
		uses = append(uses, c.keys[id])
	}
	return uses
}
