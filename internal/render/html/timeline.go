package html

import (
	"fmt"
	"slices"
	"time"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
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
func (a timeAxis) bar(period facts.Period) (left, width float64) {
	const narrowest = 0.8
	left, right := a.percent(period.AddedAt), 100.0
	if period.RemovedIn != "" {
		right = a.percent(period.RemovedAt)
	}
	width = max(right-left, narrowest)
	return min(left, 100-width), width
}

// timeline shows when each lockfile held each bad version, on one axis.
func (p *htmlPage) timeline(now time.Time) {
	const few = 10
	cards, _ := lists.Partition(p.cards, func(c packageCard) bool { return c.Kind == render.Confirmed && len(c.Findings[0].Periods) > 0 })
	if len(cards) == 0 {
		return
	}
	axis := newTimeAxis(slices.Concat(lists.Map(cards, func(c packageCard) []facts.Period { return c.Findings[0].Periods })...), now)
	p.write(`<section id="timeline"><h2>Timeline <span class="muted">%s</span></h2><div class="card flush">`, render.HistoryCaveat)
	p.write(`<div class="axis muted"><div><span>%s</span> <span>%s</span></div></div>`,
		axis.start.Format(time.DateOnly), axis.end.Add(-time.Second).Format(time.DateOnly))
	writeFolded(&p.htmlWriter, cards, few, "package", listOf(&p.htmlWriter, "rows timeline", func(c packageCard) { p.timelineRow(c, axis) }))
	p.write("</div></section>\n")
}

func (p *htmlPage) timelineRow(c packageCard, axis timeAxis) {
	const fewNotes = 3
	f := &c.Findings[0]
	p.write(`<div><a class="name" href="#%s">%s</a> <span class="versions">%s</span> `, c.id, f.Package.Name, f.Package.Version)
	p.worstBadge(render.WorstOf(c.Findings))
	p.tag(len(f.Refs) > 0, "danger", render.Presence(c.Findings))
	p.write(`<p class="muted"><span class="path">%s</span></p></div>`, f.Lockfile)
	p.write(`<div><svg class="%s" aria-hidden="true">`, render.WorstOf(c.Findings))
	for _, period := range f.Periods {
		left, width := axis.bar(period)
		p.write(`<rect x="%s" width="%s"/>`, percentage(left), percentage(width))
	}
	p.write("</svg>")
	for _, note := range render.HistoryNotes(f, fewNotes) {
		p.write(`<p class="prose">%s</p>`, note)
	}
	p.write("</div>")
}

func percentage(percent float64) string { return fmt.Sprintf("%.2f%%", percent) }
