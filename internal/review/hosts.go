package review

import (
	"strings"

	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/registry"
	"github.com/fscan-dev/fscan/lockfile"
)

// localFile stands for the host of an address that is a path.
const localFile = "a local file"

// Hosts is a set of hosts that a project is known to take packages from.
type Hosts map[string]bool

// Add takes a host, with its port if that is not the usual one, or an address on it.
func (h Hosts) Add(hostOrAddress string) { h[hostIn(hostOrAddress)] = true }

// AddLockfile takes the hosts that g downloads from. Those of git are left out: that
// one dependency is on GitHub says nothing for the other repositories there.
func (h Hosts) AddLockfile(g *lockfile.Graph) {
	for e := range entriesOf(g) {
		if e.isPublished() || (e.Source == lockfile.Tarball && e.Download.Host != "") {
			h[e.host()] = true
		}
	}
}

// AddRegistries takes every host that the settings name.
func (h Hosts) AddRegistries(registries Registries) {
	for _, r := range registries {
		h[r.host] = true
	}
}

func hostsOf(graphs []*lockfile.Graph) Hosts {
	hosts := Hosts{}
	for _, g := range graphs {
		hosts.AddLockfile(g)
	}
	return hosts
}

func hostIn(hostOrAddress string) string {
	if !strings.Contains(hostOrAddress, "://") {
		hostOrAddress = "https://" + strings.TrimSpace(hostOrAddress)
	}
	return lockfile.ParseDownload(hostOrAddress).Host
}

// host is empty where the registry settings decide.
func (e entry) host() string {
	address := e.Download.Address
	isRegistryPath := e.graph.Format == lockfile.PNPM && !strings.HasPrefix(address, "file:")
	if e.Download.Host == "" && address != "" && !isRegistryPath {
		return localFile
	}
	return e.Download.Host
}

// followsSettings reports whether the registry settings decide where e comes from.
// npm reads its own registry's host as "whichever is configured".
func (c *comparison) followsSettings(e entry) bool {
	return e.host() == "" || (e.host() == registry.PublicHost && c.After.Format == lockfile.NPM)
}

// unknownHost returns the host of a published entry, if the ref did not know it and no
// hash of the ref's vouches for what it serves.
func (c *comparison) unknownHost(e entry, old *content) string {
	if !e.isPublished() || (old != nil && old.hashes.vouchesFor(e.Hashes)) {
		return ""
	}
	hosts := []string{e.host()}
	if c.followsSettings(e) {
		scope, _, _ := strings.Cut(e.name(), "/")
		if hosts = c.configured[scope]; hosts == nil {
			hosts = c.configured[project.EveryScope]
		}
	}
	for _, host := range hosts {
		if !registry.IsPublic(host) && !c.ownHosts()[host] && !c.moreHosts()[host] {
			return host
		}
	}
	return ""
}
