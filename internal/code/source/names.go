package source

import (
	"bytes"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Quoted yields the offset and content of each short string on one line. Since nothing is
// parsed, it also yields what stands between two strings.
func (f *File) Quoted() iter.Seq2[int, []byte] {
	const longest = 300
	return func(yield func(int, []byte) bool) {
		for at, c := range f.Text {
			if !IsQuote(c) {
				continue
			}
			rest := f.Text[at+1 : min(at+longest, len(f.Text))]
			end := slices.IndexFunc(rest, func(next byte) bool { return next == c || next == '\n' })
			if end > 0 && rest[end] == c && !yield(at, rest[:end]) {
				return
			}
		}
	}
}

type computedPatterns struct{ literal, prefix, path, madeRequire *regexp.Regexp }

var computed = sync.OnceValue(func() computedPatterns {
	return computedPatterns{
		literal:     regexp.MustCompile("^(?:\\)|(?:'[^'\\\\]*'|\"[^\"\\\\]*\"|`[^`$\\\\]*`)\\s*[,)])"),
		prefix:      regexp.MustCompile("^['\"`]([\\w@./-]*)"),
		path:        regexp.MustCompile(`^[^)\n]*(?:__dirname|import\.meta|\b(?:join|resolve|cwd|pathToFileURL|URL)\(|['"}]/|(?i:path|file|dir))`),
		madeRequire: regexp.MustCompile(`([\w$]+)\s*=\s*(?:\w+\.)?createRequire\(`),
	}
})

// MayName reports whether a computed specifier with that start may be a package, or a file of it.
func MayName(start, name string) bool {
	return strings.HasPrefix(name, start) || strings.HasPrefix(start, name+"/")
}

// ComputedImports yields the offset of each import that may compute a package's name, and how that name
// starts, if it is spelled. An import of what is evidently a path is left out.
func (f *File) ComputedImports() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		if !f.LoadsByName {
			return
		}
		loaders := []string{"require", "import"}
		if made := computed().madeRequire.FindSubmatch(f.Text); made != nil {
			loaders = append(loaders, string(made[1]))
		}
		for _, loader := range loaders {
			for at := range WordsIn(f.Text, loader) {
				prefix, isComputed := computedName(f.Text[at+len(loader):])
				if isComputed && !f.IsComment(at) && !yield(at, prefix) {
					return
				}
			}
		}
	}
}

// computedName reads what follows the name of a loader.
func computedName(after []byte) (prefix string, isComputed bool) {
	const longest = 300
	argument, isCall := bytes.CutPrefix(after[:min(len(after), longest)], []byte("("))
	argument = bytes.TrimSpace(argument)
	if bytes.HasPrefix(argument, []byte("/*")) {
		_, argument, _ = bytes.Cut(argument, []byte("*/"))
		argument = bytes.TrimSpace(argument)
	}
	if !isCall || computed().literal.Match(argument) {
		return "", false
	}
	if start := computed().prefix.FindSubmatch(argument); start != nil && len(start[1]) > 0 {
		prefix = string(start[1])
		return prefix, !strings.HasPrefix(prefix, ".") && !strings.HasPrefix(prefix, "/")
	}
	return "", !computed().path.Match(argument) || bytes.Contains(argument, []byte("node_modules"))
}

// IsEntry reports whether a manifest gives the file as a main file, a command or an export.
func (f *File) IsEntry() bool { return f.isEntry }
