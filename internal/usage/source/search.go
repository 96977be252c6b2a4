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
func (t *Tree) MayAssign(key string) []*File {
	return slices.DeleteFunc(t.Mentioning(key), func(file *File) bool {
		for at := range WordsIn(file.Text, key) {
			after := bytes.TrimLeft(file.Text[at+len(key):], "'\"`] \t\r\n?|&")
			if bytes.HasPrefix(after, []byte("=")) && !bytes.HasPrefix(after, []byte("==")) && !bytes.HasPrefix(after, []byte("=>")) {
				return false
			}
		}
		has := func(text string) bool { return bytes.Contains(file.Text, []byte(text)) }
		return !has("Object.assign") && !has("defineProperty") && !has("Reflect.") && !has("onRoute")
	})
}

// Importing returns the files that seem to import a package.
func (t *Tree) Importing(name string) []*File { return t.byPackage[name] }

// parsedAnyway is how many bytes of source are worth parsing although their text rules a trigger out.
// It costs next to nothing, and in a small project it finds the file that is broken.
const parsedAnyway = 4 << 10

// MayImport returns the files, of those that keep accepts, that may use a member of the packages that
// wanted accepts. It also has those that cannot be searched, and a few that import them for other members.
func (t *Tree) MayImport(packages []string, keep func(*File) bool, wanted func(member string) bool) []*File {
	isMeant := func(imported Import) bool {
		name := imported.Target.Package
		return slices.Contains(packages, name) || strings.HasPrefix(name, packages[0]+".")
	}
	candidates := slices.Clone(t.unsearchable)
	for name, importers := range t.byPackage {
		if isMeant(Import{Target: Target{Package: name}}) {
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
		mayUse, imports := file.LoadsByName || file.Problem != "", false
		for _, imported := range file.Imports {
			if !mayUse && isMeant(imported) && !imported.IsTypeOnly() {
				isPart := imported.Target.Subpath != "" || !slices.Contains(packages, imported.Target.Package)
				imports, mayUse = true, isPart || file.mayUse(imported, wanted)
			}
		}
		if !mayUse && imports {
			allowance -= len(file.Text)
		}
		if mayUse || imports && allowance >= 0 {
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
