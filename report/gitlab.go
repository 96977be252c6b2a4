package report

import (
	"cmp"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/render"
	mdreport "github.com/fscan-dev/fscan/internal/render/markdown"
	"github.com/fscan-dev/fscan/internal/text/markdown"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

type gitlabReport struct {
	Version         string                `json:"version"`
	Scan            gitlabScan            `json:"scan"`
	Vulnerabilities []gitlabVulnerability `json:"vulnerabilities"`
}

type gitlabScan struct {
	Type      string          `json:"type"`
	Status    string          `json:"status"`
	StartTime string          `json:"start_time"`
	EndTime   string          `json:"end_time"`
	Analyzer  gitlabTool      `json:"analyzer"`
	Scanner   gitlabTool      `json:"scanner"`
	Messages  []gitlabMessage `json:"messages"`
}

type gitlabTool struct {
	ID      string      `json:"id"`
	Name    string      `json:"name"`
	Version string      `json:"version"`
	URL     string      `json:"url"`
	Vendor  gitlabNamed `json:"vendor"`
}

type gitlabNamed struct {
	Name string `json:"name"`
}

type gitlabMessage struct {
	Level string `json:"level"`
	Value string `json:"value"`
}

type gitlabVulnerability struct {
	ID          string             `json:"id"`
	Name        string             `json:"name"`
	Description string             `json:"description"`
	Severity    string             `json:"severity"`
	Solution    string             `json:"solution"`
	Identifiers []gitlabIdentifier `json:"identifiers"`
	Vectors     []gitlabVector     `json:"cvss_vectors,omitempty"`
	Links       []gitlabLink       `json:"links,omitempty"`
	Location    gitlabLocation     `json:"location"`
}

type gitlabIdentifier struct {
	Type  string `json:"type"`
	Name  string `json:"name"`
	Value string `json:"value"`
	URL   string `json:"url,omitempty"`
}

type gitlabVector struct {
	Vendor string `json:"vendor"`
	Vector string `json:"vector"`
}

type gitlabLink struct {
	URL string `json:"url"`
}

type gitlabLocation struct {
	File       string           `json:"file"`
	Dependency gitlabDependency `json:"dependency"`
}

type gitlabDependency struct {
	Package gitlabNamed `json:"package"`
	Version string      `json:"version"`
	Direct  bool        `json:"direct"`
}

const (
	gitlabMaxName     = 255
	gitlabMaxSolution = 7000
)

// writeGitLab writes a dependency scanning report. The format cannot mark a
// vulnerability as ignored, so ignored findings are among the scan's messages.
func writeGitLab(w io.Writer, r *facts.Report, o Options) error {
	tool := gitlabTool{"fscan", "fscan", o.toolVersion(), homepage, gitlabNamed{"fscan"}}
	now := o.Now.UTC().Format("2006-01-02T15:04:05")
	out := gitlabReport{
		Version: "15.2.1",
		Scan:    gitlabScan{"dependency_scanning", "success", now, now, tool, tool, gitlabMessages(r, o)},
	}
	if !r.Complete {
		out.Scan.Status = "failure"
	}
	// One vector that the schema does not know, such as CVSS 4, voids the whole report.
	cvss3 := regexp.MustCompile(`^CVSS:3\.[01]/AV:[NALP]/AC:[LH]/PR:[NLH]/UI:[NR]/S:[UC]/C:[NLH]/I:[NLH]/A:[NLH]`)
	for _, e := range render.EntriesOfKinds(r, render.Confirmed, render.EarlyWarning) {
		v := newGitLabVulnerability(e, r.Policy.Since, o)
		if vector := cvss3.FindString(e.Advisory.Vector); vector != "" {
			v.Vectors = []gitlabVector{{"unknown", vector}}
		}
		out.Vulnerabilities = append(out.Vulnerabilities, v)
	}
	return plaintext.WriteJSON(w, out)
}

func gitlabMessages(r *facts.Report, o Options) []gitlabMessage {
	var messages []gitlabMessage
	add := func(level, text string) { messages = append(messages, gitlabMessage{level, plaintext.Line(text)}) }
	add("info", render.NewVerdict(r).String())
	add("info", render.DataAge(r, o.Now))
	for _, n := range r.Problems {
		add("fatal", inRepository(n, o).String())
	}
	for _, n := range r.Warnings {
		add("warn", inRepository(n, o).String())
	}
	for _, n := range remarksOn(r, o.Now) {
		add("info", inRepository(n, o).String())
	}
	for _, f := range r.Ignored {
		add("info", f.Advisory.ID+" on "+f.Package.NameAtVersion()+" in "+o.repositoryPath(f.Lockfile)+". "+render.IgnoreNote(&f))
	}
	return messages
}

func newGitLabVulnerability(e render.Entry, since string, o Options) gitlabVulnerability {
	lockfile := o.repositoryPath(e.Lockfile)
	// GitLab renders the description and the solution as Markdown.
	description := "**" + markdown.Text(render.Clip(render.AdvisoryHeadline(e.Advisory), 4096)) + "**\n\nAdvisory " + markdown.Text(advisoryFacts(e.Advisory)) +
		"\n\nPackage " + markdown.Code(e.Package.NameAtVersion()) + " is a " + render.DependencyRole(e.Finding) + "."
	if e.Existing {
		description += " This finding was already in " + markdown.Code(since) + "."
	}
	for _, note := range e.Circumstances() {
		description += " " + mdreport.MessageText(note)
	}
	for _, steps := range e.Paths {
		description += "\n- Path: " + markdown.Code(render.DependencyChain(steps))
	}
	solution := e.Solution(markdownMarkup(), lockfile)
	if len(solution) > gitlabMaxSolution {
		solution = mdreport.ShortText(e.Remedy())
	}
	v := gitlabVulnerability{
		ID:          findingIdentity(e.Finding, o),
		Name:        render.AdvisoryHeadline(e.Advisory),
		Description: description,
		Severity:    gitlabSeverity(e),
		Solution:    render.Clip(solution, gitlabMaxSolution),
		Identifiers: gitlabIdentifiers(e.Advisory),
		Location:    gitlabLocation{lockfile, gitlabDependency{gitlabNamed{e.Package.Name}, e.Package.Version, e.Package.Direct}},
	}
	if e.Kind == render.EarlyWarning {
		v.Name = "Early warning: " + v.Name
	}
	v.Name = render.Clip(v.Name, gitlabMaxName)
	if target := render.LinkTarget(e.Advisory.URL); target != "" {
		v.Links = []gitlabLink{{target}}
	}
	return v
}

func gitlabSeverity(e render.Entry) string {
	if isHint(e) {
		return "Info"
	}
	names := map[string]string{"critical": "Critical", "high": "High", "medium": "Medium", "low": "Low"}
	return cmp.Or(names[e.Advisory.Severity], "Unknown")
}

// gitlabIdentifiers puts the advisory's own id first: GitLab knows a finding by it.
func gitlabIdentifiers(a Advisory) []gitlabIdentifier {
	const most = 20 // GitLab drops any more
	identify := func(id, address string) gitlabIdentifier {
		kind := "fscan"
		if render.AdvisoryPage(id) != "" {
			kind, _, _ = strings.Cut(strings.ToLower(id), "-")
		}
		id = render.Clip(plaintext.Line(id), gitlabMaxName)
		return gitlabIdentifier{kind, id, id, address}
	}
	identifiers := []gitlabIdentifier{identify(a.ID, cmp.Or(render.LinkTarget(a.URL), render.AdvisoryPage(a.ID)))}
	for _, alias := range a.Aliases {
		if alias != "" {
			identifiers = append(identifiers, identify(alias, render.AdvisoryPage(alias)))
		}
	}
	for _, cwe := range cweNumbers(a) {
		n := strconv.Itoa(cwe)
		identifiers = append(identifiers, gitlabIdentifier{"cwe", "CWE-" + n, n, "https://cwe.mitre.org/data/definitions/" + n + ".html"})
	}
	return identifiers[:min(len(identifiers), most)]
}
