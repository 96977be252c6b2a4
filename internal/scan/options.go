package scan

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/files/discover"
	"github.com/fscan-dev/fscan/internal/policy"
	"github.com/fscan-dev/fscan/internal/scan/inputs"
	"github.com/fscan-dev/fscan/internal/text/terminal"
)

// Options has the fields of fscan.Options, which documents them and converts to it.
type Options struct {
	Paths, Workspaces, Exclude []string
	AllowNoLockfiles           bool
	Installed, History         bool
	HistoryFrom                time.Time

	Config, FailOn, Omit          string
	IgnoreUnfixed, IgnoreNotInUse *bool
	IgnoreTools                   *bool
	Since                         string
	BlockExisting                 bool
	Review                        string
	AllowUnverified               bool

	Database                 string
	Offline, Online, Refresh bool
	MaxAge                   time.Duration
	RequireSources           []string
	AsOf                     time.Time
	EarlyWarnings            string
	Only                     []string

	NoUsage, Components, Licenses bool

	OnRead func(path string)

	Dir     string
	Getenv  func(string) string
	Now     func() time.Time
	Stdin   io.Reader
	Log     io.Writer
	Version string
}

// The values of Options.EarlyWarnings, which is empty to leave them out.
const (
	Warn  = "warn"
	Block = "block"
)

// DefaultMaxAge is how old a required source may be, unless Options.MaxAge says.
const DefaultMaxAge = 7 * 24 * time.Hour

// settled returns the options with their defaults filled in, or why they are wrong.
func (o Options) settled() (Options, error) {
	if o.Getenv == nil {
		o.Getenv = os.Getenv
	}
	if o.Now == nil {
		o.Now = time.Now
	}
	if len(o.Paths) == 0 {
		o.Paths = []string{"."}
	}
	o.MaxAge = cmp.Or(o.MaxAge, DefaultMaxAge)
	var err error
	if o.Dir, err = filepath.Abs(o.Dir); err != nil {
		return o, fmt.Errorf("the working directory: %w", err)
	}
	for _, glob := range o.Exclude {
		if err := discover.CheckGlob(glob); err != nil {
			return o, fmt.Errorf("--exclude: %w", err)
		}
	}
	if slices.Contains(o.Workspaces, "") {
		return o, errors.New("--workspace is empty; give a workspace's name or folder")
	}
	if o.Only, err = o.settledOnly(); err != nil {
		return o, err
	}
	return o, cmp.Or(
		o.inputs().Check(),
		checkChoice("--fail-on", o.FailOn, policy.Levels()...),
		checkChoice("--review", o.Review, policy.ReviewWarn, policy.ReviewBlock),
		checkChoice("--omit", o.Omit, "dev", "none"),
		checkChoice("--early-warnings", o.EarlyWarnings, Warn, Block),
	)
}

func checkChoice(flag, value string, choices ...string) error {
	if value != "" && !slices.Contains(choices, value) {
		return fmt.Errorf("%s cannot be %q; use one of: %s", flag, value, strings.Join(choices, ", "))
	}
	return nil
}

// inputs returns the options that say what to read.
func (o Options) inputs() inputs.Options {
	selected := inputs.Options{
		Dir: o.Dir, Paths: o.Paths, Workspaces: o.Workspaces, AllowNoLockfiles: o.AllowNoLockfiles,
		Installed: o.Installed, History: o.History, HistoryFrom: o.HistoryFrom,
		Since: o.Since, Config: o.Config, Stdin: o.Stdin, OnRead: o.OnRead,
		Settings: policy.Settings{
			FailOn: o.FailOn, IgnoreUnfixed: o.IgnoreUnfixed, IgnoreNotInUse: o.IgnoreNotInUse, IgnoreTools: o.IgnoreTools,
			Review: o.Review, Exclude: o.Exclude,
		},
	}
	if o.Omit != "" {
		selected.Settings.OmitDev = new(o.Omit == "dev")
	}
	if terminal.Is(o.Log) {
		selected.Terminal = o.Log
	}
	return selected
}
