package review

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestHostsOfSettings(t *testing.T) {
	for _, test := range []struct{ file, text, want string }{
		{".npmrc", "; registry=https://no.example\n# registry=https://no.example\nregistry = https://A.example:443/npm/ ; ours\n" +
			"@s:registry=\"http://b.example:4873\"\n//c.example/npm/:_authToken=${TOKEN}\nproxy=http://no.example\n",
			"a.example, b.example:4873, c.example"},
		{".npmrc", "registry=${REGISTRY}\n@s:registry=https://${TOKEN}@a.example/\n", "a.example"},
		{".yarnrc", "# a comment\nregistry \"https://a.example\"\n\"@s:registry\" \"https://b.example\"\n", "a.example, b.example"},
		{".yarnrc.yml", "npmRegistryServer: \"${REGISTRY:-https://a.example}\"\nnpmScopes:\n  s:\n    npmRegistryServer: https://b.example\n" +
			"npmRegistries:\n  //c.example:\n    npmAuthToken: x\n", "a.example, b.example, c.example"},
		{"pnpm-workspace.yaml", "registries:\n  default: https://a.example\n  '@s': https://b.example\n" +
			"namedRegistries:\n  work: https://c.example\n",
			"a.example, b.example, c.example"},
		{"bunfig.toml", "[install]\nregistry = { url = \"https://a.example\", token = \"x\" }\n[install.scopes]\ns = \"https://u:p@b.example\"\n",
			"a.example, b.example"},
		{"bunfig.toml", "[install\n", ""},
		{".yarnrc.yml", "npmScopes: [\n", ""},
	} {
		saved := map[string]string{"as it is": test.text, "on Windows": "\ufeff" + strings.ReplaceAll(test.text, "\n", "\r\n")}
		for how, text := range saved {
			hosts := Hosts{}
			hosts.AddSettings(files("web/"+test.file, text, "other/.npmrc", "registry=https://no.example"), "web/app")
			if got := slices.Sorted(maps.Keys(hosts)); strings.Join(got, ", ") != test.want {
				t.Errorf("%s, saved %s: got %q, want %q", test.file, how, got, test.want)
			}
		}
	}
}

func TestHostsTakesHostsAndAddresses(t *testing.T) {
	for text, want := range map[string]string{
		"Registry.example.com": "registry.example.com", "example.com:4873": "example.com:4873", "https://example.com:443/npm/": "example.com",
	} {
		hosts := Hosts{}
		if hosts.Add(text); !hosts[want] {
			t.Errorf("%s: got %v", text, hosts)
		}
	}
}
