package html

import (
	"html"
	"strconv"
	"strings"

	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// htmlWriter holds the page so far, and writes the pieces that all its sections use.
type htmlWriter struct {
	out strings.Builder
	// folds counts the folds so far. The page's address remembers each by its number.
	folds int
}

// constant takes a string literal, but no string variable, without a conversion.
type constant string

// write appends markup, with each %s replaced by the next text, escaped. All
// untrusted text goes through here; markup is always a constant.
func (w *htmlWriter) write(markup constant, texts ...string) {
	rest := string(markup)
	for _, text := range texts {
		before, after, _ := strings.Cut(rest, "%s")
		w.out.WriteString(before)
		w.out.WriteString(html.EscapeString(plaintext.Line(text)))
		rest = after
	}
	w.out.WriteString(rest)
}

// prose writes a message, with what it has between backticks as code.
func (w *htmlWriter) prose(message string) {
	for i, part := range render.SplitCode(message) {
		if i%2 == 1 {
			w.write("<code>%s</code>", part)
		} else {
			w.write("%s", part)
		}
	}
}

// paragraph writes a message, unless it is empty.
func (w *htmlWriter) paragraph(class, message string) {
	if message != "" {
		w.write(`<p class="%s">`, strings.TrimSpace("prose "+class))
		w.prose(message)
		w.write("</p>")
	}
}

func (w *htmlWriter) tag(applies bool, tone, text string) {
	if applies {
		w.write(` <span class="tag %s">%s</span>`, tone, text)
	}
}

func (w *htmlWriter) link(text, address string) {
	if target := render.LinkTarget(address); target != "" {
		w.write(`<a href="%s" rel="noreferrer">%s</a>`, target, text)
	} else {
		w.write("%s", text)
	}
}

// command writes a line to be copied.
func (w *htmlWriter) command(line string) {
	w.write(`<div class="command"><code>%s</code></div>`, line)
}

// startFold writes a <details> tag, which the caller closes.
func (w *htmlWriter) startFold(class string, open bool) {
	w.folds++
	w.write(`<details class="%s" id="fold-%s"`, class, strconv.Itoa(w.folds))
	w.flag("open", open)
	w.write(">")
}

// flag writes an attribute that has no value.
func (w *htmlWriter) flag(name constant, set bool) {
	if set {
		w.write(" " + name)
	}
}

// writeFolded writes the first few items, and the others in a fold named after noun,
// as in "12 more steps".
func writeFolded[T any](w *htmlWriter, items []T, few int, noun string, write func([]T)) {
	first, more := lists.FirstFew(items, few)
	write(first)
	if more > 0 {
		w.startFold("more", false)
		w.write("<summary>%s</summary>", plaintext.Count(more, "more "+noun))
		write(items[len(first):])
		w.write("</details>")
	}
}

// listOf returns a function that writes items as a list.
func listOf[T any](w *htmlWriter, class string, writeItem func(T)) func([]T) {
	return func(items []T) {
		if len(items) == 0 {
			return
		}
		w.write(`<ul class="%s">`, class)
		for _, item := range items {
			w.write("\n<li>")
			writeItem(item)
			w.write("</li>")
		}
		w.write("</ul>")
	}
}
