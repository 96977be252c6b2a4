package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// npmLockfile keeps each entry's fields as they are, so a copy is as large as its original.
type npmLockfile struct {
	LockfileVersion int              `json:"lockfileVersion"`
	Packages        map[string]entry `json:"packages"`
	Dependencies    map[string]entry `json:"dependencies,omitempty"`
}

type entry map[string]json.RawMessage

func (e entry) text(field string) string {
	var text string
	_ = json.Unmarshal(e[field], &text) // An absent field is empty.
	return text
}

func encode[T any](value T) json.RawMessage {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		panic(err) // Only strings, and JSON that was just decoded, get here.
	}
	return text.Bytes()
}

// markLegacy gives the section for npm 6 the same versions as the other. Where they differ, a scan checks both.
func markLegacy(dependencies map[string]entry, name string) {
	for _, e := range dependencies {
		if version := e.text("version"); !strings.HasPrefix(version, "file:") {
			e["version"] = encode(version + "+" + name)
		}
		var nested map[string]entry
		if json.Unmarshal(e["dependencies"], &nested) == nil {
			markLegacy(nested, name)
			e["dependencies"] = encode(nested)
		}
	}
}

// enlarge writes an npm project whose workspaces are copies of another project.
// Each copy's versions get their own build metadata, which makes them distinct
// packages with the same advisories, so that no work can be shared.
func enlarge(from, to string, copies int) error {
	text, err := os.ReadFile(filepath.Join(from, "package-lock.json"))
	if err != nil {
		return err
	}
	result := npmLockfile{Packages: map[string]entry{}, Dependencies: map[string]entry{}}
	var workspaces []string
	for i := range copies {
		var original npmLockfile
		if err := json.Unmarshal(text, &original); err != nil {
			return err
		}
		name := fmt.Sprintf("copy%d", i)
		for location, e := range original.Packages {
			switch {
			case e["link"] != nil:
				e["resolved"] = encode(path.Join(name, e.text("resolved")))
			case strings.Contains(location, "node_modules/"):
				e["version"] = encode(e.text("version") + "+" + name)
			default:
				workspaces = append(workspaces, path.Join(name, location))
			}
			result.Packages[path.Join(name, location)] = e
		}
		markLegacy(original.Dependencies, name)
		result.LockfileVersion = original.LockfileVersion
		result.Packages["node_modules/"+name] = entry{"link": encode(true), "resolved": encode(name)}
		result.Dependencies[name] = entry{"version": encode("file:" + name), "dependencies": encode(original.Dependencies)}
	}
	result.Packages[""] = entry{"name": encode("enlarged"), "workspaces": encode(workspaces)}

	if err := os.MkdirAll(to, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(to, "package-lock.json"), encode(result), 0o644)
}
