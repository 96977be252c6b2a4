package feeds

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/fscan-dev/fscan/internal/db/feeds/publishers"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
	"github.com/fscan-dev/fscan/internal/lists"
)

// githubPlan is the order in which one sync reads repositories. An ETag is good only with
// the token that got it, and each CI job has a new one, so every request may count.
type githubPlan struct {
	// own publish the scan's packages. They come first, and get the time they need.
	own []publishers.Repository
	// others follow, the longest unread first.
	others []publishers.Repository
	// putOff are due, but an --online scan does not wait for them.
	putOff []publishers.Repository
}

func planGitHub(t *task, state githubState, repositories []publishers.Repository) githubPlan {
	if !t.InScan || t.Packages == nil && t.Forced {
		return githubPlan{others: repositories}
	}
	var plan githubPlan
	packages := lists.Set(t.packages())
	for _, r := range repositories {
		switch checked := state.Repositories[r.Name].Checked; {
		case r.PublishesAny(packages):
			if t.Forced || !t.within(checked, restFor) {
				plan.own = append(plan.own, r)
			}
		case t.within(checked, freshFor):
		case t.Online != nil && !slices.Contains(t.Required, record.GitHub):
			plan.putOff = append(plan.putOff, r)
		default:
			plan.others = append(plan.others, r)
		}
	}
	return plan
}

func (plan githubPlan) isOwn(r publishers.Repository) bool {
	return slices.ContainsFunc(plan.own, func(own publishers.Repository) bool { return own.Name == r.Name })
}

// githubTimes returns how long the scan's own repositories may take, and the others; 0 is no limit.
func githubTimes(t *task) (own, others time.Duration) {
	switch {
	case t.Time == 0:
		return 0, 0
	case t.store.Source(record.GitHub).UpdatedAt.IsZero(): // the first round goes on from scan to scan
		return catchUpBudgets * t.budget, t.budget
	}
	return catchUpBudgets * t.budget, t.Time
}

// repositories returns all that are to be read, the longest unread first.
func (state githubState) repositories(table *publishers.Table) []publishers.Repository {
	list := table.Repositories(state.organisation(), slices.Collect(maps.Keys(state.Repositories))...)
	slices.SortStableFunc(list, func(a, b publishers.Repository) int {
		return cmp.Compare(state.Repositories[a.Name].Turn, state.Repositories[b.Name].Turn)
	})
	return list
}

// ownRepositoryIsDue reports whether one of the scan's own repositories has not been read
// lately, though the source has been: another project's scan may have had no time for it.
func ownRepositoryIsDue(cfg Config, stored store.Source) bool {
	table, err := publishers.Load(cfg.Getenv)
	if err != nil {
		return false // the next sync reports it
	}
	state := loadState[githubState](stored.State)
	due := slices.DeleteFunc(state.repositories(table), func(r publishers.Repository) bool {
		return cfg.within(state.Repositories[r.Name].Checked, freshFor)
	})
	if len(due) == 0 {
		return false
	}
	packages := lists.Set(cfg.packages())
	return slices.ContainsFunc(due, func(r publishers.Repository) bool { return r.PublishesAny(packages) })
}
