// Package httpclient fetches from advisory services: it retries what may pass,
// gives up on silence, caps sizes, and keeps a token with its own service.
package httpclient

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	defaultMaxBytes = 64 << 20
	maxRedirects    = 10
	// Connections is how many requests to one host are worth running side by side.
	Connections = 32
)

// Options says how patient a Client is. Zero fields take the default shown.
type Options struct {
	UserAgent string
	// Connect bounds making a connection (10 s).
	Connect time.Duration
	// Silence bounds the wait for a reply, and for each further byte of it (20 s).
	Silence time.Duration
	// Backoff is the wait before the first retry, doubled for each next one (300 ms).
	Backoff time.Duration
	// MaxRetryAfter is how long one request waits for Retry-After in all (60 s).
	MaxRetryAfter time.Duration
	// SpoolFolder takes a large reply until it has proved to be within its limit (the temporary folder).
	SpoolFolder string
}

// Client is safe for concurrent use. It honours HTTPS_PROXY and NO_PROXY.
type Client struct {
	options   Options
	transport *http.Transport
}

// New returns a client. Close it to release its connections.
func New(options Options) *Client {
	options.Connect = cmp.Or(options.Connect, 10*time.Second)
	options.Silence = cmp.Or(options.Silence, 20*time.Second)
	options.Backoff = cmp.Or(options.Backoff, 300*time.Millisecond)
	options.MaxRetryAfter = cmp.Or(options.MaxRetryAfter, time.Minute)
	return &Client{options: options, transport: &http.Transport{
		Proxy:                 http.ProxyFromEnvironment,
		DialContext:           (&net.Dialer{Timeout: options.Connect}).DialContext,
		TLSHandshakeTimeout:   options.Connect,
		ResponseHeaderTimeout: options.Silence,
		ForceAttemptHTTP2:     true,
		MaxIdleConnsPerHost:   Connections,

		OnProxyConnectResponse: checkTunnel,
	}}
}

// WithSilence returns a new client for a service that is slow to answer. Close it too.
func (c *Client) WithSilence(silence time.Duration) *Client {
	options := c.options
	options.Silence = silence
	return New(options)
}

// Close releases idle connections.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// Request is a GET request, or a POST of JSON.
type Request struct {
	URL    string
	JSON   []byte
	Header map[string]string
	// Secret holds headers that go only to the origin of Service, which defaults to
	// URL. Set Service when URL came from a reply, as a Link header's does.
	Secret  map[string]string
	Service string
	// ETag makes the request conditional.
	ETag string
	// MaxBytes caps the body; the default is 64 MiB.
	MaxBytes int64
	// Length, if it is not 0, asks Get for only so many bytes of a file, from Offset on. A reply
	// with status 200 in place of 206 ends at the same place, but starts at the first byte.
	Offset, Length int64
	// Progress, if it is not nil, is written the body as Get receives it.
	Progress io.Writer
	// StopWhenThrottled makes a 429 final unless it says how long to wait, for
	// services that ban clients which persist.
	StopWhenThrottled bool
}

// Response is a reply with status 2xx, or 304 to a conditional request.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
	// URL is where the reply came from, after redirects. Moved is set if there were
	// some and all were permanent.
	URL   string
	Moved bool
}

// NotModified reports whether the request's ETag is still current.
func (r *Response) NotModified() bool { return r.Status == http.StatusNotModified }

// Get returns a whole reply. Any other status than Response allows is a
// *StatusError. A 200 with an empty body or a web page is an error too.
func (c *Client) Get(ctx context.Context, request Request) (*Response, error) {
	reply, err := c.Open(ctx, request)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	var in io.Reader = reply.Body
	if request.Length > 0 && reply.StatusCode == http.StatusOK { // the server sends the file from its start
		in = io.LimitReader(in, request.Offset+request.Length)
	}
	if request.Progress != nil {
		in = io.TeeReader(in, request.Progress)
	}
	body, err := readSpooled(in, c.options.SpoolFolder)
	if err != nil {
		return nil, err
	}
	if reply.StatusCode == http.StatusOK {
		if err := CheckBody(request.URL, body); err != nil {
			return nil, err
		}
	}
	return &Response{
		Status: reply.StatusCode, Header: reply.Header, Body: body,
		URL: reply.Request.URL.String(), Moved: movedForGood(reply),
	}, nil
}

// CheckBody returns an error if a body that begins with start is empty or a web
// page, which is what a captive portal or a broken proxy sends with status 200.
func CheckBody(address string, start []byte) error {
	start = bytes.TrimSpace(bytes.TrimPrefix(start, []byte("\ufeff")))
	switch {
	case len(start) == 0:
		return fmt.Errorf("%s sent an empty reply", Redact(address))
	case start[0] == '<':
		return fmt.Errorf("%s sent a web page in place of data; a proxy or login page may be in the way", Redact(address))
	}
	return nil
}

// Open is Get for a body too large to hold. The caller checks and closes the body.
func (c *Client) Open(ctx context.Context, request Request) (*http.Response, error) {
	requestCtx, cancelWith := context.WithCancelCause(ctx)
	cancel := func() { cancelWith(nil) }
	// Dialling and the TLS handshake may each take Connect.
	requestCtx, stop := limitConnecting(requestCtx, 2*c.options.Connect, func() { cancelWith(context.DeadlineExceeded) })
	reply, err := c.send(requestCtx, request)
	stop()
	if err != nil {
		cancel()
		return nil, err
	}
	limit := cmp.Or(request.MaxBytes, defaultMaxBytes)
	body := &watchedBody{body: reply.Body, caller: ctx, cancel: cancel, address: request.URL, limit: limit, silence: c.options.Silence}
	reply.Body = body.watch()
	current := reply.StatusCode == http.StatusNotModified && request.ETag != ""
	switch {
	case reply.StatusCode/100 != 2 && !current:
		body, _ := io.ReadAll(io.LimitReader(reply.Body, 16<<10)) // the status is the error
		err = &StatusError{URL: request.URL, Status: reply.StatusCode, Header: reply.Header, Body: body}
	case reply.ContentLength > limit:
		err = tooLarge(request.URL, limit)
	default:
		return reply, nil
	}
	reply.Body.Close()
	return nil, err
}

func (c *Client) send(ctx context.Context, request Request) (*http.Response, error) {
	req, err := retryablehttp.NewRequestWithContext(ctx, http.MethodGet, request.URL, nil)
	if err != nil || req.URL.Host == "" || req.URL.Scheme != "http" && req.URL.Scheme != "https" {
		return nil, fmt.Errorf("%q is not an http or https address", Redact(request.URL))
	}
	req.Header.Set("User-Agent", c.options.UserAgent)
	for name, value := range request.Header {
		req.Header.Set(name, value)
	}
	if request.JSON != nil {
		req.Method = http.MethodPost
		req.Header.Set("Content-Type", "application/json")
		_ = req.SetBody(request.JSON) // bytes never fail
	}
	if request.Length > 0 {
		req.Header.Set("Range", fmt.Sprintf("bytes=%d-%d", request.Offset, request.Offset+request.Length-1))
	}
	if request.ETag != "" {
		req.Header.Set("If-None-Match", request.ETag)
	}
	service, err := url.Parse(cmp.Or(request.Service, request.URL))
	if err != nil {
		return nil, fmt.Errorf("%q is not an address", Redact(request.Service))
	}
	policy := &retryPolicy{patience: c.options.MaxRetryAfter, stopWhenThrottled: request.StopWhenThrottled}
	client := &retryablehttp.Client{
		HTTPClient: &http.Client{
			Transport:     secretTransport{next: c.transport, service: service, secret: request.Secret},
			CheckRedirect: checkRedirect,
		},
		RetryMax:     maxRetries,
		RetryWaitMin: c.options.Backoff,
		CheckRetry:   policy.shouldRetry,
		Backoff:      backoff,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
	reply, err := client.Do(req)
	if err != nil {
		return nil, describe(request.URL, err)
	}
	return reply, nil
}

// secretTransport adds the secret headers hop by hop, so no redirect carries them off.
type secretTransport struct {
	next    http.RoundTripper
	service *url.URL
	secret  map[string]string
}

func (t secretTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	if len(t.secret) > 0 && req.URL.Scheme == t.service.Scheme && req.URL.Host == t.service.Host {
		req = req.Clone(req.Context())
		for name, value := range t.secret {
			req.Header.Set(name, value)
		}
	}
	return t.next.RoundTrip(req)
}

var errRedirect = errors.New("it redirects without end, or from https to plain http")

func checkRedirect(req *http.Request, via []*http.Request) error {
	if len(via) >= maxRedirects || via[0].URL.Scheme == "https" && req.URL.Scheme != "https" {
		return errRedirect
	}
	req.Header.Del("Referer") // the first address may hold a signature
	return nil
}

func movedForGood(reply *http.Response) bool {
	for hop := reply.Request.Response; hop != nil; hop = hop.Request.Response {
		if hop.StatusCode != http.StatusMovedPermanently && hop.StatusCode != http.StatusPermanentRedirect {
			return false
		}
	}
	return reply.Request.Response != nil
}
