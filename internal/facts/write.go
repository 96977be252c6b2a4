package facts

import (
	"fmt"
	"io"
	"time"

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
	return []Format{Console, JSON, SARIF, Markdown, HTML, CycloneDX, GitHub, GitLab}
}

// Write renders r to w.
func (r *Report) Write(w io.Writer, format Format, options Options) error {
	switch format {
	case Console:
		return writeConsole(w, r, options)
	case JSON:
		return plaintext.WriteJSON(w, r)
	case SARIF:
		return writeSARIF(w, r, options)
	case Markdown:
		return writeMarkdown(w, r, options)
	case HTML:
		return writeHTML(w, r, options)
	case CycloneDX:
		return writeCycloneDX(w, r, options)
	case GitHub:
		return writeGitHub(w, r, options)
	case GitLab:
		return writeGitLab(w, r, options)
	}
	return fmt.Errorf("unknown report format %q", format)
}
