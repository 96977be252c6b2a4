package manager

import (
	"bytes"
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Release is what a registry says of one version.
type Release struct {
	Version    string        `json:"version"`
	Deprecated loose[string] `json:"deprecated"`
	// Versions lists the package's other versions, where the manager gives them.
	Versions loose[[]string]          `json:"versions"`
	Regular  loose[map[string]string] `json:"dependencies"`
	Optional loose[map[string]string] `json:"optionalDependencies"`
	Peers    loose[map[string]string] `json:"peerDependencies"`
	// PeersMeta is read through IsOptionalPeer.
	PeersMeta   loose[map[string]loose[peerMeta]] `json:"peerDependenciesMeta"`
	Development loose[map[string]string]          `json:"devDependencies"`
	Engines     loose[map[string]string]          `json:"engines"`
}

type peerMeta struct {
	Optional bool `json:"optional"`
}

// IsOptionalPeer reports whether the release works without a peer.
func (r *Release) IsOptionalPeer(name string) bool { return r.PeersMeta.Value[name].Value.Optional }

// lenient reads JSON as the managers' JavaScript does.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// loose is a field that publishers fill as they like. Another type reads as absent.
type loose[T any] struct{ Value T }

func (l *loose[T]) UnmarshalJSON(data []byte) error {
	if string(data) == "true" {
		data = []byte(`"no reason given"`) // As in "deprecated": true.
	}
	_ = json.Unmarshal(data, &l.Value, lenient)
	return nil
}

// Request returns what the release asks for under a name.
func (r *Release) Request(name string) (spec string, peer, ok bool) {
	if spec, ok = r.Optional.Value[name]; ok {
		return spec, false, true
	}
	if spec, ok = r.Regular.Value[name]; ok {
		return spec, false, true
	}
	spec, ok = r.Peers.Value[name]
	return spec, ok, ok
}

// decodeReleases reads one release or a list of them, after any lines of warnings.
func decodeReleases(out []byte) ([]Release, error) {
	for len(out) > 0 {
		decoder := jsontext.NewDecoder(bytes.NewReader(out), lenient)
		var one Release
		if out[0] == '{' && json.UnmarshalDecode(decoder, &one) == nil {
			return []Release{one}, nil
		}
		var several []Release
		if out[0] == '[' && json.UnmarshalDecode(decoder, &several) == nil {
			return several, nil
		}
		_, out, _ = bytes.Cut(out, []byte("\n"))
	}
	return nil, errors.New("the package manager's answer is not JSON")
}
