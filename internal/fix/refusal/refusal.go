// Package refusal holds the reasons for which fscan fix leaves a finding.
package refusal

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fscan-dev/fscan/internal/fix/fit"
)

// The stable names of the reasons for which a finding is left.
const (
	Bundled        = "bundled"
	Changed        = "changed-meanwhile"
	Deprecated     = "deprecated"
	Incomplete     = "incomplete-scan"
	Interrupted    = "interrupted"
	Malware        = "malware"
	ManagerFailed  = "manager-failed"
	ManagerMissing = "manager-missing"
	NeedsMajor     = "needs-major"
	NeedsOverride  = "needs-override"
	NewFinding     = "new-finding"
	NoFix          = "no-fix"
	NotMoved       = "not-moved"
	NotSelected    = "not-selected"
	ProjectCode    = "runs-project-code"
	Registry       = "registry-error"
	Stale          = "stale-lockfile"
	TooNew         = "too-new"
	Unpublished    = "unpublished"
	Unrelated      = "unrelated-change"
	Unsupported    = "unsupported"
	VerifyFailed   = "verify-failed"
	WouldBreak     = "would-break"
	Withheld       = "withheld-variable"
	WriteFailed    = "write-failed"
)

// FollowTheScan is the next step where only the user's own manager can help.
const FollowTheScan = "Run the commands that fscan prints for a scan."

// Refusal says why a finding is left, and what would clear it.
type Refusal struct {
	Code   string `json:"code"`
	Reason string `json:"reason"`
	Next   string `json:"next"`
	// Breaks goes with WouldBreak.
	Breaks []fit.Break `json:"breaks,omitempty"`
}

func (r *Refusal) Error() string { return r.Reason }

// Equal reports whether two refusals say the same.
func (r *Refusal) Equal(other Refusal) bool {
	return r.Code == other.Code && r.Reason == other.Reason && r.Next == other.Next && slices.Equal(r.Breaks, other.Breaks)
}

// New returns a refusal whose reason is formatted. next says what would clear it.
func New(code, next, format string, args ...any) *Refusal {
	return &Refusal{Code: code, Reason: fmt.Sprintf(format, args...), Next: next}
}

// Of gives any error the form in which it is reported.
func Of(err error) *Refusal {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal
	}
	if errors.Is(err, context.Canceled) {
		return New(Interrupted, "Run fscan fix again.", "The run was interrupted, and nothing was changed.")
	}
	return New(ManagerFailed, "Mend that and run fscan fix again, or upgrade by hand.", "%v", err)
}

// Is reports whether err would be reported with this code.
func Is(err error, code string) bool { return err != nil && Of(err).Code == code }
