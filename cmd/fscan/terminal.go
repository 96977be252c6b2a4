package main

import (
	"os"
	"strconv"

	"golang.org/x/term"

	"github.com/fscan-dev/fscan/internal/text/terminal"
)

// wantsColor reports whether standard output is a terminal whose user allows colour.
func (a *app) wantsColor() bool {
	return terminal.Is(a.stdout) && a.getenv("NO_COLOR") == "" && a.getenv("TERM") != "dumb"
}

// width returns the columns of standard output, or 0 if they are not known.
func (a *app) width() int {
	if file, ok := a.stdout.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			return width
		}
	}
	width, _ := strconv.Atoi(a.getenv("COLUMNS"))
	return max(width, 0)
}
