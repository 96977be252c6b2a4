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

// ReadStrictly is Read, and also fills in [Graph.MinorGaps], which takes longer.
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
	b := newBuilder(fsys, name, strict)
	if err := b.read(data); err != nil {
		return nil, err
	}
	if b.Format == PNPM {
		b.dropGapsOfOtherBranches()
	}
	return b.finish(), nil
}

func (b *builder) read(data []byte) error {
	if err := b.refuseNonLockfile(data); err != nil {
		return err
	}
	if err := b.parse(data); err != nil {
		return b.explain(err, data)
	}
	b.findMinorGaps()
	b.checkSettingsSize()
	b.findPins()
	return b.refusal
}

var errUnrecognised = errors.New("not a lockfile")

func (b *builder) parse(data []byte) error {
	if startsAsJSON(data) {
		document, err := doctree.ParseJSON(data)
		if err == nil {
			return b.readDocuments(document)
		}
		if b.Format == "" && hasKey(data, berryMetadata, "importers", "specifiers", "specifier") {
			// YAML in flow style starts as JSON does.
			if documents, _ := doctree.ParseYAML(data); len(documents) > 0 && isYAMLFormat(formatOf(documents[0], "")) {
				return b.readDocuments(documents...)
			}
		}
		if !isYAMLFormat(b.Format) {
			return err
		}
	} else if isYarnClassic(data, b.Format) {
		b.Format = Yarn
		return b.readYarn(data)
	} else if !isYAMLFormat(b.Format) && !hasKey(data, berryMetadata, "lockfileVersion") {
		return errUnrecognised
	}
	documents, err := doctree.ParseYAML(data)
	if err != nil {
		return err
	}
	return b.readDocuments(documents...)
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

func (b *builder) readDocuments(documents ...doctree.Node) error {
	if len(documents) == 0 {
		return b.errorAt(1, "the file is empty but for comments; %s", b.restore())
	}
	first := documents[0]
	format := formatOf(first, b.Format)
	if format == "" {
		if path.Base(b.Path) == "package.json" || looksLikeManifest(first) {
			return b.errorAt(1, "this is a package.json, which holds ranges and not installed versions; "+
				"scan its folder or the lockfile beside it (`npm install --package-lock-only` writes one)")
		}
		if hasAny(first, "lockfileVersion") {
			return b.errorAt(1, "this has a lockfileVersion, but not the sections of npm, pnpm or Bun; if it is another "+
				"manager's, such as vlt's, scan what that installed with --installed, and otherwise %s", b.restore())
		}
		return errUnrecognised
	}
	b.Format = format
	if err := b.checkEntryCount(documents...); err != nil {
		return err
	}
	for _, document := range documents {
		if err := document.CheckKeys(); err != nil {
			return err
		}
	}
	if format == PNPM {
		return b.readPNPM(documents)
	}
	if len(documents) > 1 {
		return b.errorAt(documents[1].Line(), "a second document follows the lockfile; %s", b.restore())
	}
	switch format {
	case Berry:
		return b.readBerry(first)
	case Yarn6:
		return b.readYarn6(first)
	case Bun:
		return b.readBun(first)
	case Deno:
		return b.readDeno(first)
	}
	return b.readNPM(first)
}
