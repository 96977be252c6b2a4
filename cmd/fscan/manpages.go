//go:build manpages

package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"
)

// This build answers "fscan manpages FOLDER" for scripts/generate-manuals. The tag
// keeps a Markdown renderer, and its start-up work, out of the shipped program.
func init() {
	if len(os.Args) != 3 || os.Args[1] != "manpages" {
		return
	}
	root := (&app{stdout: io.Discard, stderr: io.Discard, getenv: os.Getenv}).rootCommand()
	root.DisableAutoGenTag = true
	helpToMarkdown(root)
	if err := doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "fscan", Manual: "fscan manual"}, os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "fscan:", err)
		os.Exit(exitFailed)
	}
	os.Exit(exitOK)
}

// helpToMarkdown keeps the help's indented lines as they are, since the generator
// reads all text as Markdown and would run them together.
func helpToMarkdown(command *cobra.Command) {
	lines := strings.Split(command.Long, "\n")
	inBlock := false
	for i, line := range lines {
		indented := strings.HasPrefix(line, "  ") || strings.HasPrefix(line, "\t")
		if indented {
			lines[i] = "    " + strings.TrimPrefix(line, "\t")
		}
		if indented != inBlock {
			lines[i] = "\n" + lines[i]
		}
		inBlock = indented
	}
	command.Long = strings.Join(lines, "\n")
	command.Flags().VisitAll(func(flag *pflag.Flag) { flag.Usage = strings.ReplaceAll(flag.Usage, "*", `\*`) })
	for _, sub := range command.Commands() {
		helpToMarkdown(sub)
	}
}
