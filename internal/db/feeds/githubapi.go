package feeds

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/db/decode"
	"github.com/fscan-dev/fscan/internal/db/feeds/httpclient"
)

const (
	githubURL       = "https://api.github.com"
	githubMostPages = 100
)

var (
	// errAllowanceSpent is for a request that was not sent, since it would be refused.
	errAllowanceSpent = errors.New("GitHub's rate limit is used up")
	errRateLimited    = errors.New("GitHub's rate limit was hit")
	errBadToken       = errors.New("GitHub refused GITHUB_TOKEN; renew or unset it")
)

// githubAPI sends requests one at a time, and none once the allowance is spent.
type githubAPI struct {
	client *httpclient.Client
	base   string
	token  string
	spent  bool
	// reset is when a spent allowance returns, if GitHub said.
	reset time.Time
}

// githubToken returns GITHUB_TOKEN, unless it is that of an Enterprise server
// and would go to github.com.
func githubToken(cfg Config) string {
	if cfg.Getenv("FSCAN_GITHUB_URL") == "" && cfg.address("GITHUB_API_URL", githubURL) != githubURL {
		return ""
	}
	return strings.TrimSpace(cfg.Getenv("GITHUB_TOKEN"))
}

func (g *githubAPI) get(ctx context.Context, address, etag string) (*httpclient.Response, error) {
	if g.spent {
		return nil, errAllowanceSpent
	}
	request := httpclient.Request{URL: address, ETag: etag, Service: g.base, StopWhenThrottled: true, Header: map[string]string{
		"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28",
	}}
	if g.token != "" {
		request.Secret = map[string]string{"Authorization": "Bearer " + g.token}
	}
	reply, err := g.client.Get(ctx, request)
	if err == nil {
		g.noteAllowance(reply.Header)
		return reply, nil
	}
	refusal, ok := errors.AsType[*httpclient.StatusError](err)
	if !ok {
		return nil, err
	}
	g.noteAllowance(refusal.Header)
	_, toldToWait := httpclient.RetryAfter(refusal.Header)
	limited := g.spent || toldToWait || bytes.Contains(bytes.ToLower(refusal.Body), []byte("rate limit"))
	switch {
	case refusal.Status == http.StatusUnauthorized && g.token != "":
		return nil, fmt.Errorf("%w (%w)", errBadToken, err)
	case refusal.Status == http.StatusTooManyRequests, refusal.Status == http.StatusForbidden && limited:
		return nil, fmt.Errorf("%w (%w)", errRateLimited, err)
	}
	return nil, err
}

func (g *githubAPI) noteAllowance(header http.Header) {
	g.spent, g.reset = header.Get("X-Ratelimit-Remaining") == "0", time.Time{}
	if seconds, err := strconv.ParseInt(header.Get("X-Ratelimit-Reset"), 10, 64); err == nil && g.spent {
		g.reset = time.Unix(seconds, 0).UTC()
	}
}

// askAllowance finds out whether the allowance that was spent until reset still
// is. Asking is free, and the token or the machine's address may have changed.
func (g *githubAPI) askAllowance(ctx context.Context, reset time.Time) {
	reply, err := g.get(ctx, g.base+"/rate_limit", "")
	var limits struct {
		Resources struct {
			Core struct {
				Remaining *int `json:"remaining"`
			} `json:"core"`
		} `json:"resources"`
	}
	if err == nil && decode.JSON(reply.Body, &limits) == nil && limits.Resources.Core.Remaining != nil {
		g.spent = *limits.Resources.Core.Remaining == 0
	}
	if g.spent && g.reset.IsZero() {
		g.reset = reset
	}
}

// nextPage returns the address of the page after reply, or "".
func nextPage(reply *httpclient.Response) string {
	for link := range strings.SplitSeq(strings.Join(reply.Header.Values("Link"), ","), "<") {
		target, parameters, _ := strings.Cut(link, ">")
		if !strings.Contains(strings.ReplaceAll(parameters, `"`, ""), "rel=next") {
			continue
		}
		if base, err := url.Parse(reply.URL); err == nil {
			if resolved, err := base.Parse(target); err == nil {
				return resolved.String()
			}
		}
		return target // The request for it fails, and says why.
	}
	return ""
}

// isForbidden reports a 403 that is about one repository or organisation, and not a rate limit.
func isForbidden(err error) bool {
	return httpclient.HasStatus(err, http.StatusForbidden) && !errors.Is(err, errRateLimited)
}
