package html

import (
	"html/template"
	"reflect"
	"strconv"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/severity"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// functions are what the templates may call. Those that give words are render's.
func (p *page) functions() template.FuncMap {
	return template.FuncMap{
		"page":       func() *page { return p },
		"folded":     p.folded,
		"nextFold":   p.nextFold,
		"link":       newLink,
		"severities": func() []string { return severity.WorstFirst[:] },
		"traitsOf":   traitsOfCards,

		"capitalized": func(ascii string) string { return strings.ToUpper(ascii[:1]) + ascii[1:] },
		"count":       plaintext.Count,
		"isOdd":       func(n int) bool { return n%2 == 1 },
		"join":        strings.Join,
		"lower":       strings.ToLower,
		"number":      plaintext.Number,
		"trimSuffix":  strings.TrimSuffix,

		"advisoryPage":   render.AdvisoryPage,
		"backlogLabels":  render.BacklogLabels,
		"changeVerb":     render.ChangeVerb,
		"changeVersions": render.ChangeVersions,
		"describePolicy": render.DescribePolicy,
		"entriesIn":      render.EntriesIn,
		"excludeAdvice":  func() string { return render.ExcludeAdvice },
		"headline":       render.AdvisoryHeadline,
		"historyCaveat":  func() string { return render.HistoryCaveat },
		"ignoreNote":     render.IgnoreNote,
		"location":       facts.Location,
		"presence":       render.Presence,
		"projectCounts":  render.ProjectCounts,
		"rating":         render.AdvisoryRating,
		"role":           render.DependencyRole,
		"sentence":       render.AsSentence,
		"splitCode":      render.SplitCode,
		"usageLabel":     render.UsageLabel,
		"loadingNote":    render.LoadingNote,
		"fewLines":       fewLines,
		"usageNote":      render.UsageNote,
		"worstOf":        render.WorstOf,
	}
}

func (p *page) execute(name string, data any) (template.HTML, error) {
	var out strings.Builder
	err := p.templates.ExecuteTemplate(&out, name, data)
	return template.HTML(out.String()), err
}

// nextFold returns the id by which the page's address remembers a fold.
func (p *page) nextFold() string {
	p.folds++
	return "fold-" + strconv.Itoa(p.folds)
}

// fold is the hidden end of a list.
type fold struct {
	ID, Summary string
	Content     template.HTML
}

// folded gives the first few of a slice of items to the template named list, and
// the others to the same in a fold named after noun, as in "12 more steps".
func (p *page) folded(list string, items reflect.Value, few int, noun string) (template.HTML, error) {
	if items.Len() == 0 {
		return "", nil
	}
	shown := lists.Shown(items.Len(), few)
	first, err := p.execute(list, items.Slice(0, shown).Interface())
	if err != nil || shown == items.Len() {
		return first, err
	}
	rest := fold{ID: p.nextFold(), Summary: plaintext.Count(items.Len()-shown, "more "+noun)}
	if rest.Content, err = p.execute(list, items.Slice(shown, items.Len()).Interface()); err != nil {
		return "", err
	}
	more, err := p.execute("fold", rest)
	return first + more, err
}

// link has no Target unless its address is a web address.
type link struct{ Text, Target string }

func newLink(text, address string) link { return link{text, render.LinkTarget(address)} }
