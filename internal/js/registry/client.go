package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fscan-dev/fscan/internal/db/feeds/httpclient"
)

const (
	maxReplySize = 256 << 20
	shortForm    = "application/vnd.npm.install-v1+json"
	fullForm     = "application/json"
)

// Options says who asks.
type Options struct {
	Getenv func(string) string
	// Scanned are the top folders of what is scanned. Nothing in them is the user's own.
	Scanned []string
	// CacheFolder keeps what cannot change.
	CacheFolder string
	UserAgent   string
	Now         time.Time
	// Patience is how long the answer about one package may take (40 s).
	Patience time.Duration
}

// Client is safe for concurrent use. It reads and sends nothing until it is asked to.
type Client struct {
	options  Options
	settings func() *settings
	http     *httpclient.Client

	mutex    sync.Mutex
	services map[string]*service
	// answers lets many lockfiles share one request.
	answers map[string]func() Answer
}

// service is one registry.
type service struct {
	// turns holds a value for each package that is being asked about.
	turns chan struct{}
	// down ends once the registry has failed in a way that is not worth waiting for again.
	down   context.Context
	giveUp context.CancelCauseFunc
}

// New returns a client. The caller must Close it.
func New(options Options) *Client {
	options.Patience = cmp.Or(options.Patience, 40*time.Second)
	return &Client{
		options:  options,
		settings: sync.OnceValue(func() *settings { return readSettings(options.Getenv, options.Scanned) }),
		http:     httpclient.New(httpclient.Options{UserAgent: options.UserAgent, Silence: options.Patience / 2, MaxRetryAfter: options.Patience / 2}),
		services: map[string]*service{}, answers: map[string]func() Answer{},
	}
}

// Close releases the connections.
func (c *Client) Close() { c.http.Close() }

// Question is about some versions of one package.
type Question struct {
	Name string
	// New are the versions in question, and Old those to compare them with.
	New, Old []string
	// Recent is the time from which on a release's date and attestation matter.
	Recent time.Time
	// WantsShrinkwraps asks for Answer.Shrinkwraps.
	WantsShrinkwraps bool
}

func (q Question) versions() []string { return slices.Concat(q.New, q.Old) }

// Answer is a registry's word on a Question.
type Answer struct {
	// Host is the registry's.
	Host     string
	Releases Releases
	// Shrinkwraps holds what each new version locks for itself.
	Shrinkwraps map[string][]Locked
	Err         error
}

// Ask answers questions side by side, each about a name that MayAsk allows.
func (r *Router) Ask(ctx context.Context, questions []Question) []Answer {
	answers := make([]Answer, len(questions))
	var group sync.WaitGroup
	for i, q := range questions {
		group.Go(func() { answers[i] = r.client.askOnce(ctx, q) })
	}
	group.Wait()
	return answers
}

func (c *Client) askOnce(ctx context.Context, q Question) Answer {
	address, _ := c.settings().registryOf(q.Name)
	key := fmt.Sprint(q)
	c.mutex.Lock()
	s := c.services[address]
	if s == nil {
		s = &service{turns: make(chan struct{}, httpclient.Connections)}
		s.down, s.giveUp = context.WithCancelCause(context.Background())
		c.services[address] = s
	}
	answer := c.answers[key]
	if answer == nil {
		answer = sync.OnceValue(func() Answer { return c.askInTurn(ctx, s, address, q) })
		c.answers[key] = answer
	}
	c.mutex.Unlock()
	return answer()
}

// askInTurn gives up on a registry that throttles or is slow to fail, so that a failure
// costs no more for a thousand packages than for one.
func (c *Client) askInTurn(ctx context.Context, s *service, address string, q Question) Answer {
	s.turns <- struct{}{}
	defer func() { <-s.turns }()
	answer := Answer{Host: hostOf(address)}
	if answer.Err = cmp.Or(c.settings().err, context.Cause(s.down)); answer.Err != nil {
		return answer
	}
	ctx, cancel := context.WithTimeout(ctx, c.options.Patience)
	defer cancel()
	defer context.AfterFunc(s.down, cancel)()
	began := time.Now()
	answer.Releases, answer.Shrinkwraps, answer.Err = c.ask(ctx, address, q)
	if answer.Err == nil {
		return answer
	}
	wasSlow := time.Since(began) > c.options.Patience/20
	if wasSlow || httpclient.NoContact(answer.Err) || httpclient.HasStatus(answer.Err, http.StatusTooManyRequests) {
		s.giveUp(answer.Err)
	}
	answer.Err = cmp.Or(context.Cause(s.down), answer.Err)
	return answer
}

func (c *Client) ask(ctx context.Context, address string, q Question) (Releases, map[string][]Locked, error) {
	registry, err := url.Parse(strings.TrimRight(address, "/") + "/")
	if err != nil || registry.Host == "" || strings.Contains(address, "${") {
		return nil, nil, errors.New("its address is not a web address, or has a variable that is not set")
	}
	releases, isKept := c.recall(address, q)
	if !isKept || !releases.answer(q) {
		if releases, err = c.fetch(ctx, registry, q); err != nil {
			return nil, nil, err
		}
		c.keep(address, q.Name, releases)
	}
	shrinkwraps := map[string][]Locked{}
	for _, version := range q.New {
		if archive := releases[version].ShrinkwrapIn; archive != "" && q.WantsShrinkwraps {
			if shrinkwraps[version], err = c.readShrinkwrap(ctx, registry, archive); err != nil {
				return nil, nil, err
			}
		}
	}
	return releases, shrinkwraps, nil
}

func (r Release) isOlderThan(at time.Time) bool {
	return !r.PublishedBy.IsZero() && r.PublishedBy.Before(at)
}

// answer reports whether releases say enough. The short form does unless a new version may be recent.
func (releases Releases) answer(q Question) bool {
	areFull := true
	for _, release := range releases {
		areFull = areFull && release.IsFull
	}
	mayBeRecent := slices.ContainsFunc(q.New, func(version string) bool { return !releases[version].isOlderThan(q.Recent) })
	return !mayBeRecent || (areFull && len(releases) > 0)
}

// fetch takes the short form of a package's document, and then the full one if it must.
func (c *Client) fetch(ctx context.Context, registry *url.URL, q Question) (Releases, error) {
	releases, err := c.fetchForm(ctx, registry, q, shortForm)
	if err != nil || releases.answer(q) {
		return releases, err
	}
	return c.fetchForm(ctx, registry, q, fullForm)
}

func (c *Client) fetchForm(ctx context.Context, registry *url.URL, q Question, form string) (Releases, error) {
	address := &url.URL{
		Scheme: registry.Scheme, Host: registry.Host,
		Path: registry.Path + q.Name, RawPath: registry.EscapedPath() + strings.Replace(q.Name, "/", "%2f", 1),
	}
	accept := form
	if form == shortForm {
		accept += ", " + fullForm + "; q=0.8"
	}
	reply, err := c.open(ctx, registry, address, accept)
	if httpclient.HasStatus(err, http.StatusNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	releases, err := readReleases(reply.Body, q.versions())
	// A registry that has no short form sends the full one, which has dates.
	isPlain := !strings.HasPrefix(reply.Header.Get("Content-Type"), shortForm)
	for version, release := range releases {
		release.IsFull = form == fullForm || (isPlain && !release.Published.IsZero())
		releases[version] = release
	}
	return releases, unreadable(address, err)
}

// open requests an address on a registry's host. No redirect carries the credentials to another.
func (c *Client) open(ctx context.Context, registry, address *url.URL, accept string) (*http.Response, error) {
	request := httpclient.Request{URL: address.String(), Header: map[string]string{"Accept": accept}, MaxBytes: maxReplySize}
	if header := cmp.Or(c.settings().authorization(address), c.settings().authorization(registry)); header != "" {
		request.Secret = map[string]string{"Authorization": header}
	}
	return c.http.Open(ctx, request)
}

func unreadable(address *url.URL, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the reply for %s cannot be read: %w", address, err)
}
