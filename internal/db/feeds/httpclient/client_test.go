package httpclient

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func newClient(t *testing.T, silence time.Duration) *Client {
	c := New(Options{UserAgent: "fscan/test", Backoff: time.Millisecond, Silence: silence})
	t.Cleanup(c.Close)
	return c
}

func TestRetries(t *testing.T) {
	for _, c := range []struct {
		status        int
		header, value string
		requests      int32
		want          string
	}{
		{500, "", "", 4, "answered 500"},
		{408, "", "", 4, "answered 408"},
		{429, "Retry-After", "0", 4, "answered 429"},
		{429, "Retry-After", "3600", 1, "try again in 1h"},
		{503, "Retry-After", time.Now().Add(2 * time.Hour).UTC().Format(http.TimeFormat), 1, "try again in"},
		{429, "X-Ratelimit-Remaining", "0", 1, "answered 429"},
		{403, "", "", 1, "answered 403"},
		{304, "", "", 1, "answered 304"},
	} {
		var requests atomic.Int32
		address := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			requests.Add(1)
			w.Header()[c.header] = []string{c.value}
			w.WriteHeader(c.status)
		})
		_, err := newClient(t, 0).Get(t.Context(), Request{URL: address})
		if !HasStatus(err, c.status) || !strings.Contains(err.Error(), c.want) || requests.Load() != c.requests {
			t.Errorf("%+v: %d requests, error %v", c, requests.Load(), err)
		}
	}
}

func TestRetryAfterIsWaitedFor(t *testing.T) {
	var allowed atomic.Int64
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		allowed.CompareAndSwap(0, time.Now().Add(time.Second).UnixNano())
		if time.Now().UnixNano() < allowed.Load() {
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
		}
		fmt.Fprint(w, r.UserAgent())
	})
	if reply, err := newClient(t, 0).Get(t.Context(), Request{URL: address}); err != nil || string(reply.Body) != "fscan/test" {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestBadBodies(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"an empty reply": func(http.ResponseWriter, *http.Request) {},
		"a web page":     func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "\n<!doctype html>") },
		"more than the limit": func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, strings.Repeat("x", 1<<16))
		},
		"was cut off": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "10")
			fmt.Fprint(w, "{")
		},
		"did not answer in time": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"stalled": func(w http.ResponseWriter, r *http.Request) {
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		},
		"redirects without end": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/again", http.StatusFound) },
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			address := strings.Replace(serve(t, handler), "//", "//user:hidden@", 1) + "/data?key=hidden"
			_, err := newClient(t, time.Second).Get(t.Context(), Request{URL: address, MaxBytes: 1000})
			if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hidden") {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestSecretsStayWithTheirService(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(w, "key=%s", r.Header.Get("apiKey")) }
	other := serve(t, echo)
	own := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/away":
			http.Redirect(w, r, other, http.StatusFound)
		case "/renamed":
			http.Redirect(w, r, "/", http.StatusMovedPermanently)
		default:
			echo(w, r)
		}
	})
	for address, want := range map[string]string{own: "key=k false", own + "/renamed": "key=k true", own + "/away": "key= false", other: "key= false"} {
		reply, err := newClient(t, 0).Get(t.Context(), Request{URL: address, Service: own, Secret: map[string]string{"apiKey": "k"}})
		if err != nil || fmt.Sprintf("%s %v", reply.Body, reply.Moved) != want {
			t.Errorf("%s: got %+v, %v", address, reply, err)
		}
	}
}

func TestAnOversizedReplyIsNotHeldInMemory(t *testing.T) {
	const limit = 64 << 20
	chunk := make([]byte, 1<<20)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		for err := error(nil); err == nil; {
			_, err = w.Write(chunk)
		}
	}))
	defer server.Close()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := newClient(t, time.Minute).Get(t.Context(), Request{URL: server.URL, MaxBytes: limit})
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; err == nil || !strings.Contains(err.Error(), "limit") || allocated > limit/4 {
		t.Errorf("%d MB were allocated, and the error is %v", allocated>>20, err)
	}
}
