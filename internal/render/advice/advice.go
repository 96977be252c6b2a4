// Package advice words what a scan advises about upgrades and malware.
package advice

import (
	"fmt"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
)

// Words returns the sentences for some advice, in order.
func Words(all ...facts.Advice) string {
	return strings.Join(lists.Map(all, sentence), " ")
}

// IsolateFirst has this order because some worms wipe the disk when their token is revoked.
const IsolateFirst = "Isolate the machines that installed it, then rotate their secrets."

// named returns, for instance, "GHSA-1 (medium), GHSA-2 (low)".
func named(all []facts.Advisory) string {
	return strings.Join(lists.Map(all, func(a facts.Advisory) string { return a.ID + " (" + a.Severity + ")" }), ", ")
}

func sentence(a facts.Advice) string {
	switch a.Code {
	case facts.AdviceUpgrade:
		return fmt.Sprintf("Upgrade %s to %s.", a.Package, a.To)
	case facts.AdviceMove:
		return fmt.Sprintf("Move %s to %s.", a.Package, a.To)
	case facts.AdviceTrade:
		return fmt.Sprintf("This is a trade: %s brings %s, and clears more and worse.", a.To, named(a.Brings))
	case facts.AdviceClearedOnward:
		return fmt.Sprintf("%s leaves this. From there, a trade to %s clears it, and brings %s.", a.From, a.To, named(a.Brings))
	case facts.AdviceUnconfirmed:
		return "No second source confirms this report yet. Read it before you act on it."
	case facts.AdviceNoFix:
		return "No fix is known."
	case facts.AdviceReplace:
		return fmt.Sprintf("Replace %s, or ignore the advisory with a reason.", a.Package)
	case facts.AdviceFixIsMalware:
		return fmt.Sprintf("Fixed in %s, but that version is malware (%s).", a.To, a.Advisory)
	case facts.AdviceFixIsWorse:
		return fmt.Sprintf("Fixed in %s, but that version has %s (%s), which %s does not.", a.To, a.Advisory, a.Severity, a.From)
	case facts.AdviceFixIsAffected:
		return fmt.Sprintf("Fixed in %s, but other advisories affect that version.", a.To)
	case facts.AdviceMalwareMove:
		return fmt.Sprintf("This version is malware. Move %s to %s. %s", a.Package, a.To, IsolateFirst)
	case facts.AdviceMalwareRemove:
		return fmt.Sprintf("This package is malware. Remove %s. %s", a.Package, IsolateFirst)
	case facts.AdviceMalwarePin:
		return fmt.Sprintf("This version is malware. Remove %s or pin it to the nearest version that the advisory does not name. "+
			"%s To list the versions, run: %s", a.Package, IsolateFirst, a.Command)

	case facts.AdviceMalwareGone:
		return "This version is malware. " + IsolateFirst
	case facts.AdviceOnOtherRefs:
		return "Do not install from the branches and tags that still have it."
	case facts.AdviceGone:
		return "This lockfile no longer has this version."
	case facts.AdviceScanForCommand:
		return fmt.Sprintf("A scan of %s without --history gives the command.", a.Place)

	case facts.AdviceAddress:
		return fmt.Sprintf("A download address names this version. Change the address to that of %s, or lock again.", a.To)
	case facts.AdviceRush:
		return "Rush maintains this lockfile. Use rush add where a project declares it, or else rush update --full."
	case facts.AdviceOtherManager:
		return fmt.Sprintf("%s maintains this lockfile, and fscan has no commands for it. Move the package with %s.", a.Manager, a.Program)
	case facts.AdviceBundled:
		return fmt.Sprintf("A copy is bundled inside %s, and moves only when that package is upgraded.", a.Parent)
	case facts.AdvicePatched:
		return fmt.Sprintf("The project patches %s. Carry the patch over to %s, or drop it, as you upgrade.", a.From, a.To)
	case facts.AdviceNamedInSetting:
		return fmt.Sprintf("%s has an entry for %s. Add the same for %s as you upgrade.", a.Place, a.From, a.To)
	case facts.AdviceUnusualRequest:
		return fmt.Sprintf("The project asks for it as %q, which no command would keep. Change that by hand.", a.Request)
	case facts.AdviceLockedForPNPM:
		return "It is no dependency in package.json. If devEngines or configDependencies names it, raise it there. Then run pnpm install."
	case facts.AdviceEditPin:
		return fmt.Sprintf("Edit the version at %s.", a.Place)
	case facts.AdviceReplaceHash:
		return "Replace the hash after it too, which is that of the old version."

	case facts.AdviceOverridden:
		return fmt.Sprintf("An override holds it at %s, so that override must be raised.", a.From)
	case facts.AdviceExtended:
		return fmt.Sprintf("packageExtensions in %s adds it to %s, so that range must be raised.", a.Place, a.Parent)
	case facts.AdviceInCatalog:
		return "Its version is set in the workspace's catalog, so that entry must be raised."
	case facts.AdvicePinned:
		return fmt.Sprintf("%s pins it to %s, so that package must be upgraded too.", a.Parent, a.Request)
	case facts.AdviceRangeUnknown:
		return fmt.Sprintf("The lockfile does not say whether %s allows %s.", a.Parent, a.To)
	case facts.AdviceDeclaredTwice:
		return fmt.Sprintf("package.json has it in two sections, and %s would keep only one.", a.Program)
	case facts.AdviceFindingsBelow:
		return fmt.Sprintf("Findings below it may need another version of it than %s, which fscan fix takes into account.", a.To)
	case facts.AdviceLockfileOnly:
		return fmt.Sprintf("The declared ranges allow %s, so only the lockfile changes.", a.To)
	case facts.AdviceLaterAffected:
		return fmt.Sprintf("%s would take the highest version in range, and %s affects later ones.", a.Program, a.Advisory)
	case facts.AdviceHasPeers:
		return fmt.Sprintf("%s may need another version of its peer %s, which fscan fix would move with it.", a.To, a.Package)
	case facts.AdviceLaterMajor:
		return fmt.Sprintf("The range allows later major versions, and %s would take the highest.", a.Program)

	case facts.AdviceTradeOnward:
		return fmt.Sprintf("From %s, a trade to %s clears more, and brings %s. The next scan gives its command.", a.From, a.To, named(a.Brings))
	case facts.AdviceUnused:
		return "Nothing in the lockfile depends on it, so refreshing the lockfile should drop it."
	case facts.AdviceTakesHighest:
		return "The range allows later major versions, and this takes the highest."
	case facts.AdviceNearestKnown:
		return fmt.Sprintf("%s is only the nearest unlisted version that fscan knows of. %s may show a nearer one.", a.To, a.Command)
	case facts.AdviceAddOverride:
		return fmt.Sprintf("Add %q: %q to %s in %s, and run %s install.", a.Key, a.Request, a.Section, a.Place, a.Program)
	case facts.AdviceOtherCopy:
		return "Another package needs it too, and may keep its copy."
	case facts.AdviceRelockDeno:
		return "Deno cannot update one indirect package: delete deno.lock and run deno install."
	case facts.AdviceFixCannotRun:
		return fmt.Sprintf("fscan fix cannot run here, because of %s.", a.Place)
	case facts.AdviceTryUpdate:
		return fmt.Sprintf("Try %s and scan again; if it stays, override it to %s.", a.Command, a.To)
	case facts.AdviceOverrideOnly:
		return fmt.Sprintf("Override it to %s, since an update may take an affected version.", a.To)
	}
	return ""
}
