package scan

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	// progressDelay keeps a bar from flashing up for work that is soon over.
	progressDelay = time.Second
	stepsPerPart  = 1000
)

// progress shows on a terminal how far work of several equal parts has come.
type progress struct {
	mu    sync.Mutex
	log   io.Writer
	title string
	start time.Time
	parts []int
	done  int
	bar   *progressbar.ProgressBar
}

func (s *Selection) newProgress(title string, parts int) *progress {
	p := &progress{title: title, start: time.Now(), parts: make([]int, parts)}
	if isTerminal(s.options.Log) {
		p.log = s.options.Log
	}
	return p
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// set says how much of one part is done.
func (p *progress) set(part, done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	steps := stepsPerPart * done / max(total, 1)
	p.done, p.parts[part] = p.done+steps-p.parts[part], steps
	if p.log != nil && p.bar == nil && time.Since(p.start) >= progressDelay {
		p.bar = progressbar.NewOptions(stepsPerPart*len(p.parts),
			progressbar.OptionSetWriter(p.log), progressbar.OptionSetDescription(p.title), progressbar.OptionSetWidth(24),
			progressbar.OptionSetPredictTime(false), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	if p.bar != nil {
		_ = p.bar.Set(p.done) // A bar that cannot be drawn must not stop the scan.
	}
}

func (p *progress) close() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
