package feeds

import (
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// fingerprint is a short digest that tells whether v has changed.
func fingerprint[T any](v T) string { return digest([]string{fmt.Sprintf("%+v", v)}) }

// loadState decodes what a source kept from its last sync. A state that cannot
// be read is none: the source then fetches everything again.
func loadState[T any](data []byte) T {
	var state, none T
	if json.Unmarshal(data, &state) != nil {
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
