package httpclient

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"
)

// ErrCutOff is wrapped by the error for a body whose connection ended early.
var ErrCutOff = errors.New("was cut off")

// watchedBody fails a body that stalls or passes its limit.
type watchedBody struct {
	body        io.ReadCloser
	caller      context.Context
	cancel      context.CancelFunc
	address     string
	read, limit int64
	silence     time.Duration
	timer       *time.Timer
	stalled     atomic.Bool
}

// watch starts the clock, and returns w.
func (w *watchedBody) watch() io.ReadCloser {
	w.timer = time.AfterFunc(w.silence, func() {
		w.stalled.Store(true)
		w.cancel()
	})
	return w
}

func (w *watchedBody) Read(p []byte) (int, error) {
	w.timer.Reset(w.silence)
	n, err := w.body.Read(p)
	w.timer.Stop()
	w.read += int64(n)
	switch {
	case w.read > w.limit:
		return 0, tooLarge(w.address, w.limit)
	case err == nil || errors.Is(err, io.EOF):
		return n, err
	case w.caller.Err() != nil:
		return n, describe(w.address, w.caller.Err())
	case w.stalled.Load():
		return n, fmt.Errorf("the reply from %s stalled for %s", Redact(w.address), w.silence)
	}
	return n, fmt.Errorf("the reply from %s %w: %w", Redact(w.address), ErrCutOff, err)
}

func (w *watchedBody) Close() error {
	w.timer.Stop()
	defer w.cancel()
	return w.body.Close()
}

// spoolAbove is the most of a reply that is held in memory while it arrives.
const spoolAbove = 1 << 20

// readSpooled is io.ReadAll for a body that may turn out to be too large. Until its end
// has come it waits in a file, so refusing it costs no memory.
func readSpooled(body io.Reader, folder string) ([]byte, error) {
	start, err := io.ReadAll(io.LimitReader(body, spoolAbove))
	if err != nil || len(start) < spoolAbove {
		return start, err
	}
	file, err := os.CreateTemp(folder, ".fscan-reply-")
	if err != nil {
		return nil, err
	}
	if os.Remove(file.Name()) != nil { // Windows cannot remove an open file
		defer os.Remove(file.Name())
	}
	defer file.Close()
	size, err := io.Copy(file, io.MultiReader(bytes.NewReader(start), body))
	if err != nil {
		return nil, err
	}
	whole := make([]byte, size)
	_, err = file.ReadAt(whole, 0)
	return whole, err
}
