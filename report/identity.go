package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/js/purl"
)

const homepage = "https://github.com/fscan-dev/fscan"

func (o Options) repositoryPath(path string) string {
	if o.RepositoryPath == nil || path == "" {
		return path
	}
	return o.RepositoryPath(path)
}

func (o Options) toolVersion() string {
	return cmp.Or(strings.TrimPrefix(o.Version, "v"), "0.0.0")
}

// timestamp is for the formats that cannot do without one.
func (o Options) timestamp() string { return cmp.Or(o.Now, time.Now()).UTC().Format(time.RFC3339) }

// productOf makes up for a report that was decoded from JSON, and so lacks its products.
func productOf(l Lockfile) string { return cmp.Or(l.Product, purl.Product(l.Project, "", l.Path, nil)) }

// productOfFinding takes the report's lockfiles by path.
func productOfFinding(f *Finding, lockfiles map[string]Lockfile) string {
	if f.Product != "" {
		return f.Product
	}
	l := lockfiles[f.Lockfile]
	l.Path = f.Lockfile
	return productOf(l)
}

// stableUUID derives a version 8 UUID from parts.
func stableUUID(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	sum[6] = sum[6]&0x0f | 0x80
	sum[8] = sum[8]&0x3f | 0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}

// findingIdentity is the same for a finding in every scan, wherever its line moves.
func findingIdentity(f *Finding, o Options) string {
	return stableUUID(o.repositoryPath(f.Lockfile), f.Package.Name, f.Package.Version, f.Advisory.ID)
}

// inRepository returns the notice with its path relative to the repository's root.
func inRepository(n Notice, o Options) Notice {
	n.Path = o.repositoryPath(n.Path)
	return n
}
