// Package feedtest has loopback stand-ins for the advisory services, for tests.
package feedtest

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

// Env maps environment variables to their values.
type Env map[string]string

// LoopbackEnv points the address of every source and the registry at a server that answers
// 404, so that no test can reach a real service. Set the ones that a test serves itself.
func LoopbackEnv(t testing.TB) Env {
	t.Helper()
	server := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(server.Close)
	env := EnvFor(server.URL)
	// The user's own settings would route scopes to real registries.
	home := t.TempDir()
	env["HOME"], env["USERPROFILE"] = home, home
	return env
}

// EnvFor points the address of every source at a path of its own under base.
func EnvFor(base string) Env {
	return Env{
		"FSCAN_OSV_URL":           base + "/osv",
		"FSCAN_OSV_API_URL":       base + "/osv-api",
		"FSCAN_NVD_URL":           base + "/nvd",
		"FSCAN_CVE_URL":           base + "/cve",
		"FSCAN_GITHUB_URL":        base + "/github",
		"FSCAN_LIMBO_URL":         base + "/limbo/all.zip",
		"FSCAN_NODE_URL":          base + "/node/index.json",
		"FSCAN_NODE_SCHEDULE_URL": base + "/node/schedule.json",
		"FSCAN_EUVD_URL":          base + "/euvd",
		"FSCAN_KEV_URL":           base + "/kev.json",
		"FSCAN_EPSS_URL":          base + "/epss.csv.gz",
		"FSCAN_REGISTRY_URL":      base + "/registry",
		"FSCAN_SNAPSHOT_URL":      "",
		"FSCAN_SNAPSHOT_TOKEN":    "",
		"GITHUB_TOKEN":            "",
		"GH_TOKEN":                "",
	}
}

// Getenv is for feeds.Config.
func (e Env) Getenv(name string) string { return e[name] }

// List returns NAME=value strings, to append to a command's environment.
func (e Env) List() []string {
	var list []string
	for name, value := range e {
		list = append(list, name+"="+value)
	}
	return list
}
