package feedtest

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"testing"
)

// Service is what the stand-ins share: a server of its own, a log of requests,
// and faults on demand.
type Service struct {
	URL string
	Link

	mutex    sync.Mutex
	requests []*http.Request
	fault    Fault
	when     func(*http.Request) bool
}

// A Fault answers a request in place of the service, which would have sent body.
type Fault func(w http.ResponseWriter, r *http.Request, body []byte)

// start serves with handler, which runs under the service's lock.
func (s *Service) start(t testing.TB, handler http.HandlerFunc) {
	server := httptest.NewServer(s.Carry(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply := httptest.NewRecorder()
		s.mutex.Lock()
		s.requests = append(s.requests, r.Clone(r.Context()))
		fault := s.fault
		if fault != nil && s.when != nil && !s.when(r) {
			fault = nil
		}
		if fault != nil {
			r.Header.Del("If-None-Match")
		}
		handler(reply, r)
		s.mutex.Unlock()
		if fault != nil {
			fault(w, r, reply.Body.Bytes())
			return
		}
		for name, values := range reply.Header() {
			w.Header()[name] = values
		}
		w.WriteHeader(reply.Code)
		_, _ = w.Write(reply.Body.Bytes())
	})))
	t.Cleanup(server.Close)
	s.URL = server.URL
}

// Change runs change while no request is being answered.
func (s *Service) Change(change func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	change()
}

// Fail answers with fault the requests that when picks, or all if it is nil. A
// nil fault mends the service.
func (s *Service) Fail(fault Fault, when func(*http.Request) bool) {
	s.Change(func() { s.fault, s.when = fault, when })
}

// Requests returns the requests since the last call.
func (s *Service) Requests() (requests []*http.Request) {
	s.Change(func() { requests, s.requests = s.requests, nil })
	return requests
}

// Status is the fault of an error reply, with headers as names and values in turn.
func Status(status int, body string, headers ...string) Fault {
	return func(w http.ResponseWriter, _ *http.Request, _ []byte) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
	}
}

// Faults returns, by name, the ways in which any service can let a client down.
func Faults() map[string]Fault {
	half := func(w http.ResponseWriter, body []byte) {
		w.Header().Set("Content-Length", strconv.Itoa(len(body)+1))
		_, _ = w.Write(body[:len(body)/2])
		_ = http.NewResponseController(w).Flush()
	}
	return map[string]Fault{
		"rate limit":   Status(http.StatusTooManyRequests, `{"message":"slow down"}`, "Retry-After", "3600"),
		"server error": Status(http.StatusInternalServerError, "broken"),
		"web page":     Status(http.StatusOK, "<!doctype html><title>Sign in</title>"),
		"empty reply":  Status(http.StatusOK, ""),
		"no content":   Status(http.StatusNoContent, ""),
		"null":         Status(http.StatusOK, "null"),
		"other JSON":   Status(http.StatusOK, `{"message":"down for maintenance"}`),
		"cut off":      func(w http.ResponseWriter, _ *http.Request, body []byte) { half(w, body) },
		"short":        func(w http.ResponseWriter, _ *http.Request, body []byte) { _, _ = w.Write(body[:len(body)/2]) },
		"stalled": func(w http.ResponseWriter, r *http.Request, body []byte) {
			half(w, body)
			<-r.Context().Done()
		},
	}
}

// serveTagged sends body with an ETag, or 304 if the client has it.
func serveTagged(w http.ResponseWriter, r *http.Request, etag string, body []byte) {
	w.Header().Set("ETag", etag)
	if r.Header.Get("If-None-Match") == etag {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	_, _ = w.Write(body)
}

func etagOf(body []byte) string { return fmt.Sprintf(`W/"%08x"`, crc32.ChecksumIEEE(body)) }

func mustJSON[T any](v T) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

// number returns a query's parameter, or fallback.
func number(r *http.Request, name string, fallback int) int {
	if n, err := strconv.Atoi(r.URL.Query().Get(name)); err == nil {
		return n
	}
	return fallback
}

// window returns at most size items from start on, and never nil.
func window[T any](items []T, start, size int) []T {
	return append([]T{}, items[min(start, len(items)):min(start+size, len(items))]...)
}
