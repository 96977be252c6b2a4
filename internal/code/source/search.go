package source

import (
	"bytes"
	"slices"
	"strings"
)

// Containing returns the files that hold text, and those that could not be read.
func (t *Tree) Containing(text string) []*File {
	found, ok := t.searches[text]
	if !ok {
		wanted := []byte(text)
		for _, file := range t.Files {
			if file.Problem != "" || bytes.Contains(file.Text, wanted) {
				found = append(found, file)
			}
		}
		t.searches[text] = found
	}
	return found
}

// Mentioning is Containing for a whole name.
func (t *Tree) Mentioning(name string) []*File {
	found, ok := t.mentions[name]
	if !ok {
		found = slices.DeleteFunc(slices.Clone(t.Containing(name)), func(file *File) bool {
			for range WordsIn(file.Text, name) {
				return false
			}
			return file.Problem == ""
		})
		t.mentions[name] = found
	}
	return slices.Clone(found)
}

// MayAssign returns the files that may give key a value on an object that exists already.
// Signs are further words that show a file to change objects.
func (t *Tree) MayAssign(key string, signs ...string) []*File {
	signs = append([]string{"Object.assign", "defineProperty", "Reflect."}, signs...)
	return slices.DeleteFunc(t.Mentioning(key), func(file *File) bool {
		for at := range WordsIn(file.Text, key) {
			after := bytes.TrimLeft(file.Text[at+len(key):], "'\"`] \t\r\n?|&")
			if bytes.HasPrefix(after, []byte("=")) && !bytes.HasPrefix(after, []byte("==")) && !bytes.HasPrefix(after, []byte("=>")) {
				return false
			}
		}
		return !slices.ContainsFunc(signs, func(sign string) bool { return bytes.Contains(file.Text, []byte(sign)) })
	})
}

// JoiningPartOf returns the files in which a string that starts or ends name, and is shorter, is joined to something.
func (t *Tree) JoiningPartOf(name string, shortest int) []*File {
	key := "\x00" + name
	found, ok := t.searches[key]
	if !ok {
		for _, file := range t.Files {
			if joinsPartOf(file.Text, name, name[:shortest]) || joinsPartOf(file.Text, name, name[len(name)-shortest:]) {
				found = append(found, file)
			}
		}
		t.searches[key] = found
	}
	return found
}

func joinsPartOf(text []byte, name, piece string) bool {
	for at := 0; ; {
		i := bytes.Index(text[at:], []byte(piece))
		if i < 0 {
			return false
		}
		start, end := at+i, at+i
		for start > at && IsWordByte(text[start-1]) {
			start--
		}
		for end < len(text) && IsWordByte(text[end]) && text[end] != '$' {
			end++
		}
		at = max(end, at+i+1)
		isQuoted := start > 0 && end < len(text) && strings.Contains("'\"`}", string(text[start-1])) &&
			strings.Contains("'\"`$", string(text[end]))
		if !isQuoted {
			continue
		}
		word := string(text[start:end])
		isPart := word != name && (strings.HasPrefix(name, word) || strings.HasSuffix(name, word))
		around := text[max(start-4, 0):min(end+4, len(text))]
		if isPart && (bytes.ContainsAny(around, "+$") || text[start-1] == '}') {
			return true
		}
	}
}

// Importing returns the files that seem to import a package.
func (t *Tree) Importing(name string) []*File { return t.byPackage[name] }

// parsedAnyway is how many bytes of source are worth parsing although their text rules a trigger out.
// It costs next to nothing, and in a small project it finds the file that is broken.
const parsedAnyway = 4 << 10

// mostImportsSearched is how many imports of one package a file is searched for. Past that, parsing it costs less.
const mostImportsSearched = 8

// MayImport returns the files, of those that keep accepts, that may use a member of the packages that
// wanted accepts. It also has those that cannot be searched, and a few that import them for other members.
func (t *Tree) MayImport(packages []string, keep func(*File) bool, wanted func(member string) bool) []*File {
	isMeant := func(name string) bool {
		return slices.Contains(packages, name) || strings.HasPrefix(name, packages[0]+".")
	}
	candidates := slices.Clone(t.unsearchable)
	for name, importers := range t.byPackage {
		if isMeant(name) {
			candidates = append(candidates, importers...)
		}
	}
	slices.SortFunc(candidates, func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
	var files []*File
	allowance := parsedAnyway
	for _, file := range slices.Compact(candidates) {
		if !keep(file) {
			continue
		}
		mayUse := file.LoadsByName || file.Problem != ""
		imports := 0
		for _, imported := range file.Imports {
			if !mayUse && isMeant(imported.Target.Package) && !imported.IsTypeOnly() {
				isPart := imported.Target.Subpath != "" || !slices.Contains(packages, imported.Target.Package)
				imports++
				mayUse = isPart || imports > mostImportsSearched || file.mayUse(imported, wanted)
			}
		}
		if !mayUse && imports > 0 {
			allowance -= len(file.Text)
		}
		if mayUse || (imports > 0 && allowance >= 0) {
			files = append(files, file)
		}
	}
	return files
}

// Under returns the files whose path starts with prefix.
func (t *Tree) Under(prefix string) []*File {
	start, _ := slices.BinarySearchFunc(t.Files, prefix, func(f *File, prefix string) int { return strings.Compare(f.Path, prefix) })
	end := start
	for end < len(t.Files) && strings.HasPrefix(t.Files[end].Path, prefix) {
		end++
	}
	return t.Files[start:end]
}
