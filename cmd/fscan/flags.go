package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/policy"
)

// choice is a flag that takes one of a few words.
type choice[T ~string] struct {
	value   *T
	choices []T
}

// addChoice declares a flag that takes one of choices, and completes them.
func addChoice[T ~string](command *cobra.Command, value *T, name string, choices []T, usage string) {
	c := choice[T]{value, choices}
	command.Flags().Var(c, name, usage)
	// This fails only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(c.words(), cobra.ShellCompDirectiveNoFileComp))
}

func (c choice[T]) String() string { return string(*c.value) }
func (c choice[T]) Type() string   { return "string" }

func (c choice[T]) Set(text string) error {
	word := T(strings.ToLower(text))
	if !slices.Contains(c.choices, word) {
		return fmt.Errorf("use one of: %s", strings.Join(c.words(), ", "))
	}
	*c.value = word
	return nil
}

func (c choice[T]) words() []string {
	return lists.Map(c.choices, func(word T) string { return string(word) })
}

// age is a flag for a length of time, which may be given in days or weeks.
type age time.Duration

const day = 24 * time.Hour

func (a *age) Type() string { return "duration" }

func (a *age) String() string {
	if d := time.Duration(*a); d%day != 0 {
		return d.String()
	}
	return fmt.Sprintf("%dd", time.Duration(*a)/day)
}

func (a *age) Set(text string) error {
	d, ok := policy.ParseAge(text)
	if !ok {
		return errors.New("write a length of time such as 7d or 12h, or 0 for no limit")
	}
	*a = age(d)
	return nil
}

// date is a flag for a day in UTC.
type date time.Time

func (d *date) Type() string { return "date" }

func (d *date) String() string {
	if time.Time(*d).IsZero() {
		return ""
	}
	return time.Time(*d).Format(time.DateOnly)
}

func (d *date) Set(text string) error {
	parsed, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return errors.New("write a date such as 2026-11-02")
	}
	*d = date(parsed)
	return nil
}
