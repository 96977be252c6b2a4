package registry

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/spec"
	"github.com/fscan-dev/fscan/lockfile"
)

// Release is what a registry says of one version. What it leaves out is zero.
type Release struct {
	Published time.Time `json:"published,omitzero"`
	// PublishedBy is Published, or else when the package last changed.
	PublishedBy   time.Time       `json:"publishedBy,omitzero"`
	Hashes        []lockfile.Hash `json:"hashes"`
	InstallScript bool            `json:"installScript"`
	Attested      bool            `json:"attested"`
	Needs         []Need          `json:"needs"`
	// ShrinkwrapIn is the path of its archive, if that holds an npm-shrinkwrap.json.
	ShrinkwrapIn string `json:"shrinkwrapIn"`
	// IsFull is set if it comes from the full form of its package's document.
	IsFull bool `json:"isFull"`
}

// Need is a package that a release depends on or bundles.
type Need struct {
	// Name is as declared, and Target the real name behind an alias.
	Name    string `json:"name"`
	Target  string `json:"target"`
	Bundled bool   `json:"bundled"`
}

// Releases holds, by version, those that a registry has of the ones that were asked for.
type Releases map[string]Release

// document is what is kept of a package's document, which may be tens of megabytes.
type document struct {
	Modified jsontext.Value `json:"modified"`
	Versions picked         `json:"versions"`
	Time     picked         `json:"time"`
}

// picked is an object of which only some members are kept. values is nil if it is absent.
type picked struct {
	wanted map[string]bool
	values map[string]jsontext.Value
}

var errNotADocument = errors.New("it lists no versions")

func (p *picked) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '{' {
		return decoder.SkipValue()
	}
	p.values = map[string]jsontext.Value{}
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	for decoder.PeekKind() != '}' {
		token, err := decoder.ReadToken()
		if err != nil {
			return err
		}
		key := token.String()
		value, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		if p.wanted[key] {
			p.values[key] = value.Clone()
		}
	}
	_, err := decoder.ReadToken()
	return err
}

// readReleases reads some versions from a package's document.
func readReleases(body io.Reader, versions []string) (Releases, error) {
	const unpublished = "unpublished" // In time, it is all that is left of a removed package.
	wanted := map[string]bool{unpublished: true}
	for _, version := range versions {
		wanted[version], wanted[withoutBuild(version)] = true, true
	}
	d := document{Versions: picked{wanted: wanted}, Time: picked{wanted: wanted}}
	if err := json.UnmarshalRead(body, &d, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)); err != nil {
		return nil, err
	}
	if d.Versions.values == nil && d.Time.values[unpublished] == nil {
		return nil, errNotADocument
	}
	releases := Releases{}
	for _, version := range versions {
		key := version
		if d.Versions.values[key] == nil {
			key = withoutBuild(version)
		}
		text := d.Versions.values[key]
		if text == nil {
			continue
		}
		manifest, err := doctree.ParseJSON(text)
		if err != nil || text.Kind() != '{' {
			return nil, cmp.Or(err, errNotADocument)
		}
		release := releaseOf(manifest)
		release.Published = timeIn(d.Time.values[key])
		release.PublishedBy = cmp.Or(release.Published, timeIn(d.Modified))
		releases[version] = release
	}
	return releases, nil
}

func withoutBuild(version string) string {
	version, _, _ = strings.Cut(version, "+")
	return version
}

// timeIn returns zero for what is no time.
func timeIn(value jsontext.Value) time.Time {
	at, _ := time.Parse(time.RFC3339, strings.Trim(string(value), `"`))
	return at.UTC()
}

// releaseOf reads a manifest. Old ones have fields of any type, which count as absent.
func releaseOf(manifest doctree.Node) Release {
	dist, scripts := manifest.Get("dist"), manifest.Get("scripts")
	script := cmp.Or(scripts.Get("preinstall").Text(), scripts.Get("install").Text(), scripts.Get("postinstall").Text())
	release := Release{
		InstallScript: script != "" || manifest.Get("hasInstallScript").True(),
		Attested:      dist.Get("attestations").Len() > 0,
		Needs:         needsOf(manifest),
	}
	for word := range strings.FieldsSeq(dist.Get("integrity").Text()) {
		word, _, _ = strings.Cut(word, "?")
		if algorithm, digest, _ := strings.Cut(word, "-"); digest != "" {
			release.Hashes = append(release.Hashes, lockfile.Hash{Algorithm: algorithm, Digest: digest})
		}
	}
	if sum, err := hex.DecodeString(dist.Get("shasum").Text()); err == nil && len(sum) > 0 {
		release.Hashes = append(release.Hashes, lockfile.Hash{Algorithm: "sha1", Digest: base64.StdEncoding.EncodeToString(sum)})
	}
	if manifest.Get("_hasShrinkwrap").True() {
		release.ShrinkwrapIn = pathOf(dist.Get("tarball").Text())
	}
	return release
}

func needsOf(manifest doctree.Node) []Need {
	bundled, bundlesAll := map[string]bool{}, false
	for _, key := range []string{"bundleDependencies", "bundledDependencies"} {
		bundlesAll = bundlesAll || manifest.Get(key).True()
		for item := range manifest.Get(key).All() {
			bundled[item.Text()] = true
		}
	}
	var needs []Need
	for _, section := range []string{"dependencies", "optionalDependencies"} {
		for request := range manifest.Get(section).All() {
			name := request.Key()
			needs = append(needs, Need{Name: name, Target: spec.Parse(request.Text()).Package(name), Bundled: bundlesAll || bundled[name]})
		}
	}
	for _, need := range needs {
		delete(bundled, need.Name)
	}
	for name := range bundled {
		needs = append(needs, Need{Name: name, Target: name, Bundled: true})
	}
	slices.SortFunc(needs, func(a, b Need) int { return strings.Compare(a.Name, b.Name) })
	return slices.Compact(needs)
}
