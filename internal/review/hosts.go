package review

import (
	"io/fs"
	"path"
	"regexp"
	"strings"
	"sync"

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

// AddSettings takes the registries that any manager's settings name, in dir and the
// folders above it. A file that is absent or malformed names none.
func (h Hosts) AddSettings(fsys fs.FS, dir string) {
	for ; ; dir = path.Dir(dir) {
		for _, file := range project.RoutingFiles {
			for _, route := range project.Routes(file, project.Place{File: file}.Read(fsys, dir)) {
				if host := hostIn(withDefault().ReplaceAllString(route.Address, "$1")); host != "" && strings.Contains(route.Address, "//") {
					h[host] = true
				}
			}
		}
		if dir == path.Dir(dir) {
			return
		}
	}
}

// withDefault matches a variable that has a default, as in "${REGISTRY:-https://…}".
// Variables are never looked up: their values belong to a machine, and may be secret.
var withDefault = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{\w+:?-([^}]*)\}`) })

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

// unknownHost returns the host of a published entry, if the ref did not know it and no
// hash of the ref's vouches for what it serves.
func (c *comparison) unknownHost(e entry, old *content) string {
	// Where the entry names no host the settings decide, and the steering package reviews those.
	if !e.isPublished() || e.host() == "" || (old != nil && old.hashes.vouchesFor(e.Hashes)) {
		return ""
	}
	if host := e.host(); !registry.IsPublic(host) && !c.ownHosts()[host] && !c.moreHosts()[host] {
		return host
	}
	return ""
}
