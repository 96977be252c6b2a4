package manager

import (
	"bytes"
	"regexp"
	"strconv"

	"github.com/fscan-dev/fscan/lockfile"
)

// Some settings change how a lockfile is written, and one machine may have them where the
// project's others do not. So the manager is told to write the lockfile as it is written.

// countAddresses counts the packages from a registry whose entries say where to download them, and those that do not.
func countAddresses(g *lockfile.Graph) (with, without int) {
	for i := range g.Packages {
		switch p := &g.Packages[i]; {
		case p.Source != lockfile.Registry || p.Bundled || p.NamedRegistry != "":
		case p.Download.Address != "":
			with++
		default:
			without++
		}
	}
	return with, without
}

// npmStyle returns npm's flags for a lockfile's style. With mixed entries, none may lose its address.
func npmStyle(g *lockfile.Graph, text []byte) []string {
	flags := []string{"--format-package-lock=" + strconv.FormatBool(bytes.Contains(bytes.TrimSpace(text), []byte("\n")))}
	if with, without := countAddresses(g); with+without > 0 {
		flags = append(flags, "--omit-lockfile-registry-resolved="+strconv.FormatBool(with == 0))
	}
	return flags
}

// pnpmStyle returns pnpm's. It leaves mixed entries to pnpm, which must record any address that it cannot derive.
func pnpmStyle(g *lockfile.Graph) []string {
	with, without := countAddresses(g)
	if (with == 0) == (without == 0) {
		return nil
	}
	return []string{"--config.lockfile-include-tarball-url=" + strconv.FormatBool(with > 0)}
}

// berryCompression returns the level that a lockfile's checksums were made with, or "" if it does not say.
func berryCompression(text []byte) string {
	key := regexp.MustCompile(`(?m)^  cacheKey: \d+(?:c(\d))?$`).FindSubmatch(text)
	switch {
	case key == nil:
		return ""
	case key[1] == nil:
		return "mixed"
	}
	return string(key[1])
}
