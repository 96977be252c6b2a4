package html

import (
	"fmt"
	"slices"
	"time"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
)

// timeAxis is the span of time that the timeline's width stands for.
type timeAxis struct{ start, end time.Time }

// newTimeAxis spans all periods. One that has not ended runs to now.
func newTimeAxis(periods []facts.Period, now time.Time) timeAxis {
	var moments []time.Time
	for _, period := range periods {
		moments = append(moments, period.AddedAt)
		if period.RemovedIn != "" {
			moments = append(moments, period.RemovedAt)
		} else if !now.IsZero() {
			moments = append(moments, now)
		}
	}
	const day = 24 * time.Hour
	first, last := slices.MinFunc(moments, time.Time.Compare), slices.MaxFunc(moments, time.Time.Compare)
	return timeAxis{first.UTC().Truncate(day), last.UTC().Truncate(day).Add(day)}
}

// percent says how far along the axis a moment is.
func (a timeAxis) percent(moment time.Time) float64 {
	return 100 * float64(moment.Unix()-a.start.Unix()) / float64(a.end.Unix()-a.start.Unix())
}

// bar places a period. A short one is widened until it can be seen.
func (a timeAxis) bar(period facts.Period) bar {
	const narrowest = 0.8
	left, right := a.percent(period.AddedAt), 100.0
	if period.RemovedIn != "" {
		right = a.percent(period.RemovedAt)
	}
	width := max(right-left, narrowest)
	return bar{percentage(min(left, 100-width)), percentage(width)}
}

// timeline shows when each lockfile held each bad version, on one axis.
type timeline struct {
	FirstDay, LastDay string
	Rows              []timelineRow
}

type timelineRow struct {
	Card card
	Bars []bar
}

// bar is a period's place, in percentages of the axis.
type bar struct{ Left, Width string }

// Timeline is nil outside a scan of history.
func (p *page) Timeline() *timeline {
	cards, _ := lists.Partition(p.ConfirmedCards, func(c card) bool { return len(c.First().Periods) > 0 })
	if len(cards) == 0 {
		return nil
	}
	periods := lists.Map(cards, func(c card) []facts.Period { return c.First().Periods })
	axis := newTimeAxis(slices.Concat(periods...), p.Now)
	return &timeline{
		FirstDay: axis.start.Format(time.DateOnly),
		LastDay:  axis.end.Add(-time.Second).Format(time.DateOnly),
		Rows:     lists.Map(cards, func(c card) timelineRow { return timelineRow{c, lists.Map(c.First().Periods, axis.bar)} }),
	}
}

func percentage(percent float64) string { return fmt.Sprintf("%.2f%%", percent) }
