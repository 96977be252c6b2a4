package fix

import (
	"context"
	"errors"
	"fmt"
)

// The stable names of the reasons for which a finding is left.
const (
	codeBundled        = "bundled"
	codeChanged        = "changed-meanwhile"
	codeDeprecated     = "deprecated"
	codeInterrupted    = "interrupted"
	codeMalware        = "malware"
	codeManagerFailed  = "manager-failed"
	codeManagerMissing = "manager-missing"
	codeNeedsMajor     = "needs-major"
	codeNeedsOverride  = "needs-override"
	codeNewFinding     = "new-finding"
	codeNoFix          = "no-fix"
	codeNotMoved       = "not-moved"
	codeNotSelected    = "not-selected"
	codeProjectCode    = "runs-project-code"
	codeRegistry       = "registry-error"
	codeStale          = "stale-lockfile"
	codeTooNew         = "too-new"
	codeUnpublished    = "unpublished"
	codeUnrelated      = "unrelated-change"
	codeUnsupported    = "unsupported"
	codeWithheld       = "withheld-variable"
	codeWriteFailed    = "write-failed"
)

const followTheScan = "Run the commands that fscan prints for a scan."

// Refusal says why a finding is left, and what would clear it.
type Refusal struct {
	Code   string `json:"code"`
	Reason string `json:"reason"`
	Next   string `json:"next"`
}

func (r *Refusal) Error() string { return r.Reason }

func refuse(code, next, format string, args ...any) *Refusal {
	return &Refusal{Code: code, Reason: fmt.Sprintf(format, args...), Next: next}
}

// asRefusal gives any error the form in which it is reported.
func asRefusal(err error) *Refusal {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal
	}
	if errors.Is(err, context.Canceled) {
		return refuse(codeInterrupted, "Run fscan fix again.", "The run was interrupted, and nothing was changed.")
	}
	return refuse(codeManagerFailed, "Mend that and run fscan fix again, or upgrade by hand.", "%v", err)
}

func hasCode(err error, code string) bool { return err != nil && asRefusal(err).Code == code }
