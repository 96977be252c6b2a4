package advice

import "strings"

// Contain follows any advice on malware. Some worms wipe the disk when their token is revoked.
const Contain = "Isolate the machines that installed it, then rotate their secrets."

// ForPast is the advice on a version that a lockfile once had, and has no longer.
func ForPast(isMalware, isOnOtherRefs bool) string {
	var sentences []string
	if isMalware {
		sentences = append(sentences, "This version is malware.", Contain)
	}
	if isOnOtherRefs {
		sentences = append(sentences, "Do not install from the branches and tags that still have it.")
	}
	if len(sentences) == 0 {
		return "This lockfile no longer has this version."
	}
	return strings.Join(sentences, " ")
}

// ScanForCommand stands for an upgrade's command under --history, since that depends on today's manifests.
func ScanForCommand(lockfile string) string {
	return "A scan of " + lockfile + " without --history gives the command."
}
