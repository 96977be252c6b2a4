package syntax

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/tdewolff/parse/v2/js"
)

type componentPatterns struct{ blocks, frontMatter, otherLanguage, otherScript, vueCode, quotedWords, path *regexp.Regexp }

var patterns = sync.OnceValue(func() componentPatterns {
	return componentPatterns{
		blocks: regexp.MustCompile(`(?s)<!--.*?-->|<style\b.*?</style\s*>|` +
			`<script\b((?:"[^"]*"|'[^']*'|[^>"'])*?)(?:/>|>(.*?)</script\s*>)`),
		frontMatter:   regexp.MustCompile(`(?s)\A\s*---(.*?\n)---`),
		otherLanguage: regexp.MustCompile(`type=["']?[^"' ]*(?:json|template|importmap)`),
		otherScript:   regexp.MustCompile(`<script[^>]*\slang=["']?(?:[^jt"']|[jt][^sxay])`),
		vueCode:       regexp.MustCompile(`(?s)\{\{.*?\}\}|\s(?:v-|[:@#])[^\s=]*=(?:"[^"]*"|'[^']*')`),
		quotedWords:   regexp.MustCompile(`[ (]'[\w -]*'`),
		path:          regexp.MustCompile(`[A-Za-z_$][\w$]*(?:\??\.[A-Za-z_$][\w$]*)*\(?`),
	}
})

// scriptOf turns a Vue, Svelte or Astro file into one script with the same lines. Markup is not
// parsed: each name in its expressions, such as a.b in {{ a.b(c) }}, is handed to unseen code.
func scriptOf(text []byte, extension string) []byte {
	var script bytes.Buffer
	at := 0
	keep := func(start, end int) {
		script.WriteString(";")
		script.Write(text[start:end])
		// After a comment on the closing tag's line, what follows on that line would be lost.
		if bytes.Contains(text[start:end][bytes.LastIndexByte(text[start:end], '\n')+1:], []byte("//")) {
			script.WriteString("\n")
		}
		script.WriteString(";")
	}
	skip := func(start, end int) {
		script.WriteString(strings.Repeat("\n", bytes.Count(text[start:end], []byte("\n"))))
	}
	if found := patterns().frontMatter.FindSubmatchIndex(text); found != nil && extension == ".astro" {
		skip(0, found[2])
		keep(found[2], found[3])
		at = found[1]
	}
	base := at
	for _, found := range patterns().blocks.FindAllSubmatchIndex(text[base:], -1) {
		start, end := base+found[0], base+found[1]
		writeMarkup(&script, text[at:start], extension)
		at = end
		if found[4] < 0 || patterns().otherLanguage.Match(text[base+found[2]:base+found[3]]) {
			skip(start, end)
			continue
		}
		skip(start, base+found[4])
		keep(base+found[4], base+found[5])
		skip(base+found[5], end)
	}
	writeMarkup(&script, text[at:], extension)
	return script.Bytes()
}

func writeMarkup(script *bytes.Buffer, markup []byte, extension string) {
	code := bytes.Repeat([]byte(" "), len(markup))
	if bytes.Contains(markup, []byte("<template lang=")) {
		// In another template language, such as Pug, any word may be code.
		copy(code, markup)
	} else if extension == ".vue" {
		for _, found := range patterns().vueCode.FindAllIndex(markup, -1) {
			copy(code[found[0]:], markup[found[0]:found[1]])
		}
	}
	depth := 0
	for i, c := range markup {
		if c == '{' && extension != ".vue" {
			depth++
		} else if c == '}' && depth > 0 {
			depth--
		}
		if depth > 0 || c == '\n' {
			code[i] = c
		}
	}
	for line := range bytes.Lines(patterns().quotedWords.ReplaceAll(code, []byte(" "))) {
		for _, found := range patterns().path.FindAllIndex(line, -1) {
			name := string(line[found[0]:found[1]])
			first := name[:strings.IndexAny(name+".", "?.(")]
			isMember := found[0] > 0 && line[found[0]-1] == '.' && !bytes.HasSuffix(line[:found[0]], []byte("..."))
			if _, reserved := js.Keywords[first]; isMember || reserved && first != "this" || first == "eval" || first == "arguments" {
				name = unseen + "()." + name
			}
			if strings.HasSuffix(name, "(") {
				name += "..." + unseen + "())"
			}
			script.WriteString(unseen + "(" + name + ");")
		}
		if bytes.HasSuffix(line, []byte("\n")) {
			script.WriteString("\n")
		}
	}
}
