package fix

import (
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/render/advice"
	"github.com/fscan-dev/fscan/internal/upgrade"
)

func (r *run) whyLeft(f *facts.Finding) *refusal.Refusal {
	id := idOf(f)
	for _, other := range r.result.Scan.Findings {
		if other.Advisory.Malware && idOf(&other) == id && other.Lockfile == f.Lockfile {
			return refusal.New(refusal.Malware, other.Advice, "fscan never changes malware by itself.")
		}
	}
	if f.Package.Pin != "" {
		return refusal.New(refusal.Unsupported, f.Advice,
			"%s pins this version, and fscan fix changes neither Node.js nor the package manager.", f.Location())
	}
	project, isLocked := r.projects[f.Lockfile]
	if !isLocked {
		return refusal.New(refusal.Unsupported, "Raise the version there, then run the project's install.",
			"%s pins this version, and no lockfile has it.", f.Lockfile)
	}
	known, _ := project.Advisories(id.Name) // The scan has just read them.
	to, remaining := upgrade.Target(id.Version, known)
	isLeft := to == "" || slices.Contains(remaining, f.Advisory.ID)
	if r.refusals[f.Lockfile][id] != nil && f.FixedIn != "" && upgrade.RuleFor(id.Version, known).Allows(f.FixedIn) {
		isLeft = false // A trade beyond the safe target would clear it, so the refusal is the reason.
	}
	switch {
	case !r.options.selects(id.Name):
		return refusal.New(refusal.NotSelected, "Run fscan fix without --package.", "Not among the packages that --package names.")
	case refusal.Is(r.refusals[f.Lockfile][id], refusal.Registry):
		// With an answer, even a finding that has no fix might have gone with its parent.
		return r.withBetterNext(f, *refusal.Of(r.refusals[f.Lockfile][id]))
	case isLeft && f.FixedIn != "":
		why := upgrade.WhyNoTarget(id.Version, f.FixedIn, upgrade.Obstacle(id.Version, f.FixedIn, known))
		return refusal.New(refusal.NewFinding, "Upgrade by hand if that is the lesser risk.", "%s", advice.Words(why))
	case isLeft:
		return noFix()
	case r.stopped[f.Lockfile] != nil:
		return r.withBetterNext(f, *refusal.Of(r.stopped[f.Lockfile]))
	case r.refusals[f.Lockfile][id] != nil:
		return r.withBetterNext(f, *refusal.Of(r.refusals[f.Lockfile][id]))
	}
	return refusal.New(refusal.NotMoved, "Run fscan fix again.", "It came up too late in this run to be tried.")
}

// withBetterNext corrects a refusal's next step by what only the whole run knows.
func (r *run) withBetterNext(f *facts.Finding, why refusal.Refusal) *refusal.Refusal {
	if how := r.withheld[f.Lockfile]; how != "" && why.Code == refusal.Registry {
		why.Next = "If the registry needs the token that the project's settings name, and you trust them, " + how + "."
	}
	// The scan must not send the user back here.
	for _, u := range r.result.Scan.Upgrades {
		isOwn := u.Lockfile == f.Lockfile && u.Name == f.Package.Name && u.From == f.Package.Version
		if isOwn && (u.ByFix || len(u.Commands) == 0) && why.Next == refusal.FollowTheScan {
			why.Next = strings.TrimSpace("Upgrade it by hand. " + u.Note)
		}
	}
	return &why
}
