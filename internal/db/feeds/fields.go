package feeds

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// decodeLeniently decodes JSON from a service, where one stray byte in a
// description must not cost the whole reply.
func decodeLeniently[T any](data []byte, into *T) error {
	return json.Unmarshal(data, into, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// decodeList is decodeLeniently for an array. It refuses null, which would pass for an empty one.
func decodeList[T any](data []byte, into *[]T) error {
	if !bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) {
		return errors.New("expected a JSON array")
	}
	return decodeLeniently(data, into)
}

var (
	cveIDPattern  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^CVE-\d{4}-\d{4,19}$`) })
	ghsaIDPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\bGHSA((?:-[0-9a-z]{4}){3})\b`) })
)

func isCVEID(s string) bool { return cveIDPattern().MatchString(s) }

// findGHSAID returns the first GHSA id in s, spelled as GitHub does, or "".
func findGHSAID(s string) string {
	if match := ghsaIDPattern().FindStringSubmatch(s); match != nil {
		return "GHSA" + strings.ToLower(match[1])
	}
	return ""
}

func appendCWE(cwes []string, id string) []string {
	if !strings.HasPrefix(id, "CWE-") || slices.Contains(cwes, id) {
		return cwes
	}
	return append(cwes, id)
}

// fingerprint is a short digest that tells whether v has changed.
func fingerprint[T any](v T) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%+v", v))
	return hex.EncodeToString(sum[:8])
}

// loadState decodes what a source kept from its last sync. A state that cannot
// be read is none: the source then fetches everything again.
func loadState[T any](j *job) T {
	var state, none T
	if json.Unmarshal(j.State, &state) != nil {
		return none
	}
	return state
}

// saveState encodes a source's state. It returns nil, which keeps the old one, if it cannot.
func saveState[T any](state T) []byte {
	data, err := json.Marshal(state, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil
	}
	return data
}
