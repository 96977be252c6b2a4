//go:build manpages

package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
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
	// The generator's own list would show "--output=[]" where the help says "--output FILE".
	for _, flag := range describe(root) {
		flag.Hidden = true
	}
	if err := doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "fscan", Manual: "fscan manual"}, os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "fscan:", err)
		os.Exit(exitFailed)
	}
	os.Exit(exitOK)
}

// describe rewrites the help of a command, and of those under it, as the Markdown
// that the generator takes it for. It returns the flags that it has listed.
func describe(command *cobra.Command) (listed []*pflag.Flag) {
	command.InitDefaultHelpFlag()
	command.Long = keepIndentedLines(cmp.Or(command.Long, command.Short)) + "\n\n# OPTIONS\n"
	for _, flags := range []*pflag.FlagSet{command.NonInheritedFlags(), command.InheritedFlags()} {
		flags.VisitAll(func(flag *pflag.Flag) {
			if !flag.Hidden {
				command.Long += definition(flag)
				listed = append(listed, flag)
			}
		})
	}
	for _, sub := range command.Commands() {
		listed = append(listed, describe(sub)...)
	}
	return listed
}

func definition(flag *pflag.Flag) string {
	term := "**--" + flag.Name + "**"
	if flag.Shorthand != "" {
		term = "**-" + flag.Shorthand + "**, " + term
	}
	value, usage := pflag.UnquoteUsage(flag)
	switch {
	case value != "" && flag.NoOptDefVal != "":
		term += "[=*" + value + "*]"
	case value != "":
		term += " *" + value + "*"
	}
	if !slices.Contains([]string{"", "[]", "false", "0"}, flag.DefValue) {
		usage += " (default " + flag.DefValue + ")"
	}
	return "\n" + term + "\n: " + strings.ReplaceAll(usage, "*", `\*`) + "\n"
}

// keepIndentedLines makes them code blocks, which Markdown does not run together.
func keepIndentedLines(text string) string {
	lines := strings.Split(text, "\n")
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
	return strings.Join(lines, "\n")
}
