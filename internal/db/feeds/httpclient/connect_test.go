package httpclient

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// failThrough returns the error of a request through a proxy that wants a password.
func failThrough(t *testing.T, proxy string, connect time.Duration) string {
	t.Helper()
	c := New(Options{Backoff: time.Millisecond, Connect: connect})
	defer c.Close()
	c.transport.Proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: strings.TrimPrefix(proxy, "http://"), User: url.UserPassword("fx", "secret")})
	_, err := c.Get(t.Context(), Request{URL: "https://feeds.test/list"})
	if err == nil || !NoContact(err) || strings.Contains(err.Error(), "secret") {
		t.Fatalf("got %v", err)
	}
	return err.Error()
}

func TestAProxyIsNamedWhenItIsAtFault(t *testing.T) {
	for status, want := range map[int]int32{http.StatusProxyAuthRequired: 1, http.StatusForbidden: 1, http.StatusBadGateway: 4} {
		var requests atomic.Int32
		message := failThrough(t, serve(t, func(w http.ResponseWriter, _ *http.Request) {
			requests.Add(1)
			w.WriteHeader(status)
		}), 0)
		if !strings.Contains(message, "the proxy answered") || !strings.Contains(message, http.StatusText(status)) || requests.Load() != want {
			t.Errorf("%d: %d requests, error %s", status, requests.Load(), message)
		}
	}
	closed := httptest.NewServer(nil)
	closed.Close()
	if message := failThrough(t, closed.URL, 0); !strings.Contains(message, "HTTPS_PROXY") {
		t.Errorf("got %s", message)
	}
}

func TestASilentProxyIsGivenUpOn(t *testing.T) {
	message := failThrough(t, serve(t, func(w http.ResponseWriter, _ *http.Request) {
		select {
		case <-t.Context().Done():
		case <-time.After(10 * time.Second):
			w.WriteHeader(http.StatusForbidden)
		}
	}), 50*time.Millisecond)
	if !strings.Contains(message, "did not answer in time") {
		t.Errorf("got %s", message)
	}
}
