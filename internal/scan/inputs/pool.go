package inputs

import (
	"cmp"
	"context"
	"io"
	"runtime"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/sync/errgroup"
)

const (
	// progressDelay keeps a bar from flashing up for work that is soon over.
	progressDelay = time.Second
	stepsPerPart  = 1000
)

// maxWorkers bounds how many graphs are in memory at once.
const maxWorkers = 8

// sideBySide does each of some parts of a job, several at a time. A long one may tell how far it has come.
func (o Options) sideBySide(ctx context.Context, title string, parts int, work func(ctx context.Context, i int, tell func(done, total int)) error) error {
	p := &progress{log: o.Terminal, title: title, start: time.Now(), parts: make([]int, parts)}
	defer p.close()
	group, untilFailure := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), maxWorkers))
	for i := range parts {
		group.Go(func() error {
			defer p.set(i, 1, 1)
			if err := untilFailure.Err(); err != nil {
				return err
			}
			return work(untilFailure, i, func(done, total int) { p.set(i, done, total) })
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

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

// set says how much of one part is done.
func (p *progress) set(part, done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	steps := stepsPerPart * done / max(total, 1)
	p.done += steps - p.parts[part]
	p.parts[part] = steps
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
