package registry

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
)

// settledAfter is when a release is taken to stay. Until then npm lets its author remove it.
const settledAfter = 72 * time.Hour

// cacheFormat changes with Release, so that older files are passed over.
const cacheFormat = "1"

// cacheFile names the file of one release. The registry's password is no part of the name.
func (c *Client) cacheFile(registry, name, version string) string {
	key := sha256.Sum256(fmt.Appendf(nil, "%s %q %q %q", cacheFormat, placeOf(registry), name, version))
	return filepath.Join(c.options.CacheFolder, fmt.Sprintf("%x.json", key[:16]))
}

// recall returns the releases, if every one was kept.
func (c *Client) recall(registry string, q Question) (Releases, bool) {
	releases := Releases{}
	for _, version := range q.versions() {
		var release Release
		text, err := os.ReadFile(c.cacheFile(registry, q.Name, version))
		if err != nil || json.Unmarshal(text, &release) != nil {
			return nil, false
		}
		releases[version] = release
	}
	return releases, true
}

// keep ignores failures: a file that is absent or cut short only costs a request.
func (c *Client) keep(registry, name string, releases Releases) {
	for version, release := range releases {
		if !release.isOlderThan(c.options.Now.Add(-settledAfter)) {
			continue
		}
		if text, err := json.Marshal(release); err == nil && os.MkdirAll(c.options.CacheFolder, 0o700) == nil {
			_ = os.WriteFile(c.cacheFile(registry, name, version), text, 0o600)
		}
	}
}
