// Package decode turns the bytes that advisory services publish, and the files that
// people import, into records. It never uses the network.
package decode

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// JSON decodes JSON from a service, where one stray byte in a
// description must not cost the whole reply.
func JSON[T any](data []byte, into *T) error {
	return json.Unmarshal(data, into, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// List is JSON for an array. It refuses null, which would pass for an empty one.
func List[T any](data []byte, into *[]T) error {
	if !bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) {
		return errors.New("expected a JSON array")
	}
	return JSON(data, into)
}

var (
	cveIDPattern  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^CVE-\d{4}-\d{4,19}$`) })
	ghsaIDPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\bGHSA((?:-[0-9a-z]{4}){3})\b`) })
)

func isCVEID(s string) bool { return cveIDPattern().MatchString(s) }

// FindGHSAID returns the first GHSA id in s, spelled as GitHub does, or "".
func FindGHSAID(s string) string {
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

// lenient holds a field that each database shapes as it likes: a value of
// another shape reads as absent.
type lenient[T any] struct{ value T }

func (l *lenient[T]) UnmarshalJSON(data []byte) error {
	var value T
	if json.Unmarshal(data, &value) == nil {
		l.value = value
	}
	return nil
}

// severityLabel returns a source's label as record.Record wants it.
func severityLabel(label string) string {
	switch label = strings.ToLower(label); label {
	case "moderate":
		return "medium"
	case "low", "medium", "high", "critical":
		return label
	}
	return ""
}
