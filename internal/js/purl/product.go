package purl

import (
	"slices"
	"strings"

	"github.com/package-url/packageurl-go"
)

const lockfileQualifier = "lockfile"

// Product returns the URL by which SBOMs and VEX call a scanned project, such as pkg:npm/shop@1.0.0?lockfile=yarn.lock.
// A name alone would not do, since projects may share one or have none. Workspaces are those that narrowed the scan.
func Product(name, version, lockfile string, workspaces []string) string {
	url := urlOf(name, version)
	if name == "" {
		url.Type, url.Name = packageurl.TypeGeneric, "unnamed"
	}
	url.Qualifiers = packageurl.Qualifiers{{Key: lockfileQualifier, Value: lockfile}}
	if len(workspaces) > 0 {
		chosen := strings.Join(slices.Sorted(slices.Values(workspaces)), ",")
		url.Qualifiers = append(url.Qualifiers, packageurl.Qualifier{Key: "workspace", Value: chosen})
	}
	return url.ToString()
}

// IsProduct reports whether a URL is one that Product makes.
func IsProduct(url string) bool { return strings.Contains(url, "?"+lockfileQualifier+"=") }

// Generic returns the URL of something that no registry serves.
func Generic(name, version string) string {
	url := packageurl.PackageURL{Type: packageurl.TypeGeneric, Name: name, Version: version}
	return url.ToString()
}
