package feeds

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/internal/dev/feedtest"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

func TestGitHubBelievesOnlyThePublisher(t *testing.T) {
	w := newWorld(t)
	w.GitHub.Set("fastify/fastify-fx",
		feedtest.Advisory{GHSA: ghsaNumber(1), Package: "@fastify/fx", Range: ">= 1.0.0", Patched: "1.2.0"},
		feedtest.Advisory{GHSA: ghsaNumber(2), Package: "fx-other", Range: "*"},
		feedtest.Advisory{GHSA: ghsaNumber(3), Package: "@fastify/fx", Range: "*", State: "draft"})
	w.GitHub.Set("fx/ours", feedtest.Advisory{GHSA: ghsaNumber(4), Package: "fx-ours", Range: "< 2.0.0"})
	if outcome := w.try("github"); !outcome.Complete || !strings.Contains(outcome.Note, "not known to publish: fastify/fastify-fx") {
		t.Errorf("got %+v", outcome)
	}
	if a := w.one("@fastify/fx", ghsaNumber(1)); a.FixedIn("1.1.0") != "1.2.0" {
		t.Errorf("got %+v", a)
	}
	w.none("fx-other", ghsaNumber(2))
	w.none("@fastify/fx", ghsaNumber(3))
	w.none("fx-ours", ghsaNumber(4))

	w.Env["FSCAN_GITHUB_REPOS"] = "fx/ours=fx-ours; fastify/fastify-fx=fx-other"
	w.sync("github")
	w.one("fx-other", ghsaNumber(2))
	w.one("fx-ours", ghsaNumber(4))

	delete(w.Env, "FSCAN_GITHUB_REPOS")
	w.sync("github")
	w.none("fx-other", ghsaNumber(2))
	w.none("fx-ours", ghsaNumber(4))
}

func TestGitHubWithoutATokenCarriesOn(t *testing.T) {
	w := newWorld(t)
	w.Env["GITHUB_TOKEN"] = ""
	const repositories = 120
	for n := range repositories {
		w.GitHub.Set(fmt.Sprint("fastify/fx", n), feedtest.Advisory{GHSA: ghsaNumber(n), Package: fmt.Sprint("@fastify/fx", n), Range: "< 1.0.0"})
	}
	Refresh(t.Context(), w.Config, true)
	if n := len(w.GitHub.Requests()); n > 0 {
		t.Fatalf("a scan made %d requests", n)
	}
	for hour := 1; hour <= 2; hour++ {
		outcome := w.try("github")
		if n := len(w.GitHub.Requests()); outcome.Complete || n != 60 || !strings.Contains(outcome.Note, "not looked at") ||
			outcome.Err != nil || !strings.Contains(outcome.Note, "GITHUB_TOKEN") || !w.source("github").UpdatedAt.IsZero() {
			t.Fatalf("hour %d: %d requests and %+v", hour, n, outcome)
		}
		w.pass(2 * time.Hour)
	}
	if outcome := w.try("github"); !outcome.Complete || outcome.Count != repositories {
		t.Fatalf("the third hour ends the round, but got %+v", outcome)
	}
}

func TestGitHubWaitsForItsAllowance(t *testing.T) {
	w := newWorld(t)
	w.Env["GITHUB_TOKEN"], w.GitHub.Used = "", 60
	for _, want := range []string{"/orgs/fastify/repos", "/rate_limit", "/rate_limit"} {
		outcome, requests := w.try("github"), w.GitHub.Requests()
		if outcome.Err == nil || len(requests) != 1 || requests[0].URL.Path != want {
			t.Fatalf("want one request for %s, got %d and %+v", want, len(requests), outcome)
		}
	}
	w.Env["GITHUB_TOKEN"] = feedtest.GitHubToken
	w.sync("github")
}

func TestGitHubStopsWhenRefused(t *testing.T) {
	for want, fault := range map[string]feedtest.Fault{
		"rate limit":   feedtest.Status(http.StatusForbidden, `{"message":"You have exceeded a secondary rate limit"}`),
		"429":          feedtest.Status(http.StatusTooManyRequests, `{"message":"You have exceeded a secondary rate limit"}`),
		"GITHUB_TOKEN": feedtest.Status(http.StatusUnauthorized, `{"message":"Bad credentials"}`),
	} {
		w := newWorld(t)
		w.GitHub.Fail(fault, func(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, "/repos/") })
		outcome := w.try("github")
		if n := len(w.GitHub.Requests()); outcome.Err == nil || !strings.Contains(outcome.Err.Error(), want) || n != 2 {
			t.Errorf("%s: %d requests and %+v", want, n, outcome)
		}
	}
}

func TestGitHubRepositoriesFailApart(t *testing.T) {
	w := newWorld(t)
	w.GitHub.Set("fastify/fastify", feedtest.Advisory{GHSA: ghsaNumber(1), Package: "fastify", Range: "< 90.0.0"})
	w.sync("github")
	first := func(r *http.Request) bool { return strings.Contains(r.URL.Path, "/fastify/fastify/") }

	w.GitHub.Fail(feedtest.Status(http.StatusForbidden, `{"message":"Resource not accessible"}`), first)
	w.GitHub.Set("koajs/koa", feedtest.Advisory{GHSA: ghsaNumber(2), Package: "koa", Range: "< 90.0.0"})
	if outcome := w.try("github"); !outcome.Complete || !strings.Contains(outcome.Note, "forbidden (403): fastify/fastify") {
		t.Errorf("got %+v", outcome)
	}
	w.one("koa", ghsaNumber(2))

	w.GitHub.Fail(feedtest.Faults()["server error"], first)
	if outcome := w.try("github"); outcome.Complete || !strings.Contains(outcome.Note, "not looked at this time: fastify/fastify") {
		t.Errorf("got %+v", outcome)
	}

	w.GitHub.Fail(feedtest.Status(http.StatusNotFound, `{"message":"Not Found"}`), first)
	if outcome := w.try("github"); !strings.Contains(outcome.Note, "not found: fastify/fastify") {
		t.Errorf("got %+v", outcome)
	}
	w.one("fastify", ghsaNumber(1))
}

func TestAStalledRepositoryDoesNotStarveTheOthers(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.budget = 2 * time.Second
	w.GitHub.Fail(feedtest.Faults()["stalled"], func(r *http.Request) bool { return strings.Contains(r.URL.Path, "/fastify/fastify/") })
	w.GitHub.Set("delvedor/find-my-way", feedtest.Advisory{GHSA: ghsaNumber(1), Package: "find-my-way", Range: "< 90.0.0"})
	if w.refresh("github", true) == nil {
		t.Fatal("the stall was not reported")
	}
	w.pass(time.Minute)
	Refresh(t.Context(), w.Config, true)
	w.one("find-my-way", ghsaNumber(1))
}

func TestGitHubRemembersAMove(t *testing.T) {
	w := newWorld(t)
	w.GitHub.Moved = map[string]string{"koajs/koa": "fx/koa"}
	w.GitHub.Set("fx/koa", feedtest.Advisory{GHSA: ghsaNumber(1), Package: "koa", Range: "< 90.0.0"})
	w.sync("github")
	w.GitHub.Requests()
	w.sync("github")
	w.one("koa", ghsaNumber(1))
	for _, r := range w.GitHub.Requests() {
		if strings.Contains(r.URL.Path, "/koajs/koa/") {
			t.Error("the old address was asked again")
		}
	}
}

func TestRealRangesNeverEndInASilentClean(t *testing.T) {
	data, err := os.ReadFile(testenv.Shared(t, "advisories", "github", "ranges.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	var list []feedtest.Advisory
	var meanings []string
	for n, row := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		cells := strings.Split(row, "\t")
		a := feedtest.Advisory{GHSA: ghsaNumber(n), Package: "koa"}
		if err := cmp.Or(json.Unmarshal([]byte(cells[0]), &a.Range), json.Unmarshal([]byte(cells[1]), &a.Patched)); err != nil {
			t.Fatal(err)
		}
		list, meanings = append(list, a), append(meanings, cells[2])
	}
	w := newWorld(t)
	w.GitHub.PageSize = 30
	w.GitHub.Set("koajs/koa", list...)
	w.sync("github")
	for n, means := range meanings {
		a := w.one("koa", ghsaNumber(n))
		if means == "unparseable" {
			if len(a.Ranges) > 0 || !a.Undecided("1.0.0") {
				t.Errorf("%q: got %+v", list[n].Range, a)
			}
			continue
		}
		for interval := range strings.FieldsSeq(means) {
			from, to, _ := strings.Cut(interval[1:len(interval)-1], ",")
			if from == "0" {
				from = "0.0.0-0"
			}
			if !a.Affects(from) || to != "inf" && a.Affects(to) != strings.HasSuffix(interval, "]") {
				t.Errorf("%q is not read as %s: %+v", list[n].Range, interval, a.Ranges)
			}
		}
	}
}

func TestGitHubReadsTheTableWithoutAListOfTheOrganisation(t *testing.T) {
	for _, fault := range []feedtest.Fault{feedtest.Status(http.StatusNotFound, `{"message":"Not Found"}`), feedtest.Status(http.StatusOK, `[]`)} {
		w := newWorld(t)
		w.GitHub.Set("fastify/fastify-cors", feedtest.Advisory{GHSA: ghsaNumber(1), Package: "@fastify/cors", Range: "< 90.0.0"})
		w.GitHub.Fail(fault, func(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, "/orgs/") })
		if outcome := w.try("github"); !outcome.Complete || !strings.Contains(outcome.Note, "organisation was not listed") {
			t.Errorf("got %+v", outcome)
		}
		w.one("@fastify/cors", ghsaNumber(1))

		w.GitHub.Fail(feedtest.Status(http.StatusNotFound, `{"message":"Not Found"}`), nil)
		wantError(t, w.try("github").Err, "check FSCAN_GITHUB_URL")
	}
}

func TestGitHubFollowsARepositoryOutOfTheOrganisation(t *testing.T) {
	w := newWorld(t)
	w.GitHub.Set("fastify/fastify-cors")
	w.sync("github")
	w.GitHub.Moved = map[string]string{"fastify/fastify-cors": "fx/cors"}
	w.GitHub.Set("fx/cors", feedtest.Advisory{GHSA: ghsaNumber(1), Package: "@fastify/cors", Range: "< 90.0.0"})
	w.GitHub.Fail(feedtest.Status(http.StatusOK, `[{"full_name":"fastify/fastify"}]`), func(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, "/orgs/") })
	w.sync("github")
	w.one("@fastify/cors", ghsaNumber(1))
}

func TestAnIPAllowListCostsOnlyItsOrganisation(t *testing.T) {
	w := newWorld(t)
	forbidden := feedtest.Status(http.StatusForbidden, `{"message":"The organization has an IP allow list enabled"}`)
	w.GitHub.Fail(forbidden, func(r *http.Request) bool { return strings.Contains(r.URL.Path, "/fastify/") })
	w.GitHub.Set("koajs/koa", feedtest.Advisory{GHSA: ghsaNumber(1), Package: "koa", Range: "< 90.0.0"})
	w.sync("github")
	w.one("koa", ghsaNumber(1))

	w.Packages = packagesOf("fastify", "koa")
	wantError(t, w.refresh("github", true), "403 Forbidden for fastify/fastify")
	w.GitHub.Fail(forbidden, nil)
	wantError(t, w.try("github").Err, "for every repository")
}

// repositoriesRead returns those that were asked about with the current token since the
// last call, in order. A request that an earlier job gave up on can still arrive late.
func (w *world) repositoriesRead() []string {
	var names []string
	for _, r := range w.GitHub.Requests() {
		thisJob := r.Header.Get("Authorization") == "Bearer "+w.Env["GITHUB_TOKEN"]
		if name, ok := strings.CutPrefix(r.URL.Path, "/repos/"); ok && thisJob {
			names = append(names, strings.TrimSuffix(name, "/security-advisories"))
		}
	}
	return names
}

// Each job has a token of its own, and time for only some of the repositories.
func TestTheNextJobReportsAnAdvisoryOfTheProjectsOwnPackages(t *testing.T) {
	t.Parallel()
	w := newFilledWorld(t)
	for n := range 100 {
		w.GitHub.Set(fmt.Sprint("fastify/fastify-fx", n))
	}
	w.GitHub.Slow(20*time.Millisecond, 0)
	w.budget, w.Packages = time.Second, packagesOf("@fastify/fx99", "@node-red/runtime", "fx-unrelated")
	own, read := []string{"fastify/fastify-fx99", "node-red/node-red"}, map[string]bool{}
	for job := 1; job <= 3; job++ {
		w.Env["GITHUB_TOKEN"] = fmt.Sprint(feedtest.GitHubToken, job)
		w.GitHub.Set(own[0], feedtest.Advisory{GHSA: ghsaNumber(10 + job), Package: "@fastify/fx99", Range: "< 90.0.0"})
		w.pass(time.Minute)
		Refresh(t.Context(), w.Config, true)
		w.one("@fastify/fx99", ghsaNumber(10+job))
		names := w.repositoriesRead()
		if slices.Sort(names[:2]); !slices.Equal(names[:2], own) {
			t.Errorf("job %d began with %v", job, names[:2])
		}
		for _, name := range names[2:max(2, len(names)-1)] { // the last may have been cut off
			if read[name] {
				t.Errorf("job %d read %s again", job, name)
			}
			read[name] = true
		}
	}
	if w.source("epss").Count == 0 || w.source("kev").Count == 0 {
		t.Error("github took the time of kev and epss")
	}
}

func TestAnotherProjectsRepositoriesAreDue(t *testing.T) {
	w := newFilledWorld(t)
	w.sync()
	w.pass(freshFor + time.Minute)
	w.Packages, w.Online = packagesOf("fastify"), NewOnline(t.Context(), w.Config)
	defer w.Online.Close()
	w.repositoriesRead()
	for _, c := range []struct{ name, want string }{{"fastify", "fastify/fastify"}, {"fastify", ""}, {"koa", "koajs/koa"}} {
		w.Packages = packagesOf(c.name)
		Refresh(t.Context(), w.Config, false)
		if got := strings.Join(w.repositoriesRead(), " "); got != c.want {
			t.Errorf("a scan of %s read %q, want %q", c.name, got, c.want)
		}
	}
}
