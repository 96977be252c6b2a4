package feedtest

import (
	"net/http"
	"sync"
	"time"
)

// Link is the network between a client and a stand-in. Its zero value is as fast as loopback.
type Link struct {
	mutex                sync.Mutex
	latency, perMegabyte time.Duration
	// freeAt is when the bytes that are under way will have passed. All connections share the bandwidth.
	freeAt time.Time
	sent   int64
}

// Slow delays each reply by latency, and limits the bandwidth unless megabits is 0.
func (l *Link) Slow(latency time.Duration, megabits int) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.latency, l.perMegabyte = latency, 0
	if megabits > 0 {
		l.perMegabyte = 8 * time.Second / time.Duration(megabits)
	}
}

// Sent returns the bytes of bodies that were sent since the last call.
func (l *Link) Sent() (sent int64) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	sent, l.sent = l.sent, 0
	return sent
}

// Carry returns next as it is seen through the link.
func (l *Link) Carry(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		l.mutex.Lock()
		latency := l.latency
		l.mutex.Unlock()
		time.Sleep(latency)
		next.ServeHTTP(linkWriter{w, l}, r)
	})
}

// pass waits until n bytes have had their turn.
func (l *Link) pass(n int) {
	// Sleeps run over, and a little credit keeps that from lowering the bandwidth.
	const credit = 20 * time.Millisecond
	l.mutex.Lock()
	if earliest := time.Now().Add(-credit); l.freeAt.Before(earliest) {
		l.freeAt = earliest
	}
	l.sent += int64(n)
	l.freeAt = l.freeAt.Add(l.perMegabyte * time.Duration(n) / 1e6)
	until := l.freeAt
	l.mutex.Unlock()
	time.Sleep(time.Until(until))
}

type linkWriter struct {
	http.ResponseWriter
	link *Link
}

func (w linkWriter) Write(data []byte) (int, error) {
	w.link.pass(len(data))
	return w.ResponseWriter.Write(data)
}

func (w linkWriter) Flush() { _ = http.NewResponseController(w.ResponseWriter).Flush() }
