package feeds

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/dev/feedtest"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

// newFilledWorld has three flaws in fastify, each known to every source.
func newFilledWorld(t *testing.T) *world {
	w := newWorld(t)
	var list []feedtest.Advisory
	scores := map[string]float64{"CVE-1999-0001": 0.9}
	for n := 1; n <= 3; n++ {
		cve := fmt.Sprint("CVE-2026-90000", n)
		list = append(list, feedtest.Advisory{GHSA: ghsaNumber(n), CVE: cve, Package: "fastify", Range: "< 90.1.0", Patched: "90.1.0"})
		w.CVE.Put(feedtest.CVERecord(cve, ghsaNumber(n), "fastify", "0", "90.1.0"))
		w.EUVD.Add(fmt.Sprint("EUVD-2026-90000", n), cve)
		scores[cve] = float64(n) / 10
	}
	w.OSV.Put(feedtest.OSVRecord(ghsaNumber(9), "fx-a", "1.0.0", w.clock))
	w.GitHub.Set("fastify/fastify", list...)
	w.Limbowatch.Set(feedtest.LimboFeed(list...))
	w.KEV.Set(feedtest.KEVCatalogue("CVE-1999-0001", "CVE-2026-900002"))
	w.EPSS.Set(feedtest.EPSSScores(scores))
	w.Limbo = true
	return w
}

func TestOneAdvisoryFromEverySource(t *testing.T) {
	w := newFilledWorld(t)
	w.sync()
	a := w.one("fastify", "CVE-2026-900002")
	if a.ID != ghsaNumber(2) || !slices.Equal(a.Aliases, []string{"CVE-2026-900002", "EUVD-2026-900002"}) ||
		!a.Exploited || a.EPSS != 0.2 || a.Score != 7.5 || a.FixedIn("90.0.0") != "90.1.0" {
		t.Errorf("got %+v", a)
	}
	for _, name := range []string{"cve", "github", "limbo"} {
		if !slices.Contains(a.Sources, name) {
			t.Errorf("%s is not among %v", name, a.Sources)
		}
	}
	if w.one("fastify", "CVE-2026-900001").Exploited {
		t.Error("a CVE that is not in the catalogue is marked as exploited")
	}
	if kev, epss := w.source("kev").Count, w.source("epss").Count; kev != 1 || epss != 3 {
		t.Errorf("%d KEV and %d EPSS rows are kept; only 1 and 3 are needed", kev, epss)
	}
}

func TestTheSevenCVEsAreOneAdvisoryEach(t *testing.T) {
	seven := []struct{ repository, name, ghsa, cve, euvd, versions, fixed string }{
		{"fastify-http-proxy", "@fastify/http-proxy", "GHSA-h3vp-4jfr-v364", "CVE-2026-120213", "EUVD-2026-115117", ">= 9.0.0", "11.6.6"},
		{"fastify-http-proxy", "@fastify/http-proxy", "GHSA-hr26-gmr2-pwcv", "CVE-2026-120214", "EUVD-2026-115115", ">= 11.6.0", "11.6.3"},
		{"fastify-cors", "@fastify/cors", "GHSA-8c3j-mm64-257c", "CVE-2026-120215", "EUVD-2026-115123", ">= 8.2.0", "11.4.0"},
		{"fastify", "fastify", "GHSA-3qgw-9275-xf8w", "CVE-2026-120216", "EUVD-2026-115128", ">= 5.8.0", "5.12.8"},
		{"fastify-reply-from", "@fastify/reply-from", "GHSA-vp2r-3vgv-32g9", "CVE-2026-117518", "EUVD-2026-115127", "< 12.8.1", "12.8.1"},
		{"fastify-multipart", "@fastify/multipart", "GHSA-5849-5m6q-9632", "CVE-2026-117531", "EUVD-2026-115125", ">= 5.3.0", "10.1.7"},
		{"fastify-secure-session", "@fastify/secure-session", "GHSA-4cgq-x5f7-r8jv", "CVE-2026-117549", "EUVD-2026-115124", ">= 7.5.0", "8.4.2"},
	}
	for _, corpus := range []string{"own", "real"} {
		t.Run(corpus, func(t *testing.T) {
			w := newWorld(t)
			byRepository := map[string][]feedtest.Advisory{}
			for _, f := range seven {
				from, _ := strings.CutPrefix(strings.Replace(f.versions, "< "+f.fixed, "0", 1), ">= ")
				w.CVE.Put(feedtest.CVERecord(f.cve, f.ghsa, f.name, from, f.fixed))
				w.EUVD.Add(f.euvd, f.cve)
				byRepository[f.repository] = append(byRepository[f.repository], feedtest.Advisory{GHSA: f.ghsa, CVE: f.cve, Package: f.name, Range: f.versions, Patched: f.fixed})
				w.GitHub.Set("fastify/"+f.repository, byRepository[f.repository]...)
			}
			if corpus == "real" {
				w.CVE.Put(feedtest.ReadFolder(t, testenv.Shared(t, "advisories", "cve"))...)
			}
			w.sync("cve", "github", "euvd")
			for _, f := range seven {
				a := w.one(f.name, f.cve)
				if a.ID != f.ghsa || !slices.Equal(a.Aliases, []string{f.cve, f.euvd}) || len(a.Ranges) != 1 || a.Ranges[0].Fixed != f.fixed ||
					!slices.Contains(a.Sources, "builtin") || !slices.Contains(a.Sources, "cve") || !slices.Contains(a.Sources, "github") {
					t.Errorf("%s: got %+v", f.cve, a)
				}
			}
		})
	}
}

func TestRetractedAdvisoriesVanish(t *testing.T) {
	const name, ghsa, cve = "@fastify/cors", "GHSA-8c3j-mm64-257c", "CVE-2026-120215" // in the baseline too
	published := feedtest.Advisory{GHSA: ghsa, CVE: cve, Package: name, Range: "< 11.4.0", Patched: "11.4.0"}
	withdrawn := published
	withdrawn.State = "withdrawn"
	for scenario, c := range map[string]struct {
		sources []string
		retract func(*world)
	}{
		"rejected":  {[]string{"cve"}, func(w *world) { w.CVE.Put(feedtest.RejectedCVE(cve)) }},
		"withdrawn": {[]string{"github"}, func(w *world) { w.GitHub.Set("fastify/fastify-cors", withdrawn) }},
		"unlisted":  {[]string{"github"}, func(w *world) { w.GitHub.Set("fastify/fastify-cors") }},
		"both": {[]string{"cve", "github", "limbo"}, func(w *world) {
			w.CVE.Put(feedtest.RejectedCVE(cve))
			w.GitHub.Set("fastify/fastify-cors", withdrawn)
		}},
	} {
		t.Run(scenario, func(t *testing.T) {
			w := newWorld(t)
			publish := func() {
				w.CVE.Put(feedtest.CVERecord(cve, ghsa, name, "0", "11.4.0"))
				w.GitHub.Set("fastify/fastify-cors", published)
				w.Limbowatch.Set(feedtest.LimboFeed(published))
				w.sync(c.sources...)
				w.one(name, ghsa)
			}
			publish()
			c.retract(w)
			w.sync(c.sources...)
			w.none(name, ghsa)
			w.none(name, cve)
			publish()
		})
	}
}

func TestEarlierIDsSurviveReview(t *testing.T) {
	w := newWorld(t)
	w.CVE.Put(feedtest.CVERecord("CVE-2026-900001", ghsaNumber(1), "fx-a", "1.0.0", "1.5.0"))
	w.sync("cve")
	w.one("fx-a", "CVE-2026-900001")
	w.OSV.Put(feedtest.OSVRecord(ghsaNumber(1), "fx-a", "1.4.0", w.clock))
	w.sync("osv")
	if a := w.one("fx-a", "CVE-2026-900001"); a.ID != ghsaNumber(1) || a.Affects("1.4.0") || !a.Affects("0.1.0") {
		t.Errorf("the reviewed record does not win: %+v", a)
	}
}

func TestFaultsLeaveTheOldDataWhole(t *testing.T) {
	pageTwo := func(r *http.Request) bool {
		q := r.URL.Query()
		return q.Get("startIndex") == "2" || q.Get("page") == "1" || q.Get("after") == "2"
	}
	advisoriesOnly := func(r *http.Request) bool { return strings.Contains(r.URL.Path, "/fastify/fastify/") }
	afterRedirect := func(r *http.Request) bool { return !strings.Contains(r.URL.Path, "current") }
	for place, c := range map[string]struct {
		source  string
		service func(*world) *feedtest.Service
		when    func(*http.Request) bool
	}{
		"nvd":               {"cve", func(w *world) *feedtest.Service { return &w.CVE.NVD }, nil},
		"nvd page two":      {"cve", func(w *world) *feedtest.Service { return &w.CVE.NVD }, pageTwo},
		"cve services":      {"cve", func(w *world) *feedtest.Service { return &w.CVE.Services }, nil},
		"github":            {"github", func(w *world) *feedtest.Service { return &w.GitHub.Service }, nil},
		"github repository": {"github", func(w *world) *feedtest.Service { return &w.GitHub.Service }, advisoriesOnly},
		"github page two":   {"github", func(w *world) *feedtest.Service { return &w.GitHub.Service }, pageTwo},
		"limbo":             {"limbo", func(w *world) *feedtest.Service { return &w.Limbowatch.Service }, nil},
		"euvd":              {"euvd", func(w *world) *feedtest.Service { return &w.EUVD.Service }, nil},
		"euvd page two":     {"euvd", func(w *world) *feedtest.Service { return &w.EUVD.Service }, pageTwo},
		"node":              {"node", func(w *world) *feedtest.Service { return &w.Node.Service }, nil},
		"node schedule":     {"node", func(w *world) *feedtest.Service { return &w.NodeSchedule.Service }, nil},
		"kev":               {"kev", func(w *world) *feedtest.Service { return &w.KEV.Service }, nil},
		"epss":              {"epss", func(w *world) *feedtest.Service { return &w.EPSS.Service }, afterRedirect},
	} {
		t.Run(place, func(t *testing.T) {
			t.Parallel()
			w := newFilledWorld(t)
			w.CVE.PageSize, w.GitHub.PageSize, w.EUVD.PageSize = 2, 2, 2
			w.sync()
			before, updated := w.lookup("fastify"), w.source(c.source).UpdatedAt

			// Changes that a half-finished sync would let through, or would lose for good.
			w.CVE.NVD.Change(func() { w.CVE.WithVersions = false })
			w.CVE.Put(feedtest.CVERecord("CVE-2026-900001", ghsaNumber(1), "fastify", "0", "91.0.0"))
			changed := feedtest.Advisory{GHSA: ghsaNumber(1), CVE: "CVE-2026-900001", Package: "fastify", Range: "< 91.0.0"}
			w.GitHub.Set("fastify/fastify", changed, feedtest.Advisory{GHSA: ghsaNumber(7)}, feedtest.Advisory{GHSA: ghsaNumber(8)})

			for name, fault := range feedtest.Faults() {
				w.patience.Silence = 0
				if name == "stalled" {
					w.patience.Silence = 300 * time.Millisecond
				}
				c.service(w).Fail(fault, c.when)
				outcome, status := w.try(c.source), w.source(c.source)
				if outcome.Source != c.source || outcome.Err == nil || outcome.Complete || status.Error == "" || !status.UpdatedAt.Equal(updated) {
					t.Errorf("%s: got %+v and %+v", name, outcome, status)
				}
				if after := w.lookup("fastify"); !reflect.DeepEqual(before, after) {
					t.Fatalf("%s changed the data", name)
				}
			}
			w.patience.Silence = 0
			c.service(w).Fail(nil, nil)
			w.sync(c.source)
			hasChange := w.one("fastify", ghsaNumber(1)).Affects("90.5.0")
			if w.source(c.source).Error != "" || hasChange != (c.source == "cve" || c.source == "github") {
				t.Errorf("after mending: %+v, change seen: %v", w.source(c.source), hasChange)
			}
		})
	}
}

func TestEmptyListsLeaveTheOldDataWhole(t *testing.T) {
	w := newFilledWorld(t)
	w.sync()
	before := w.lookup("fastify")
	w.CVE.NVD.Fail(feedtest.Status(http.StatusOK, `{"totalResults":0,"vulnerabilities":[]}`), nil)
	w.EUVD.Fail(feedtest.Status(http.StatusOK, `{"total":0,"items":[]}`), nil)
	w.GitHub.Set("fastify/fastify")
	w.Limbowatch.Set(feedtest.LimboFeed())
	w.Node.Set([]byte("{}"))
	w.KEV.Set(feedtest.KEVCatalogue())
	w.EPSS.Set(feedtest.EPSSScores(nil))
	for _, name := range Names()[1:] {
		if outcome := w.try(name); outcome.Err == nil || !reflect.DeepEqual(before, w.lookup("fastify")) {
			t.Errorf("%s believed an empty list: %+v", name, outcome)
		}
	}
}

func TestNothingNewCostsFewRequests(t *testing.T) {
	w := newFilledWorld(t)
	w.sync()
	services := map[string]struct {
		*feedtest.Service
		want        int
		conditional bool
	}{
		"NVD": {&w.CVE.NVD, 1, false}, "CVE Services": {&w.CVE.Services, 0, false}, "EUVD": {&w.EUVD.Service, 1, false},
		"Limbowatch": {&w.Limbowatch.Service, 1, true}, "KEV": {&w.KEV.Service, 1, true}, "EPSS": {&w.EPSS.Service, 2, true},
		"GitHub": {&w.GitHub.Service, len(w.GitHub.Requests()), true},
	}
	for _, s := range services {
		s.Requests()
	}
	w.OSV.Requests()
	file, err := os.Stat(w.Path)
	if err != nil {
		t.Fatal(err)
	}
	w.sync()
	for name, s := range services {
		requests, seen := s.Requests(), map[string]bool{}
		for _, r := range requests {
			if seen[r.URL.Path] || s.conditional && r.Header.Get("If-None-Match") == "" {
				t.Errorf("%s: %s was asked for twice, or without its ETag", name, r.URL)
			}
			seen[r.URL.Path] = true
		}
		if len(requests) != s.want {
			t.Errorf("%s got %d requests, want %d", name, len(requests), s.want)
		}
	}
	if requests := w.OSV.Requests(); slices.Contains(requests, "all.zip") {
		t.Errorf("OSV got %v", requests)
	}
	if after, err := os.Stat(w.Path); err != nil || !os.SameFile(file, after) {
		t.Errorf("the database was rewritten (%v)", err)
	}
}

func TestSecretsGoOnlyToTheirOwnService(t *testing.T) {
	w := newFilledWorld(t)
	w.Env["NVD_API_KEY"] = "fx-key"
	elsewhere := feedtest.NewGitHub(t)
	w.GitHub.Fail(feedtest.Status(http.StatusOK, "[]", "Link", "<"+elsewhere.URL+`/more>; rel="next"`),
		func(r *http.Request) bool { return strings.Contains(r.URL.Path, "/koajs/koa/") })
	w.sync()
	for _, c := range []struct {
		service    *feedtest.Service
		token, key string
	}{
		{&w.GitHub.Service, "Bearer " + feedtest.GitHubToken, ""}, {&w.CVE.NVD, "", "fx-key"}, {service: &elsewhere.Service},
		{service: &w.CVE.Services}, {service: &w.Limbowatch.Service}, {service: &w.EUVD.Service}, {service: &w.KEV.Service}, {service: &w.EPSS.Service},
	} {
		requests := c.service.Requests()
		if len(requests) == 0 {
			t.Errorf("%s was not asked", c.service.URL)
		}
		for _, r := range requests {
			if r.Header.Get("Authorization") != c.token || r.Header.Get("apiKey") != c.key {
				t.Errorf("%s got %v", r.URL, r.Header)
			}
		}
	}
	enterprise := feedtest.Env{"GITHUB_TOKEN": "fx", "GITHUB_API_URL": "https://git.example.com/api/v3"}
	if githubToken(Config{Getenv: enterprise.Getenv}) != "" {
		t.Error("an Enterprise server's token would go to github.com")
	}
}

func TestCVERecordFillsWhatNVDLacks(t *testing.T) {
	for _, withVersions := range []bool{true, false} {
		w := newWorld(t)
		w.CVE.WithVersions = withVersions
		w.CVE.Put(feedtest.CVERecord("CVE-2026-900001", ghsaNumber(1), "@fx/a", "1.0.0", "1.5.0"))
		w.sync("cve")
		a := w.one("@fx/a", "CVE-2026-900001")
		if a.FixedIn("1.2.0") != "1.5.0" || a.Affects("0.9.0") || a.Summary != "The title of CVE-2026-900001" || a.Severity != advisories.High {
			t.Errorf("NVD with versions %v: got %+v", withVersions, a)
		}
	}
}

func TestAMissingTitleDoesNotHoldBackACVE(t *testing.T) {
	w := newWorld(t)
	w.CVE.Put(feedtest.CVERecord("CVE-2026-900001", ghsaNumber(1), "fx-a", "1.0.0", "1.5.0"))
	w.CVE.Services.Fail(feedtest.Faults()["rate limit"], nil)
	if outcome := w.try("cve"); !outcome.Complete || !strings.Contains(outcome.Note, "1 title") || !w.one("fx-a", "CVE-2026-900001").Affects("1.0.0") {
		t.Fatalf("got %+v", outcome)
	}
	w.CVE.Services.Fail(nil, nil)
	w.sync("cve")
	if a := w.one("fx-a", "CVE-2026-900001"); a.Summary != "The title of CVE-2026-900001" {
		t.Errorf("got %q", a.Summary)
	}
}

func TestAMirrorOfNVDAloneIsEnoughWhereItNamesTheProducts(t *testing.T) {
	w := newWorld(t)
	w.CVE.NVD.Fail(feedtest.Status(http.StatusOK, `{"totalResults": 2, "vulnerabilities": [
		{"cve": {"id": "CVE-2026-900001", "sourceIdentifier": "`+feedtest.OpenJS+`", "affected": [{"affectedData": [{"product": "fx-desktop"}]}]}},
		{"cve": {"id": "CVE-2026-900002", "sourceIdentifier": "`+feedtest.OpenJS+`", "affected": [{"affectedData": [
			{"packageURL": "pkg:npm/fx-a", "versions": [{"version": "the older ones", "status": "affected"}]}]}]}}]}`), nil)
	if outcome := w.try("cve"); !outcome.Complete || outcome.Count != 1 || !strings.Contains(outcome.Note, "no readable date") {
		t.Errorf("got %+v", outcome)
	}
	if a := w.one("fx-a", "CVE-2026-900002"); !a.Undecided("1.0.0") {
		t.Errorf("got %+v", a)
	}
}

func TestOneBadCVERecordDoesNotHoldBackTheOthers(t *testing.T) {
	w := newWorld(t)
	w.CVE.WithVersions = false
	for n := range 20 {
		w.CVE.Put(feedtest.CVERecord(fmt.Sprint("CVE-2026-", 900010+n), "", "fx-a", "0", "1.0.0"))
	}
	w.CVE.Services.Fail(feedtest.Faults()["other JSON"], func(r *http.Request) bool { return r.URL.Path == "/CVE-2026-900029" })
	if outcome := w.try("cve"); outcome.Complete || outcome.Count != 19 || !strings.Contains(outcome.Err.Error(), "CVE-2026-900029") {
		t.Errorf("got %+v", outcome)
	}
}

func TestLimboRecordsAreUnconfirmedAndLinger(t *testing.T) {
	w := newWorld(t)
	stays := feedtest.Advisory{GHSA: ghsaNumber(1), Package: "fx-a", Range: "< 1.0.0"}
	w.Limbowatch.Set(feedtest.LimboFeed(stays,
		feedtest.Advisory{GHSA: ghsaNumber(2), Package: "fx-a", Range: "<=1.1.0; 2.0.0 - 2.0.3", Patched: "1.1.1, 2.0.4"},
		feedtest.Advisory{GHSA: ghsaNumber(3), Package: "fx-a", Range: "the old parser"},
		feedtest.Advisory{GHSA: ghsaNumber(4), Package: "not a name", Range: "< 1.0.0"}))
	w.sync("limbo")
	if a := w.one("fx-a", ghsaNumber(2)); !a.Unconfirmed || a.Severity != advisories.Medium || a.FixedIn("2.0.1") != "2.0.4" {
		t.Errorf("got %+v", a)
	}
	if a := w.one("fx-a", ghsaNumber(3)); a.Affects("1.0.0") || !a.Undecided("1.0.0") {
		t.Errorf("got %+v", a)
	}
	w.none("not a name", ghsaNumber(4))

	w.Limbowatch.Set(feedtest.LimboFeed(stays))
	w.sync("limbo")
	w.one("fx-a", ghsaNumber(2))
	w.pass(limboGrace)
	w.sync("limbo")
	w.none("fx-a", ghsaNumber(2))
	w.one("fx-a", ghsaNumber(1))
}

func TestUnchangedFilesAreReadAgainForNewCVEs(t *testing.T) {
	w := newFilledWorld(t)
	w.sync()
	w.CVE.Put(feedtest.CVERecord("CVE-1999-0001", ghsaNumber(5), "fx-b", "0", "1.0.0"))
	w.sync()
	if a := w.one("fx-b", "CVE-1999-0001"); !a.Exploited || a.EPSS != 0.9 {
		t.Errorf("got %+v", a)
	}
}

func TestRealEnrichmentFiles(t *testing.T) {
	read := func(name string) []byte {
		data, err := os.ReadFile(testenv.Shared(t, "advisories", "enrichment", name))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	var page struct{ Items []json.RawMessage }
	if err := json.Unmarshal(read("euvd-search-page.json"), &page); err != nil {
		t.Fatal(err)
	}
	w := newWorld(t)
	w.EUVD.AddJSON(append(page.Items, read("euvd-mirror-EUVD-2026-115117.json"))...)
	w.KEV.Set(read("kev-sample.json"))
	w.EPSS.Set(read("epss-sample.csv"))
	for _, cve := range []string{"CVE-2025-7195", "CVE-2020-11023", "CVE-1999-0002"} {
		w.CVE.Put(feedtest.CVERecord(cve, "", "fx-a", "0", "1.0.0"))
	}
	w.sync("cve", "euvd", "kev", "epss")
	w.one("fx-a", "EUVD-2025-23951")
	if !w.one("fx-a", "CVE-2020-11023").Exploited || w.one("fx-a", "CVE-1999-0002").EPSS != 0.10546 || w.source("euvd").Count != 2 {
		t.Errorf("got %+v", w.lookup("fx-a"))
	}
}

func TestACVEWithNoPackageURLIsResolvedOrCounted(t *testing.T) {
	products := map[string]string{
		`"repo":"https://github.com/nodejs/undici/","packageName":"undici"`:    "undici",
		`"repo":"https://github.com/ExpressJS/multer.git","product":"Uploads"`: "multer",
		`"packageURL":"pkg:github/lodash/lodash","product":"lodash-es"`:        "lodash-es",
		`"product":"webpack-dev-server"`:                                       "webpack-dev-server",
		`"repo":"https://github.com/fastify/fastify-cors"`:                     "@fastify/cors",
		`"repo":"https://github.com/fx/other","product":"undici"`:              "",
		`"repo":"https://github.com/lodash/lodash","product":"its website"`:    "",
		`"packageURL":"pkg:pypi/undici","product":"undici"`:                    "",
	}
	for _, withVersions := range []bool{true, false} {
		w := newWorld(t)
		w.CVE.WithVersions = withVersions
		ids := map[string]string{}
		for product := range products {
			ids[product] = fmt.Sprint("CVE-2026-90000", len(ids))
			w.CVE.Put(bytes.Replace(feedtest.CVERecord(ids[product], "", "fx", "0", "90.0.0"), []byte(`"packageURL":"pkg:npm/fx"`), []byte(product), 1))
		}
		for range 2 { // the count stays when nothing is new
			if o := w.try("cve"); !o.Complete || o.Count != 5 || !strings.Contains(w.source("cve").Note, "left out 3 CVEs") {
				t.Errorf("got %+v", o)
			}
		}
		if n := len(w.CVE.Services.Requests()); n != len(products) {
			t.Errorf("%d requests for %d records", n, len(products))
		}
		for product, name := range products {
			if name != "" {
				w.one(name, ids[product])
			}
		}
		w.Env["FSCAN_GITHUB_REPOS"] = "fx/other=undici"
		if o := w.try("cve"); o.Count != 6 {
			t.Errorf("the user's table was not used: %+v", o)
		}
	}
}

func TestRealRecordsOf2026(t *testing.T) {
	read := func(path ...string) []byte {
		data, err := os.ReadFile(testenv.Shared(t, append([]string{"third-party", "records-2026"}, path...)...))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	w := newWorld(t)
	w.CVE.Put(read("cve", "CVE-2026-1527.shortened.json"))
	w.OSV.Put(read("osv", "GHSA-35jh-r3h4-6jhm.json"), read("osv", "LWA-2026-9768.json"))
	w.sync("osv", "cve")
	if a := w.one("undici", "CVE-2026-1527"); a.FixedIn("6.0.0") != "6.24.0" || a.FixedIn("7.1.0") != "7.24.0" || a.Affects("6.24.0") {
		t.Errorf("got %+v", a)
	}

	w.CVE.NVD.Fail(feedtest.Status(http.StatusOK, fmt.Sprintf(`{"totalResults":1,"vulnerabilities":[{"cve":%s}]}`,
		read("nvd", "CVE-2026-4800.shortened.json"))), nil)
	w.sync("cve")
	if found := w.withID("lodash", "CVE-2026-4800"); !slices.ContainsFunc(found, func(a advisories.Advisory) bool { return a.Affects("4.17.21") }) {
		t.Errorf("before its review, the follow-up is overruled: %+v", found)
	}

	w.OSV.Put(feedtest.ReadFolder(t, testenv.Shared(t, "third-party", "records-2026", "osv"))...)
	w.sync("osv")
	got := map[string]string{}
	for _, a := range w.lookup("lodash") {
		for _, id := range a.Aliases {
			if a.SharedAliases[id] == nil {
				got[id] += a.ID
			}
		}
	}
	want := map[string]string{
		"CVE-2021-23337": "GHSA-35jh-r3h4-6jhm", "CVE-2026-4800": "GHSA-r5fr-rjxr-66jc",
		"CVE-2025-13465": "GHSA-xxjr-mmjv-4gpg", "CVE-2026-2950": "GHSA-f23m-r3pf-42rh",
	}
	if !maps.Equal(got, want) {
		t.Errorf("an ignore by CVE covers %v", got)
	}
}

func TestKEVFallsBackOnlyFromItsOwnAddress(t *testing.T) {
	w := newFilledWorld(t)
	w.sync("cve")
	refusing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }))
	defer refusing.Close()
	w.kevAddress, w.kevMirror, w.Env["FSCAN_KEV_URL"] = refusing.URL, w.KEV.URL, refusing.URL
	if wantError(t, w.try("kev").Err, "403"); len(w.KEV.Requests()) > 0 {
		t.Error("the mirror was asked though the user named an address")
	}
	w.Env["FSCAN_KEV_URL"] = ""
	if w.sync("kev"); !w.one("fastify", "CVE-2026-900002").Exploited {
		t.Error("the mirror's catalogue was not used")
	}
}

func TestASlowSourceGetsMoreTimeOnceItHasFailed(t *testing.T) {
	t.Parallel()
	w := newFilledWorld(t)
	w.budget = time.Second
	w.CVE.NVD.Slow(1200*time.Millisecond, 0)
	wantError(t, w.refresh("cve", false), "did not answer in time")
	w.pass(restFor)
	if err := w.refresh("cve", false); err != nil {
		t.Error(err)
	}
}
