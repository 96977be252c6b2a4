package project

import (
	"testing"
	"testing/fstest"
)

func TestHasDependencies(t *testing.T) {
	for text, want := range map[string]bool{
		`{"devDependencies": {"a": "1"}}`:                      true,
		`{"dependencies": {}, "dependencies": {"a": "1"}}`:     true,
		`{"dependencies": {}, "peerDependencies": {"a": "1"}}`: false,
	} {
		m, err := Read(fstest.MapFS{FileName: {Data: []byte(text)}}, FileName)
		if err != nil || m.HasDependencies() != want {
			t.Errorf("%s: error %v, want dependencies: %v", text, err, want)
		}
	}
}
