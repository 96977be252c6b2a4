package manager

import (
	"bytes"
	"cmp"

	"github.com/go-json-experiment/json"
)

// builtInRegistries are the names that pnpm knows without any setting.
var builtInRegistries = map[string]string{"gh": "https://npm.pkg.github.com/", "npmjs": "https://registry.npmjs.org/"}

// namedAddress finds a named registry in what pnpm config list prints, which joins the project's
// settings with the global ones. The setting has two forms. It returns "" for an unknown name.
func namedAddress(config []byte, name string) string {
	var settings struct {
		Named      map[string]string `json:"namedRegistries"`
		Registries map[string]loose[struct {
			Prefix string `json:"prefix"`
		}] `json:"registries"`
	}
	start := bytes.Index(append([]byte("\n"), config...), []byte("\n{")) // Warnings may come first.
	if start < 0 || json.Unmarshal(config[start:], &settings, lenient) != nil {
		return ""
	}
	for address, registry := range settings.Registries {
		if registry.Value.Prefix == name {
			return address
		}
	}
	return cmp.Or(settings.Named[name], builtInRegistries[name])
}
