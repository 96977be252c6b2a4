package feedtest

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// GitHubToken starts every token that the stand-in accepts.
const GitHubToken = "fx-token"

// GitHub stands in for GitHub's REST API. A repository outside the fastify
// organisation exists, with no advisories, even if it was never added.
type GitHub struct {
	Service

	// PageSize caps every list.
	PageSize int
	// Used counts the requests in the current hour, which only a test ends.
	Used int
	// Moved maps a repository's old name to its new one.
	Moved map[string]string

	advisories map[string][]json.RawMessage
}

// Advisory is a repository advisory about one npm package.
type Advisory struct {
	GHSA, CVE, Package, Range, Patched string
	// State is "published" if empty.
	State string
}

// JSON returns the advisory as the API does.
func (a Advisory) JSON() []byte {
	orNull := func(s string) []byte {
		if s == "" {
			return []byte("null")
		}
		return mustJSON(s)
	}
	state, withdrawn := a.State, ""
	switch state {
	case "":
		state = "published"
	case "withdrawn":
		withdrawn = "2026-12-20T10:00:00Z"
	}
	return fmt.Appendf(nil, `{"ghsa_id":%q,"cve_id":%s,"html_url":"https://github.com/fx/fx/security/advisories/%[1]s",
"summary":"The summary of %[1]s","description":"The description of %[1]s.","severity":"high","state":%[3]q,
"published_at":"2026-12-01T09:00:00Z","updated_at":"2026-12-01T09:00:00Z","withdrawn_at":%[4]s,"cwe_ids":["CWE-400"],
"cvss_severities":{"cvss_v3":{"vector_string":null,"score":null},"cvss_v4":null},
"vulnerabilities":[{"package":{"ecosystem":"npm","name":%[5]s},"vulnerable_version_range":%[6]s,"patched_versions":%[7]s}]}`,
		a.GHSA, orNull(a.CVE), state, orNull(withdrawn), orNull(a.Package), orNull(a.Range), orNull(a.Patched))
}

// NewGitHub starts a server whose fastify organisation has one repository.
func NewGitHub(t testing.TB) *GitHub {
	g := &GitHub{PageSize: 100, advisories: map[string][]json.RawMessage{"fastify/fastify": nil}}
	g.start(t, g.serve)
	return g
}

// Set gives a repository these advisories and no others, newest first.
func (g *GitHub) Set(repository string, advisories ...Advisory) {
	var list []json.RawMessage
	for _, a := range advisories {
		list = append(list, a.JSON())
	}
	g.SetJSON(repository, list)
}

// SetJSON is Set for recorded advisories.
func (g *GitHub) SetJSON(repository string, advisories []json.RawMessage) {
	g.Change(func() { g.advisories[repository] = advisories })
}

func (g *GitHub) serve(w http.ResponseWriter, r *http.Request) {
	authorization, limit := r.Header.Get("Authorization"), 60
	if strings.HasPrefix(authorization, "Bearer "+GitHubToken) {
		limit = 1000
	} else if authorization != "" {
		http.Error(w, `{"message":"Bad credentials"}`, http.StatusUnauthorized)
		return
	}
	if r.URL.Path == "/rate_limit" {
		fmt.Fprintf(w, `{"resources":{"core":{"limit":%d,"remaining":%d}}}`, limit, max(limit-g.Used, 0))
		return
	}
	repository := strings.TrimSuffix(strings.TrimPrefix(r.URL.Path, "/repos/"), "/security-advisories")
	body := g.page(w, r, repository)
	etag := etagOf(append([]byte(authorization), body...)) // GitHub's differ from token to token
	if free := authorization != "" && r.Header.Get("If-None-Match") == etag; !free {
		g.Used++
	}
	w.Header().Set("X-Ratelimit-Remaining", strconv.Itoa(max(limit-g.Used, 0)))
	w.Header().Set("X-Ratelimit-Reset", strconv.FormatInt(time.Now().Add(time.Hour).Unix(), 10))
	switch {
	case g.Used > limit:
		http.Error(w, `{"message":"API rate limit exceeded"}`, http.StatusForbidden)
	case g.Moved[repository] != "":
		http.Redirect(w, r, "/repos/"+g.Moved[repository]+"/security-advisories?"+r.URL.RawQuery, http.StatusMovedPermanently)
	default:
		serveTagged(w, r, etag, body)
	}
}

// page returns one page of the list that r asks for, and links to the next.
func (g *GitHub) page(w http.ResponseWriter, r *http.Request, repository string) []byte {
	items := g.advisories[repository]
	if r.URL.Path == "/orgs/fastify/repos" {
		for _, name := range slices.Sorted(maps.Keys(g.advisories)) {
			if strings.HasPrefix(name, "fastify/") {
				items = append(items, fmt.Appendf(nil, `{"full_name":%q,"fork":false,"archived":false}`, name))
			}
		}
	}
	start, size := number(r, "after", 0), min(number(r, "per_page", 30), g.PageSize)
	if start+size < len(items) {
		query := r.URL.Query()
		query.Set("after", strconv.Itoa(start+size))
		w.Header().Set("Link", fmt.Sprintf(`<%s>; rel="first", <%[1]s?%s>; rel="next"`, g.URL+r.URL.Path, query.Encode()))
	}
	return mustJSON(window(items, start, size))
}
