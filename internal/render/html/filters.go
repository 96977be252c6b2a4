package html

import (
	"slices"

	"github.com/fscan-dev/fscan/internal/lists"
)

// filter is one menu of the form.
type filter struct {
	Name, Label string
	Options     []filterOption
}

// filterOption is one choice: a trait, or a lockfile.
type filterOption struct{ Value, Label string }

// Filters offer the options that some finding has.
func (p *page) Filters() []filter {
	all := traitsOfCards(p.Cards)
	present := func(options []filterOption) []filterOption {
		return slices.DeleteFunc(options, func(o filterOption) bool { return all.Having(o.Value) == 0 })
	}
	scopes := []filterOption{{"prod", "Production"}, {"dev", "Development"}, {"ships", "Development, but ships"}}
	if all.Having("not-dev") > all.Having("prod") {
		scopes = slices.Insert(scopes, 1, filterOption{"not-dev", "Production or unknown"})
	}
	statuses := []filterOption{
		{"blocking", "Blocking"}, {"new", "New"}, {"existing", "Existing"},
		{"fixable", "Has a fix"}, {"unsafe-fix", "Its fix is not safe"}, {"unfixed", "No fix known"},
		{"malware", "Malware"}, {"exploited", "Known to be exploited"}, {"still-there", "Still in a branch or tag"},
		{"early", "Early warning"}, {"ignored", "Ignored"},
	}
	filters := []filter{{"scope", "Scope", present(scopes)}, {"status", "Status", present(statuses)}}
	if p.HasUsage() {
		usages := []filterOption{
			{"in-use", "In use"}, {"use-unknown", "Use unknown"}, {"own-input", "Only your own input"},
			{"tools", "Loaded only by tools"}, {"not-in-use", "Not in use"},
		}
		filters = append(filters, filter{"usage", "Usage", present(usages)})
	}
	if p.ManyLockfiles() {
		paths := lists.Distinct(lists.Map(p.Cards, func(c card) string { return c.First().Lockfile }))
		slices.Sort(paths)
		options := lists.Map(paths, func(path string) filterOption { return filterOption{path, path} })
		filters = append(filters, filter{"lockfile", "Lockfile", options})
	}
	return filters
}

// FewFindings is the most findings that a list shows without a click.
func (p *page) FewFindings() int { return 20 }
