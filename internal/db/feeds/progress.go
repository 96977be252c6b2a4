package feeds

import (
	"fmt"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

const (
	// barDelay keeps a bar from flashing up for work that is soon over.
	barDelay = time.Second
	// quietInterval is the time between lines of progress where there is no terminal.
	quietInterval = 10 * time.Second
)

// unit is what a progress counts.
type unit int

const (
	megabytes unit = iota
	recordCount
)

// progress shows a download: as a bar on a terminal, else as a line now and then.
type progress struct {
	log         io.Writer
	terminal    bool
	unit        unit
	bar         *progressbar.ProgressBar
	done, total int64
	shown       time.Time
}

// newProgress starts at done. remaining is negative if it is not known.
func newProgress(cfg Config, unit unit, done, remaining int64) *progress {
	p := &progress{log: cfg.Log, terminal: cfg.Terminal, unit: unit, done: done, total: -1, shown: time.Now()}
	if remaining > 0 {
		p.total = done + remaining
	}
	if done > 0 {
		fmt.Fprintf(p.log, "Resuming the download at %s.\n", p.amount())
	}
	return p
}

func (p *progress) amount() string {
	switch {
	case p.unit == recordCount:
		return plaintext.Number(int(p.done)) + " of " + plaintext.Count(int(p.total), "changed record")
	case p.total < 0:
		return fmt.Sprintf("%.1f MB", float64(p.done)/1e6)
	}
	return fmt.Sprintf("%.1f of %.1f MB", float64(p.done)/1e6, float64(p.total)/1e6)
}

func (p *progress) Write(data []byte) (int, error) {
	p.add(len(data))
	return len(data), nil
}

func (p *progress) add(n int) {
	p.done += int64(n)
	if p.terminal && p.bar == nil && time.Since(p.shown) >= barDelay {
		p.bar = progressbar.NewOptions64(p.total,
			progressbar.OptionSetWriter(p.log), progressbar.OptionSetDescription("osv"), progressbar.OptionSetWidth(24),
			progressbar.OptionShowBytes(p.unit == megabytes), progressbar.OptionShowCount(), progressbar.OptionShowTotalBytes(true),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetSpinnerChangeInterval(0),
			progressbar.OptionClearOnFinish())
	}
	if p.bar != nil {
		_ = p.bar.Set64(p.done) // a bar that cannot be drawn must not stop the download
	} else if time.Since(p.shown) >= quietInterval {
		p.shown = time.Now()
		fmt.Fprintf(p.log, "Downloaded %s.\n", p.amount())
	}
}

func (p *progress) close() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
