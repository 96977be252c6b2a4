package manager

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/fscan-dev/fscan/internal/js/semver"
)

// Gatherer is a manager that can answer many questions in one run. Starting it costs far more than an answer.
type Gatherer interface {
	// ViewMany answers as View does. It leaves out what it could not learn, and View then tells why.
	ViewMany(ctx context.Context, questions []PackageID) map[PackageID][]Release
}

// gatherFor is how long a question waits for others.
const gatherFor = 30 * time.Millisecond

// queue joins the questions that arrive together, or while the manager is busy, into one run.
type queue struct {
	manager Gatherer
	// running is held for the length of a run.
	running sync.Mutex

	mu   sync.Mutex
	open *batch
}

type batch struct {
	questions []PackageID
	answers   map[PackageID][]Release
	done      chan struct{}
}

// ask returns nil if the run left the question unanswered, and else what it also said of
// some other versions of that package. The first to join a batch runs it.
func (q *queue) ask(ctx context.Context, question PackageID, others []PackageID) []Release {
	q.mu.Lock()
	isFirst := q.open == nil
	if isFirst {
		q.open = &batch{done: make(chan struct{})}
	}
	b := q.open
	b.questions = append(append(b.questions, question), others...)
	q.mu.Unlock()
	if isFirst {
		q.run(ctx, b)
	}
	<-b.done
	releases := slices.Clone(b.answers[question])
	for i := 0; releases != nil && i < len(others); i++ {
		releases = append(releases, b.answers[others[i]]...)
	}
	return releases
}

// unknownNear lists the versions that a search is likely to ask about after this one: its neighbours, and the
// last of each later major version. An answer costs a fiftieth of a run, so only a search that goes on gets many.
func (p *registryPackage) unknownNear(name string, v semver.Version) (near []PackageID) {
	reach := 2
	if p.isSearched {
		reach = 12
	}
	unknown := slices.DeleteFunc(slices.Clone(p.versions), func(other semver.Version) bool {
		return other.Prerelease != "" || other == v || p.releases[other.String()] != nil
	})
	i, _ := slices.BinarySearchFunc(unknown, v, semver.Version.Compare)
	for j := max(i-reach, 0); j < len(unknown); j++ {
		isLastOfMajor := j+1 == len(unknown) || unknown[j+1].Major != unknown[j].Major
		if j < i+reach || isLastOfMajor {
			near = append(near, PackageID{name, unknown[j].String()})
		}
	}
	return near
}

func (q *queue) run(ctx context.Context, b *batch) {
	defer close(b.done)
	q.running.Lock()
	defer q.running.Unlock()
	time.Sleep(gatherFor) // Those whom the last run answered now ask their next question.
	q.mu.Lock()
	q.open = nil
	q.mu.Unlock()
	b.answers = q.manager.ViewMany(ctx, b.questions)
}

// Prefetch learns of several packages in one run, where the manager can. A failure is told to whoever asks later.
func (r *Registry) Prefetch(ctx context.Context, names []string) {
	if r.queue == nil {
		return
	}
	var all sync.WaitGroup
	for _, name := range names {
		all.Go(func() { _, _ = r.Versions(ctx, name) })
	}
	all.Wait()
}
