package feedtest

import (
	"cmp"
	"net/http"
	"strings"
	"testing"
	"time"
)

// Release is one version in a Registry, in the form of its manifest. Zero fields are left out.
type Release struct {
	Name      string    `json:"name"`
	Version   string    `json:"version"`
	Published time.Time `json:"-"`

	Scripts          map[string]string `json:"scripts,omitempty"`
	HasInstallScript bool              `json:"hasInstallScript,omitempty"`
	Dependencies     map[string]string `json:"dependencies,omitempty"`
	Bundles          []string          `json:"bundleDependencies,omitempty"`
	HasShrinkwrap    bool              `json:"_hasShrinkwrap,omitempty"`
	Dist             Dist              `json:"dist"`
	// Archive is served at the path of Dist.Tarball, which is then filled in.
	Archive []byte `json:"-"`
}

// Dist describes a release's archive.
type Dist struct {
	Tarball      string            `json:"tarball,omitempty"`
	Integrity    string            `json:"integrity,omitempty"`
	Attestations map[string]string `json:"attestations,omitempty"`
}

// Registry stands in for npm's. As there, the short form of a document has no dates,
// scripts or attestations. The zero value is an empty one that is not listening.
type Registry struct {
	Service
	// AnyNameHas, if set, is a version of which every other name has a bare release.
	AnyNameHas string

	releases map[string][]Release
	archives map[string][]byte
}

// NewRegistry starts a registry. Its URL is the value for FSCAN_REGISTRY_URL.
func NewRegistry(t testing.TB, releases ...Release) *Registry {
	r := &Registry{}
	r.start(t, r.ServeHTTP)
	r.Publish(releases...)
	return r
}

// Publish adds releases.
func (r *Registry) Publish(releases ...Release) {
	r.Change(func() {
		if r.releases == nil {
			r.releases, r.archives = map[string][]Release{}, map[string][]byte{}
		}
		for _, release := range releases {
			if release.Archive != nil {
				file := "/" + release.Name + "/-/" + release.Version + ".tgz"
				release.Dist.Tarball = r.URL + file
				r.archives[file] = release.Archive
			}
			r.releases[release.Name] = append(r.releases[release.Name], release)
		}
	})
}

func (r *Registry) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	const shortForm = "application/vnd.npm.install-v1+json"
	if archive := r.archives[request.URL.Path]; archive != nil {
		_, _ = w.Write(archive)
		return
	}
	name := strings.TrimPrefix(request.URL.Path, "/")
	releases := r.releases[name]
	if releases == nil && r.AnyNameHas != "" {
		releases = []Release{{Name: name, Version: r.AnyNameHas}}
	}
	if releases == nil {
		http.NotFound(w, request)
		return
	}
	document := struct {
		Name     string               `json:"name"`
		Modified time.Time            `json:"modified,omitzero"`
		Versions map[string]Release   `json:"versions"`
		Time     map[string]time.Time `json:"time,omitempty"`
	}{Name: name, Versions: map[string]Release{}, Time: map[string]time.Time{}}
	contentType := "application/json"
	for _, release := range releases {
		if strings.HasPrefix(request.Header.Get("Accept"), shortForm) {
			contentType = shortForm
			release.HasInstallScript = cmp.Or(release.Scripts["preinstall"], release.Scripts["install"], release.Scripts["postinstall"]) != ""
			release.Scripts, release.Dist.Attestations = nil, nil
			if release.Published.After(document.Modified) {
				document.Modified = release.Published
			}
		} else if !release.Published.IsZero() {
			document.Time[release.Version] = release.Published
		}
		document.Versions[release.Version] = release
	}
	w.Header().Set("Content-Type", contentType)
	_, _ = w.Write(mustJSON(document))
}
