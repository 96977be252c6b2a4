package fix

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/upgrade"
)

const (
	// An upgrade can make a command hang. It is stopped when it has taken both of these, compared with its first run.
	minVerifyTime  = 10 * time.Minute
	verifySlowdown = 5
)

// verifier remembers the runs of the --verify command for one lockfile.
type verifier struct {
	// outcomes holds nil for a state that passed.
	outcomes map[[sha256.Size]byte]error
	// limit is zero until the first run has passed.
	limit time.Duration
}

// verifyFailure is a run of the command that failed.
type verifyFailure struct {
	*refusal.Refusal
	output string
}

func (f *verifyFailure) Unwrap() error { return f.Refusal }

// errFailsBefore ends the whole run, since such a command can tell nothing about an upgrade.
var errFailsBefore = errors.New("the --verify command fails before any change, so nothing was written")

// verifyUntouched runs the command on the project as it is.
func (s *session) verifyUntouched(ctx context.Context) error {
	if s.options.Verify == "" {
		return nil
	}
	s.options.progress("Running the --verify command before any change")
	began := time.Now()
	output, err := s.runCommand(ctx, s.untouched, 0)
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		s.showOutput(output)
		return fmt.Errorf("%s: %w: %v", s.project.Path, errFailsBefore, err) //nolint:errorlint // Its cause must not read as a refusal.
	}
	s.verifier.limit = max(minVerifyTime, verifySlowdown*time.Since(began))
	s.verifier.outcomes = map[[sha256.Size]byte]error{fingerprint(s.untouched): nil}
	return nil
}

// verify runs the command on a state, unless it has seen the same files.
func (s *session) verify(ctx context.Context, at *state) error {
	if s.options.Verify == "" {
		return nil
	}
	key := fingerprint(at)
	if outcome, isKnown := s.verifier.outcomes[key]; isKnown {
		return outcome
	}
	s.options.progress("Running the --verify command on the result")
	output, err := s.runCommand(ctx, at, s.verifier.limit)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case manager.IsUnreachable(err):
		return err
	case err != nil:
		// The output stays out of the reason, which may end up in a pull request: it could hold a secret.
		s.showOutput(output)
		err = &verifyFailure{output: output, Refusal: refusal.New(refusal.VerifyFailed,
			"Upgrade it by hand, and mend what the command reports.", "The --verify command fails with this upgrade: %v.", err)}
	}
	s.verifier.outcomes[key] = err
	return err
}

func fingerprint(at *state) (sum [sha256.Size]byte) {
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(at.files)) {
		fmt.Fprintf(hash, "%q %x\n", name, sha256.Sum256(at.files[name]))
	}
	return [sha256.Size]byte(hash.Sum(nil))
}

// runCommand gives each run a copy of its own, so that nothing which one leaves behind reaches the next, or the manager.
func (s *session) runCommand(ctx context.Context, at *state, limit time.Duration) (output string, err error) {
	dir, err := s.box.NewFolder()
	if err != nil {
		return "", err
	}
	defer s.box.RemoveFolder(dir)
	if err := s.box.InstallWhole(ctx, s.manager, at.graph, at.files, dir); err != nil {
		return "", fmt.Errorf("its copy could not be installed: %w", err)
	}
	s.verifyRuns++
	return s.box.Shell(ctx, dir, s.options.Verify, manager.ParseEnvironment(s.options.Environ), limit)
}

// showOutput tells the end of the command's output.
func (s *session) showOutput(output string) {
	const shown = 20
	lines := slices.Collect(strings.Lines(strings.TrimSpace(output)))
	for _, line := range lines[max(0, len(lines)-shown):] {
		s.options.progress("| %s", strings.TrimRight(line, "\r\n"))
	}
}

// divideForVerify separates the likely causes of a failure from the rest: the needs whose packages the
// output names, else those that take a major upgrade, else a half.
func (a *attempt) divideForVerify(output string) (rest, suspects []need) {
	output = strings.ReplaceAll(output, `\`, "/")
	isNamed := func(m manager.Move) bool {
		return strings.Contains(output, modulesFolder+"/"+m.From.Name+"/") || strings.Contains(output, "'"+m.From.Name+"'")
	}
	isMajor := func(m manager.Move) bool { return isDeparture(m) && upgrade.IsMajor(m.From.Version, m.To) }
	for _, isSuspect := range []func(manager.Move) bool{isNamed, isMajor} {
		if suspects = a.needsWith(isSuspect); len(suspects) > 0 && len(suspects) < len(a.needs) {
			return a.needsWithout(suspects), suspects
		}
	}
	return a.needs[:len(a.needs)/2], a.needs[len(a.needs)/2:]
}

func (a *attempt) needsWithout(others []need) []need {
	return slices.DeleteFunc(slices.Clone(a.needs), func(n need) bool { return hasNeed(others, n.PackageID) })
}

// pruneVerified prunes, and puts the overrides back if the command fails without them.
func (s *session) pruneVerified(ctx context.Context) error {
	withOverrides := s.current
	if err := s.prune(ctx); err != nil || s.current == withOverrides {
		return err
	}
	err := s.verify(ctx, s.current)
	if !refusal.Is(err, refusal.VerifyFailed) {
		return err
	}
	s.current = withOverrides
	for i := range s.overrides {
		if o := &s.overrides[i]; o.Removed {
			o.Removed, o.Code, o.Reason = false, refusal.VerifyFailed, "The --verify command fails once the dead overrides are removed."
		}
	}
	return nil
}
