// Package html lays out a report as one page that needs no other file.
package html

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"regexp"
	"strings"

	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

//go:embed assets templates
var files embed.FS

// frame is what templates/frame.html puts around the page's content.
type frame struct {
	Title, SecurityPolicy string
	Style                 template.CSS
	Script                template.JS
	Body                  template.HTML
}

// Write writes the page of v. version is fscan's own.
func Write(w io.Writer, v *render.View, version string) error {
	p := newPage(v, version)
	if err := p.parseTemplates(); err != nil {
		return err
	}
	body, err := p.execute("body", p)
	if err != nil {
		return err
	}
	title := "fscan: " + v.Verdict.Brief()
	if v.Title != "" {
		title = v.Title + " · " + title
	}
	style := embedded("assets/page.css")
	script := embedded("assets/page.js", "assets/search.js", "assets/folds.js", "assets/filters.js", "assets/address.js")
	return p.templates.ExecuteTemplate(w, "frame", frame{
		Title: plaintext.Line(title),
		SecurityPolicy: "default-src 'none'; style-src " + cspHash(style) + "; script-src " + cspHash(script) +
			"; base-uri 'none'; form-action 'none'",
		Style:  template.CSS(style),
		Script: template.JS(script),
		// The templates escape for a browser. This does so for a terminal or a CI log.
		Body: template.HTML(plaintext.Line(string(body))),
	})
}

// parseTemplates drops line breaks and indentation, so that they never show on the page.
func (p *page) parseTemplates() (err error) {
	source := embedded("templates/page.html", "templates/parts.html", "templates/projects.html", "templates/review.html",
		"templates/plan.html", "templates/overview.html", "templates/findings.html")
	source = regexp.MustCompile(`\n\s*`).ReplaceAllString(source, "") + embedded("templates/frame.html")
	p.templates, err = template.New("").Funcs(p.functions()).Parse(source)
	return err
}

// embedded joins files, with LF for CRLF, since that is what a browser hashes.
func embedded(names ...string) string {
	var text strings.Builder
	for _, name := range names {
		content, err := files.ReadFile(name)
		if err != nil {
			panic(err)
		}
		text.Write(content)
	}
	return strings.ReplaceAll(text.String(), "\r\n", "\n")
}

func cspHash(code string) string {
	sum := sha256.Sum256([]byte(code))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
