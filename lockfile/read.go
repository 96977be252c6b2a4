// Package lockfile reads the lockfiles of npm, pnpm, Yarn, Bun and Deno into one
// dependency graph, with the source, scope and line of every package.
//
// A file is read exactly or refused with an [Error]. Signs that a readable file
// is damaged or out of date are listed in [Graph.Gaps]. No project code is run.
package lockfile

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/files/textfile"
)

// Read reads the lockfile at name, and the package.json files beside and below
// it that belong to its project. The content decides the format, so the file
// may have any name. Every error is an [*Error].
func Read(fsys fs.FS, name string) (*Graph, error) { return read(fsys, name, false) }

// ReadStrictly is Read, and also fills in [Graph.MinorGaps] and [Graph.Doubts], which takes longer.
// A change that brings a new gap of either kind would install what nobody has checked.
func ReadStrictly(fsys fs.FS, name string) (*Graph, error) { return read(fsys, name, true) }

func read(fsys fs.FS, name string, strict bool) (*Graph, error) {
	data, err := textfile.Read(fsys, name)
	if err != nil {
		return nil, FileError(name, err)
	}
	return Parse(fsys, name, data, strict)
}

// Parse is [Read], or [ReadStrictly], for a lockfile whose text the caller has, in UTF-8.
func Parse(fsys fs.FS, name string, data []byte, strict bool) (*Graph, error) {
	c := newComparison(fsys, name, strict)
	if err := c.read(data); err != nil {
		return nil, err
	}
	if c.Format == PNPM {
		c.dropGapsOfOtherBranches()
	}
	return c.finish(), nil
}

func (c *comparison) read(data []byte) error {
	if err := c.refuseNonLockfile(data); err != nil {
		return err
	}
	if err := c.parse(data); err != nil {
		return c.explain(err, data)
	}
	if c.isStrict() {
		c.prediction.findMinorGaps()
		c.doubtEntries()
	}
	c.checkSettingsSize()
	c.findPins()
	return c.refusal
}

var errUnrecognised = errors.New("not a lockfile")

func (c *comparison) parse(data []byte) error {
	if startsAsJSON(data) {
		document, err := doctree.ParseJSON(data)
		if err == nil {
			return c.readDocuments(document)
		}
		if c.Format == "" && hasKey(data, berryMetadata, "importers", "specifiers", "specifier") {
			// YAML in flow style starts as JSON does.
			if documents, _ := doctree.ParseYAML(data); len(documents) > 0 && isYAMLFormat(formatOf(documents[0], "")) {
				return c.readDocuments(documents...)
			}
		}
		if !isYAMLFormat(c.Format) {
			return err
		}
	} else if isYarnClassic(data, c.Format) {
		c.Format = Yarn
		return readYarn(c, data)
	} else if !isYAMLFormat(c.Format) && !hasKey(data, berryMetadata, "lockfileVersion") {
		return errUnrecognised
	}
	documents, err := doctree.ParseYAML(data)
	if err != nil {
		return err
	}
	return c.readDocuments(documents...)
}

func startsAsJSON(data []byte) bool {
	start := bytes.TrimLeft(data, " \t\r\n")
	return hasAnyPrefix(string(start[:min(len(start), 2)]), "{", "[", "//", "/*")
}

// isYAMLFormat includes Yarn, which is what the name yarn.lock suggests.
func isYAMLFormat(format Format) bool { return format == PNPM || format == Berry || format == Yarn }

// hasKey reports whether YAML text has one of the keys, at any depth and in any style.
func hasKey(data []byte, keys ...string) bool {
	for _, key := range keys {
		for rest := data; ; {
			head, tail, found := bytes.Cut(rest, []byte(key))
			if !found {
				break
			}
			rest = bytes.TrimLeft(tail, "\"' \t\r\n")
			startsWord := len(head) == 0 || strings.IndexByte("\"' \t\n{,", head[len(head)-1]) >= 0
			if startsWord && bytes.HasPrefix(rest, []byte(":")) {
				return true
			}
		}
	}
	return false
}

func (c *comparison) readDocuments(documents ...doctree.Node) error {
	if len(documents) == 0 {
		return c.errorAt(1, "the file is empty but for comments; %s", c.restore())
	}
	first := documents[0]
	format := formatOf(first, c.Format)
	if format == "" {
		if path.Base(c.Path) == "package.json" || looksLikeManifest(first) {
			return c.errorAt(1, "this is a package.json, which holds ranges and not installed versions; "+
				"scan its folder or the lockfile beside it (`npm install --package-lock-only` writes one)")
		}
		if hasAny(first, "lockfileVersion") {
			return c.errorAt(1, "this has a lockfileVersion, but not the sections of npm, pnpm or Bun; if it is another "+
				"manager's, such as vlt's, scan what that installed with --installed, and otherwise %s", c.restore())
		}
		return errUnrecognised
	}
	c.Format = format
	if err := c.checkEntryCount(documents...); err != nil {
		return err
	}
	for _, document := range documents {
		if err := document.CheckKeys(); err != nil {
			return err
		}
		c.doubtStrays(document)
	}
	if format == PNPM {
		return readPNPM(c, documents)
	}
	if len(documents) > 1 {
		return c.errorAt(documents[1].Line(), "a second document follows the lockfile; %s", c.restore())
	}
	switch format {
	case Berry:
		return readBerry(c, first)
	case Yarn6:
		return readYarn6(c, first)
	case Bun:
		return readBun(c, first)
	case Deno:
		return readDeno(c, first)
	}
	return readNPM(c, first)
}
