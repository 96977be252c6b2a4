package main

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/internal/dev/feedtest"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

func standIns(t *testing.T) *feedtest.Services {
	const cors, corsCVE, jqueryCVE = "GHSA-8c3j-mm64-257c", "CVE-2026-120215", "CVE-2020-11023"
	s := feedtest.NewServices(t)
	jquery := feedtest.OSVRecord("GHSA-jpcq-cgw6-v4j6", "jquery", "3.5.0", time.Now())
	s.OSV.Put(feedtest.OSVRecord("GHSA-35jh-r3h4-6jhm", "lodash", "4.17.21", time.Now()),
		bytes.Replace(jquery, []byte("{"), []byte(`{"aliases":["`+jqueryCVE+`"],`), 1))
	advisory := feedtest.Advisory{GHSA: cors, CVE: corsCVE, Package: "@fastify/cors", Range: "< 11.4.0"}
	s.CVE.Put(feedtest.CVERecord(corsCVE, cors, "@fastify/cors", "0", "11.4.0"))
	s.GitHub.Set("fastify/fastify-cors", advisory)
	s.Limbowatch.Set(feedtest.LimboFeed(advisory))
	s.EUVD.Add("EUVD-2026-115123", corsCVE)
	s.KEV.Set(feedtest.KEVCatalogue(jqueryCVE))
	s.EPSS.Set(feedtest.EPSSScores(map[string]float64{jqueryCVE: 0.3, corsCVE: 0.1}))
	return s
}

func TestTheCheckNamesTheSourceAtFault(t *testing.T) {
	binary, gone := testenv.Binary(t), feedtest.Status(http.StatusGone, "gone")
	for want, spoil := range map[string]func(*feedtest.Services){
		"<nil>":           func(*feedtest.Services) {},
		"failed: osv":     func(s *feedtest.Services) { s.OSV.Cache("modified_id.csv", []byte("another format")) },
		"failed: cve":     func(s *feedtest.Services) { s.CVE.NVD.Fail(gone, nil) },
		"failed: github":  func(s *feedtest.Services) { s.GitHub.Set("fastify/fastify-cors") },
		"failed: limbo":   func(s *feedtest.Services) { s.Limbowatch.Fail(gone, nil) },
		"failed: euvd":    func(s *feedtest.Services) { s.EUVD.Fail(feedtest.Status(http.StatusOK, `{"total":0,"items":[]}`), nil) },
		"failed: kev":     func(s *feedtest.Services) { s.KEV.Set(feedtest.KEVCatalogue("CVE-2026-120215")) },
		"failed: epss":    func(s *feedtest.Services) { s.EPSS.Fail(gone, nil) },
		"failed: osv-api": func(s *feedtest.Services) { s.Env["FSCAN_OSV_API_URL"] = s.EUVD.URL },
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			s := standIns(t)
			spoil(s)
			var out strings.Builder
			if err := run(binary, s.Env.List(), &out); fmt.Sprint(err) != want {
				t.Errorf("got %v:\n%s", err, &out)
			}
		})
	}
}
