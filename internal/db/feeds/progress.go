package feeds

import (
	"fmt"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"
)

// quietInterval is the time between lines of progress where there is no terminal.
const quietInterval = 10 * time.Second

// progress shows a download: as a bar on a terminal, else as a line now and then.
type progress struct {
	log         io.Writer
	bar         *progressbar.ProgressBar
	done, total int64
	shown       time.Time
}

// newProgress starts at done bytes. remaining is negative if it is not known.
func newProgress(cfg Config, done, remaining int64) *progress {
	p := &progress{log: cfg.Log, done: done, total: -1, shown: time.Now()}
	if remaining > 0 {
		p.total = done + remaining
	}
	if done > 0 {
		fmt.Fprintf(p.log, "Resuming the download at %s.\n", p.amount())
	}
	if cfg.Terminal {
		p.bar = progressbar.NewOptions64(p.total,
			progressbar.OptionSetWriter(cfg.Log), progressbar.OptionSetDescription("osv"), progressbar.OptionSetWidth(24),
			progressbar.OptionShowBytes(true), progressbar.OptionShowCount(), progressbar.OptionShowTotalBytes(true),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetSpinnerChangeInterval(0),
			progressbar.OptionClearOnFinish())
		_ = p.bar.Set64(done) // a bar that cannot be drawn must not stop the download
	}
	return p
}

func (p *progress) amount() string {
	if p.total < 0 {
		return fmt.Sprintf("%.1f MB", float64(p.done)/1e6)
	}
	return fmt.Sprintf("%.1f of %.1f MB", float64(p.done)/1e6, float64(p.total)/1e6)
}

func (p *progress) Write(data []byte) (int, error) {
	p.done += int64(len(data))
	if p.bar != nil {
		_ = p.bar.Add(len(data))
	} else if time.Since(p.shown) >= quietInterval {
		p.shown = time.Now()
		fmt.Fprintf(p.log, "Downloaded %s.\n", p.amount())
	}
	return len(data), nil
}

func (p *progress) close() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
