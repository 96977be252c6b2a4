package report

import (
	"fmt"
	"io"
	"time"

	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/render/console"
	"github.com/fscan-dev/fscan/internal/render/html"
	"github.com/fscan-dev/fscan/internal/render/markdown"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// Format names an output format.
type Format string

// The output formats.
const (
	Console   Format = "console"
	JSON      Format = "json"
	SARIF     Format = "sarif"
	Markdown  Format = "markdown"
	HTML      Format = "html"
	CycloneDX Format = "cyclonedx"
	SPDX      Format = "spdx"
	OpenVEX   Format = "openvex"
	GitHub    Format = "github"
	GitLab    Format = "gitlab"
)

// Options holds what a format needs beyond the report. The zero value is usable.
type Options struct {
	// Version is fscan's own version.
	Version string
	// Now is the time of the scan, against which the data's age is told.
	Now time.Time
	// RepositoryPath turns a path of the report into one relative to the
	// repository's root, for the formats that CI services read. Nil keeps it.
	RepositoryPath func(path string) string
	// ReadFile returns the content of a path of the report, such as os.ReadFile.
	// SARIF takes columns and GitHub's fingerprints from it. Nil leaves them out.
	ReadFile func(path string) ([]byte, error)

	// Color, Width and Verbose shape the console format. Width 0 means 100.
	Color   bool
	Width   int
	Verbose bool
}

// Formats lists the output formats.
func Formats() []Format {
	return []Format{Console, JSON, SARIF, Markdown, HTML, CycloneDX, SPDX, OpenVEX, GitHub, GitLab}
}

// Write renders r to w.
func (r *Report) Write(w io.Writer, format Format, options Options) error {
	value := r.value()
	switch format {
	case Console:
		layout := console.Options{Color: options.Color, Width: options.Width, Verbose: options.Verbose}
		return console.Write(w, render.NewView(value, options.Now), layout)
	case Markdown:
		return markdown.Write(w, render.NewView(value, options.Now))
	case HTML:
		return html.Write(w, render.NewView(value, options.Now), options.toolVersion())
	case JSON:
		return plaintext.WriteJSON(w, value)
	case SARIF:
		return writeSARIF(w, value, options)
	case CycloneDX:
		return writeCycloneDX(w, value, options)
	case SPDX:
		return writeSPDX(w, value, options)
	case OpenVEX:
		return writeOpenVEX(w, value, options)
	case GitHub:
		return writeGitHub(w, value, options)
	case GitLab:
		return writeGitLab(w, value, options)
	}
	return fmt.Errorf("unknown report format %q", format)
}
