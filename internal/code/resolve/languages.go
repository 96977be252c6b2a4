package resolve

import (
	"bytes"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// extensions are those of source files, in the order in which an import tries them.
var extensions = []string{".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".es6", ".vue", ".svelte", ".astro"}

// otherLanguages can import packages too. Such files are searched, but not parsed.
var otherLanguages = []string{".html", ".htm", ".mdx", ".gjs", ".gts", ".coffee", ".civet", ".marko", ".riot", ".imba", ".res"}

// templateLanguages are others whose code runs with whatever the project hands it.
var templateLanguages = []string{".ejs", ".eta", ".pug", ".jade", ".njk", ".nunjucks", ".jst", ".tpl", ".dot", ".edge", ".vto"}

// IsOtherLanguage reports whether a file's name is that of a page, a template or the like.
func IsOtherLanguage(name string) bool {
	return hasExtension(name, otherLanguages) || IsTemplateLanguage(name)
}

// IsTemplateLanguage reports whether a file's name is that of a template.
func IsTemplateLanguage(name string) bool { return hasExtension(name, templateLanguages) }

// IsSource reports whether a file's name says that it can import packages.
func IsSource(name string) bool {
	return (hasExtension(name, extensions) || IsOtherLanguage(name)) && !isNeverSource(name)
}

func hasExtension(name string, among []string) bool {
	return slices.Contains(among, strings.ToLower(path.Ext(name)))
}

// TrimExtension takes off the extension of a source file, and no other.
func TrimExtension(name string) string {
	if extension := path.Ext(name); slices.Contains(extensions, extension) {
		return strings.TrimSuffix(name, extension)
	}
	return name
}

// isNeverSource reports whether a file holds only types, or is Yarn's loader.
func isNeverSource(name string) bool {
	base := strings.ToLower(path.Base(name))
	return strings.HasSuffix(base, ".d.ts") || strings.HasSuffix(base, ".d.mts") || strings.HasSuffix(base, ".d.cts") ||
		strings.HasPrefix(base, ".pnp.")
}

var (
	javaScriptRunner = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`node|\b(?:bun|deno|tsx|zx|npx)\b`) })
	moduleSyntax     = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)\brequire\s*\(|\bmodule\.exports\b|\bimport\(|^\s*import\s*["']|` +
			`^\s*(?:import|export|\}).*\bfrom\s*["']|^export (?:default|const|function|class|async) `)
	})
)

// IsScript reports whether a file whose name does not say so holds JavaScript. Node runs a file of any name.
func (r *Resolver) IsScript(name string) bool {
	isScript, ok := r.scripts[name]
	if !ok {
		start := r.startOf(name)
		if firstLine, _, _ := bytes.Cut(start, []byte("\n")); bytes.HasPrefix(start, []byte("#!")) {
			isScript = javaScriptRunner().Match(firstLine)
		} else {
			isScript = !bytes.Contains(start, []byte{0}) && moduleSyntax().Match(start)
		}
		r.scripts[name] = isScript
	}
	return isScript
}

// IsShellScript reports whether a file starts by naming a shell.
func (r *Resolver) IsShellScript(name string) bool {
	firstLine, _, _ := bytes.Cut(r.startOf(name), []byte("\n"))
	return bytes.HasPrefix(firstLine, []byte("#!")) && bytes.Contains(firstLine, []byte("sh"))
}

// startOf returns enough of a file to tell its language.
func (r *Resolver) startOf(name string) []byte {
	const enough = 32 << 10
	if info, err := fs.Stat(r.fsys, name); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := r.fsys.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, enough))
	return bytes.TrimPrefix(start, []byte("\ufeff"))
}
