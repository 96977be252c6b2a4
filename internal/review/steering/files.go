package steering

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/lists"
)

// sides reads a file as the ref had it, and as the change leaves it.
func (r *review) sides(name string) (before, after project.File) {
	after = project.File{Err: fs.ErrNotExist}
	if r.IsCommitted(name) {
		after = project.ReadFile(r.After, name)
	}
	return project.ReadFile(r.Before, r.formerName(name)), after
}

func isAbsent(file project.File) bool { return errors.Is(file.Err, fs.ErrNotExist) }

// isUnread reports whether a file is there, and even its text is unknown.
func isUnread(file project.File) bool {
	_, isSyntax := errors.AsType[*doctree.Error](file.Err)
	return file.Err != nil && !isSyntax && !isAbsent(file)
}

// isSameText allows for a checkout that converts the ends of lines.
func isSameText(before, after project.File) bool {
	if isAbsent(before) != isAbsent(after) || isUnread(before) || isUnread(after) {
		return false
	}
	return bytes.Equal(textfile.LineFeeds(before.Text), textfile.LineFeeds(after.Text))
}

// compareKeys reviews a file of settings or a manifest.
func (r *review) compareKeys(name string, t table, isModelled bool, isWanted func(key string) bool) {
	before, after := r.sides(name)
	if (after.Err != nil && !isAbsent(after)) || !isMapOrAbsent(after.Document) {
		if !isSameText(before, after) {
			line := 1
			if syntax, ok := errors.AsType[*doctree.Error](after.Err); ok {
				line = syntax.Line
			}
			r.note(name, line, "leaves this file in a form that fscan cannot read")
		}
		return
	}
	keyReview{r, t, name, isModelled}.compareMaps(nil, before.Document, after.Document, isWanted)
}

var (
	// Yarn 1 also reads several settings on one line, and YAML. The table sees neither.
	plainYarnLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(\s*(#.*)?|("[^"\\]+"|[\w.*-]+) +("[^"\\]*"|[\w./^~-]+)\s*)$`)
	})
	// Bun takes its own settings, npm's and a proxy from the project's environment files.
	bunVariable = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(bun_|npm_config|node_(options|tls|extra)|xdg_|https?_proxy|home\b)`)
	})
	bunEnvironment = words(".env .env.local .env.production .env.production.local .env.development .env.development.local")
)

// compareLines notes the first line that steers and that only one side has.
func (r *review) compareLines(name string, steers func(line string) bool) {
	before, after := r.sides(name)
	old, now := doctree.Lines(before.Text), doctree.Lines(after.Text)
	for _, side := range [][2][]string{{now, old}, {old, now}} {
		other := lists.Set(side[1])
		if i := slices.IndexFunc(side[0], func(line string) bool { return !other[line] && steers(line) }); i >= 0 {
			r.note(name, i+1, "alters a line that can steer an install")
			return
		}
	}
}

// followValue compares the files that a setting names, such as a plugin, a patch or more settings.
func (r *review) followValue(file string, value doctree.Node) {
	for child := range value.All() {
		r.followValue(file, child)
	}
	// A path may also be the argument of an option.
	names := strings.FieldsFunc(value.Text(), func(letter rune) bool { return strings.ContainsRune(` ="'`, letter) })
	for _, name := range append(names, value.Text()) {
		r.follow(file, strings.ReplaceAll(name, `\`, "/"))
	}
}

// follow compares what one file names, if that is in the repository.
func (r *review) follow(from, written string) {
	endings := []string{""}
	// Node.js completes a relative path.
	if strings.HasPrefix(written, ".") && strings.Trim(written, "./") != "" {
		endings = append(endings, ".js", ".cjs", ".json", "/index.js")
	}
	for _, ending := range endings {
		name := path.Join(path.Dir(from), written+ending)
		if path.Base(name) != project.FileName && r.isFile(name) {
			r.compareHook(name)
		}
	}
}

func (r *review) isFile(name string) bool {
	info, err := fs.Stat(r.After, name)
	if err != nil {
		info, err = fs.Stat(r.Before, r.formerName(name))
	}
	return err == nil && !info.IsDir()
}

var relativeImport = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:require|import|from)\s*\(?\s*["'\x60](\.\.?/[^"'\x60\n]+)`)
})

// compareHook notes any change to a file that a manager loads, or to those that it plainly imports.
func (r *review) compareHook(name string) {
	if r.followed[name] {
		return
	}
	r.followed[name] = true
	before, after := r.sides(name)
	if !isSameText(before, after) {
		r.note(name, 1, "touches this file, which the package manager loads during an install")
		return
	}
	// A larger file is a bundle, such as a release of Yarn.
	if len(after.Text) <= project.MaxSettingsSize {
		for _, match := range relativeImport().FindAllSubmatch(after.Text, -1) {
			r.follow(name, string(match[1]))
		}
	}
}
