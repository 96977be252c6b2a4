package console

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/render/evidence"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/internal/text/terminal"
)

const (
	// detailColumn is where the lines under a package's name start.
	detailColumn  = 4
	severityWidth = len("critical")
)

// writePackage writes what is installed, the target, the commands, the way in, and
// the advisories.
func (c *console) writePackage(g render.Group) {
	f := &g.Findings[0]
	c.Line(2, detailColumn, append(c.packageTitle(g), c.place(f))...)
	for _, note := range render.HistoryNotes(f, c.limit(3)) {
		c.writeDetail(terminal.Words(note))
	}
	if remedy := g.Main().Remedy(); f.Advisory.Malware && remedy != "" {
		c.writeDetail(terminal.Words(remedy, color.FgRed))
	} else if trade := g.TradeNote(); trade != "" {
		c.writeDetail(terminal.Words(trade, color.FgYellow))
	}
	c.writeCommands(g.Upgrade)
	if g.Tier() != facts.TierNotInUse || c.verbose {
		if g.Upgrade != nil && g.Upgrade.Note != "" {
			c.writeDetail(terminal.Words(g.Upgrade.Note))
		}
		c.writePaths(f)
	}
	// A reader would wonder why a development package is not among the tools.
	if !c.verbose && f.Tier() == facts.TierUnknownUse && !f.MayShip() && hasLoadingDoubt(f.Usage) {
		c.writeDetail(faint(render.LoadingNote(f.Usage)))
	}
	c.writeAdvisories(g)
}

// hasLoadingDoubt is false of a project with no source, where every package would say the same.
func hasLoadingDoubt(u *facts.Usage) bool {
	return u != nil && u.LoadedReason != "" && u.LoadedReason != evidence.NoSource
}

func (c *console) writeDetail(spans ...terminal.Span) { c.Line(detailColumn, detailColumn, spans...) }

// packageTitle returns the name, the version, and the target or why there is none.
func (c *console) packageTitle(g render.Group) []terminal.Span {
	f := &g.Findings[0]
	title := []terminal.Span{terminal.Unit(f.Package.Name, color.Bold), terminal.Unit(f.Package.Version)}
	if target := g.Target(); target != "" {
		title = append(title, terminal.Unit("→"), terminal.Unit(target, color.Bold, color.FgGreen))
		if g.Upgrade != nil && g.Upgrade.Major {
			title = append(title, terminal.Unit("(breaking)", color.FgYellow))
		}
		return title
	}
	if f.Advisory.Malware {
		return append(title, terminal.Unit("is malware", color.Bold, color.FgRed))
	}
	if why := g.NoTarget(); why != "" {
		title = append(title, terminal.Unit("("+why+")", color.FgYellow))
	}
	return title
}

// place returns a package's scope and its entry, as far as the input has them.
func (c *console) place(f *facts.Finding) terminal.Span {
	if c.lockfiles[f.Lockfile].IsOnePackage() {
		return terminal.Unit("")
	}
	place := f.Location()
	if c.onlyFolder() == path.Dir(f.Lockfile) {
		place = facts.Location(path.Base(f.Lockfile), f.Line)
	}
	if f.Ships() {
		place = "development but ships, " + place
	} else if scope := render.ScopeName(f.Package); scope != "" {
		place = scope + ", " + place
	}
	return terminal.Unit("· "+place, color.Faint)
}

// writeCommands gives each command its own line, never wrapped.
func (c *console) writeCommands(u *facts.Upgrade) {
	commands, more := lists.FirstFew(u.CommandLines(), c.limit(3))
	if len(commands) == 0 {
		return
	}
	if folder := path.Dir(u.Lockfile); folder != "." && folder != c.onlyFolder() {
		c.writeDetail(faint("run in"), terminal.Unit(folder+":", color.Faint))
	}
	for _, command := range commands {
		c.writeDetail(terminal.Unit("$ "+command, color.FgCyan))
	}
	c.writeMore(detailColumn, more, "command")
}

func (c *console) writePaths(f *facts.Finding) {
	const hanging = detailColumn + len("via ")
	if len(f.Paths) == 0 {
		// Other inputs need have no graph.
		if c.lockfiles[f.Lockfile].IsLockfile() && len(f.Periods) == 0 {
			c.writeDetail(faint("nothing in the lockfile leads to it"))
		}
		return
	}
	if c.lockfiles[f.Lockfile].IsOnePackage() || f.Package.Pin != "" {
		return
	}
	paths := f.Paths[:min(len(f.Paths), c.limit(1))]
	for _, steps := range paths {
		spans := []terminal.Span{faint("via")}
		for i, step := range steps {
			if i > 0 {
				step = "> " + step
			}
			spans = append(spans, terminal.Unit(step, color.Faint))
		}
		if len(paths) < len(f.Paths) {
			spans = append(spans, terminal.Unit("(and other paths)", color.Faint))
		}
		c.Line(detailColumn, hanging, spans...)
	}
	if len(f.Workspaces) > 1 {
		c.Line(detailColumn, hanging, faint("in workspaces "+render.SomeOf(f.Workspaces, c.limit(4))))
	}
}

// advisoryColumn is where an advisory's text starts, right of its severity if there is room.
func (c *console) advisoryColumn() int {
	const narrow = 60
	if c.Width < narrow {
		return detailColumn + 2
	}
	return detailColumn + severityWidth + 1
}

func (c *console) writeAdvisories(g render.Group) {
	foldsAs := func(tier facts.Tier) func(render.Entry) bool {
		return func(e render.Entry) bool { return !c.verbose && e.TierIfNew() == tier && e.Obstacle == nil }
	}
	notInUse, entries := lists.Partition(g.Entries(), foldsAs(facts.TierNotInUse))
	tools, entries := lists.Partition(entries, foldsAs(facts.TierTools))
	var rest []render.Entry
	if c.folded && len(entries) > foldedAdvisories+1 {
		// What fails the scan, is in use or stands in the way of a fix must not be what is folded away.
		room, anyBlocks := foldedAdvisories, slices.ContainsFunc(entries, func(e render.Entry) bool { return e.Blocking })
		entries, rest = lists.Partition(entries, func(e render.Entry) bool {
			fits := room > 0 && (e.Blocking || !anyBlocks)
			if fits {
				room--
			}
			return fits || e.Tier() <= facts.TierInUse || e.Obstacle != nil
		})
	}
	for _, e := range entries {
		c.writeAdvisory(e)
	}
	if len(rest) > 0 {
		counts := render.SeverityCounts(lists.Map(rest, func(e render.Entry) facts.Finding { return *e.Finding }))
		c.Line(detailColumn, c.advisoryColumn(), faint("and "+plaintext.Number(len(rest))+" more ("+counts+"), which --verbose shows"))
	}
	c.writeFolded(tools, "--verbose says more")
	c.writeFolded(notInUse, "--verbose says why")
}

// writeFolded gives one line to findings that have the same label.
func (c *console) writeFolded(entries []render.Entry, hint string) {
	if len(entries) == 0 {
		return
	}
	ids := lists.Map(entries, func(e render.Entry) string { return e.Advisory.ID + " (" + e.Advisory.Severity + ")" })
	label := terminal.Unit(render.UsageLabel(entries[0].Usage)+":", usageStyle(entries[0].Finding)...)
	c.Line(detailColumn, detailColumn+2, label, faint(render.SomeOf(ids, 3)+"; "+hint))
}

func usageStyle(f *facts.Finding) []color.Attribute {
	return map[facts.Tier][]color.Attribute{facts.TierInUse: {color.Bold, color.FgRed}, facts.TierNotInUse: {color.FgGreen}}[f.UsageTier()]
}

func (c *console) writeAdvisory(e render.Entry) {
	column := c.advisoryColumn()
	c.Line(detailColumn, column, severityLabel(e.Advisory.Severity), terminal.Words(cmp.Or(e.Advisory.Summary, "(no summary)")))
	if render.HasUsageToTell(e.Finding) || c.verbose && e.Usage != nil {
		c.writeUsage(e.Finding, column)
	}
	if obstacle := e.ObstacleNote(); obstacle != "" {
		c.Line(column, column, terminal.Words(obstacle, color.FgYellow))
	}
	c.Line(column, column, c.particulars(e)...)
	if c.verbose && e.Advisory.URL != "" {
		c.Line(column, column, terminal.Unit(e.Advisory.URL, color.Faint))
	}
}

func (c *console) writeUsage(f *facts.Finding, column int) {
	u := f.Usage
	c.Line(column, column, terminal.Words(render.UsageLabel(u)+":", usageStyle(f)...), terminal.Words(render.UsageExplanation(u)))
	if !c.verbose {
		return
	}
	if u.Trigger != "" {
		c.Line(column, column, faint("Trigger: "+u.Trigger))
	}
	if note := render.LoadingNote(u); note != "" {
		c.Line(column, column, faint(note))
	}
	for _, evidence := range u.Evidence {
		mark := "at "
		if evidence.Chained {
			mark = "→ "
		}
		c.Line(column, column+2, faint(mark+render.DescribeEvidence(evidence)))
	}
}

// particulars returns an advisory's ids, and what sets this finding apart.
func (c *console) particulars(e render.Entry) []terminal.Span {
	a := &e.Advisory
	spans := []terminal.Span{terminal.Unit(a.ID, color.Faint)}
	for _, alias := range a.Aliases {
		if c.verbose || strings.HasPrefix(alias, "CVE-") || strings.HasPrefix(alias, "EUVD-") {
			spans = append(spans, terminal.Unit(alias, color.Faint))
		}
	}
	add := func(applies bool, text string, style ...color.Attribute) {
		if applies {
			spans = append(spans, terminal.Unit("· "+text, style...))
		}
	}
	policy := c.report.PolicyOf(c.lockfiles[e.Lockfile])
	stays, hasFix := e.Upgrade != nil && !e.Clears(), e.FixedIn != "" || e.Obstacle != nil
	add(e.FixedIn != "", "fixed in "+e.FixedIn, color.Faint)
	add(stays && !hasFix, "no known fix, so it stays", color.FgYellow)
	add(stays && hasFix, "stays after this upgrade", color.FgYellow)
	add(a.Exploited, "known to be exploited", color.Bold, color.FgRed)
	add(a.Score > 0 && c.verbose, fmt.Sprintf("CVSS %.1f", a.Score), color.Faint)
	add(a.EPSS > 0, fmt.Sprintf("EPSS %.2f%%", a.EPSS*100), color.Faint)
	add(a.NotInOSV, "not yet in OSV", color.FgMagenta)
	add(e.Existing, "already in "+c.view.Since, color.Faint)
	add(!e.Existing && c.report.Policy.Since != "", "new", color.Bold)
	add(e.Traded, render.TradedLabel, color.FgYellow)
	for _, label := range render.BacklogLabels(e.Finding) {
		add(true, label, color.FgYellow)
	}
	add(!e.Existing && !e.Blocking && e.Due == "" && policy.FailOn != "none", "not blocking", color.Faint)
	return spans
}

// severityLabel pads a severity, or a word of worstOf, to a column.
func severityLabel(word string) terminal.Span {
	return terminal.Unit(terminal.Pad(word, severityWidth), severityStyle(word)...)
}

func severityStyle(word string) []color.Attribute {
	switch word {
	case "malware", "exploited", "critical":
		return []color.Attribute{color.Bold, color.FgRed}
	case "high":
		return []color.Attribute{color.FgRed}
	case "medium", "incomplete":
		return []color.Attribute{color.FgYellow}
	case "low":
		return []color.Attribute{color.FgBlue}
	}
	return []color.Attribute{color.FgMagenta}
}
