package store

import (
	"strings"

	"github.com/fscan-dev/fscan/internal/db/record"
)

// The flags of an encoded record.
const (
	flagWithdrawn = 1 << iota
	flagReviewed
	flagExploited
	// flagStockSummary stands for the summary that nearly every malware report has.
	flagStockSummary
)

// The flags of an encoded range.
const (
	flagFromExclusive = 1 << iota
	flagToInclusive
	flagFixedAtTo
)

const stockPrefix, stockSuffix = "Malicious code in ", " (npm)"

func flagIf(set bool, flag int) int {
	if set {
		return flag
	}
	return 0
}

func hasStockSummary(r *record.Record) bool {
	name, prefixed := strings.CutPrefix(r.Summary, stockPrefix)
	name, suffixed := strings.CutSuffix(name, stockSuffix)
	return prefixed && suffixed && len(r.Affected) > 0 && name == r.Affected[0].Package
}

// record writes all but the id, which is in the key. The fields of a Head come first.
func (e *encoder) record(r *record.Record) {
	stock := hasStockSummary(r)
	e.int(flagIf(r.Withdrawn, flagWithdrawn) | flagIf(r.Reviewed, flagReviewed) |
		flagIf(r.Exploited, flagExploited) | flagIf(stock, flagStockSummary))
	e.time(r.Modified)
	e.strings(r.Aliases)
	e.time(r.Published)
	e.strings(r.Linked)
	e.string(r.Origin)
	if !stock {
		e.string(r.Summary)
	}
	e.string(r.Details)
	e.string(r.URL)
	e.string(r.Severity)
	e.string(r.Vector)
	e.float(r.Score)
	e.float(r.EPSS)
	e.strings(r.CWEs)
	e.int(len(r.Affected))
	for i := range r.Affected {
		e.affected(&r.Affected[i])
	}
}

func (e *encoder) affected(a *record.Affected) {
	e.string(a.Package)
	e.int(len(a.Ranges))
	for _, r := range a.Ranges {
		e.int(flagIf(r.FromExclusive, flagFromExclusive) | flagIf(r.ToInclusive, flagToInclusive) |
			flagIf(r.Fixed == r.To, flagFixedAtTo))
		e.string(r.From)
		e.string(r.To)
		if r.Fixed != r.To {
			e.string(r.Fixed)
		}
	}
	e.strings(a.Versions)
	e.int(len(a.Unreadable))
	for _, u := range a.Unreadable {
		e.string(u.Text)
		e.strings(u.Patched)
	}
}

func decodeRecord(id, value []byte) (record.Record, error) {
	d := &decoder{rest: value}
	r := d.record(id)
	return r, d.err
}

func (d *decoder) record(id []byte) record.Record {
	flags := d.int()
	r := record.Record{
		ID:        string(id),
		Withdrawn: flags&flagWithdrawn != 0, Reviewed: flags&flagReviewed != 0, Exploited: flags&flagExploited != 0,
	}
	r.Modified = d.time()
	r.Aliases = d.strings()
	r.Published = d.time()
	r.Linked = d.strings()
	r.Origin = d.string()
	if flags&flagStockSummary == 0 {
		r.Summary = d.string()
	}
	r.Details = d.string()
	r.URL = d.string()
	r.Severity = d.string()
	r.Vector = d.string()
	r.Score = d.float()
	r.EPSS = d.float()
	r.CWEs = d.strings()
	r.Affected = decodeList(d, (*decoder).affected)
	if flags&flagStockSummary != 0 && len(r.Affected) > 0 {
		r.Summary = stockPrefix + r.Affected[0].Package + stockSuffix
	}
	return r
}

func (d *decoder) affected() record.Affected {
	a := record.Affected{Package: d.string()}
	a.Ranges = decodeList(d, (*decoder).interval)
	a.Versions = d.strings()
	a.Unreadable = decodeList(d, func(d *decoder) record.Unreadable {
		return record.Unreadable{Text: d.string(), Patched: d.strings()}
	})
	return a
}

func (d *decoder) interval() record.Range {
	flags := d.int()
	r := record.Range{
		From: d.string(), FromExclusive: flags&flagFromExclusive != 0,
		To: d.string(), ToInclusive: flags&flagToInclusive != 0,
	}
	r.Fixed = r.To
	if flags&flagFixedAtTo == 0 {
		r.Fixed = d.string()
	}
	return r
}
