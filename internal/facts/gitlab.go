package facts

import (
	"cmp"
	"io"
	"regexp"
	"strconv"
	"strings"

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
func writeGitLab(w io.Writer, r *Report, o Options) error {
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
	for _, e := range r.entries(kindConfirmed, kindEarlyWarning) {
		v := newGitLabVulnerability(e, r.Policy.Since, o)
		if vector := cvss3.FindString(e.Advisory.Vector); vector != "" {
			v.Vectors = []gitlabVector{{"unknown", vector}}
		}
		out.Vulnerabilities = append(out.Vulnerabilities, v)
	}
	return plaintext.WriteJSON(w, out)
}

func gitlabMessages(r *Report, o Options) []gitlabMessage {
	var messages []gitlabMessage
	add := func(level, text string) { messages = append(messages, gitlabMessage{level, plaintext.Line(text)}) }
	add("info", newVerdict(r).String())
	add("info", r.dataAge(o.Now))
	for _, n := range r.Problems {
		add("fatal", n.inRepository(o).String())
	}
	for _, n := range r.Warnings {
		add("warn", n.inRepository(o).String())
	}
	for _, n := range r.remarks() {
		add("info", n.inRepository(o).String())
	}
	for _, f := range r.Ignored {
		add("info", f.Advisory.ID+" on "+f.Package.nameAtVersion()+" in "+o.repositoryPath(f.Lockfile)+". "+f.ignoreNote())
	}
	return messages
}

func newGitLabVulnerability(e entry, since string, o Options) gitlabVulnerability {
	lockfile := o.repositoryPath(e.Lockfile)
	// GitLab renders the description and the solution as Markdown.
	description := "**" + markdown.Text(clip(e.Advisory.headline(), 4096)) + "**\n\nAdvisory " + markdown.Text(advisoryFacts(e.Advisory)) +
		"\n\nPackage " + markdown.Code(e.Package.nameAtVersion()) + " is a " + e.role() + "."
	if e.Existing {
		description += " This finding was already in " + markdown.Code(since) + "."
	}
	for _, note := range e.circumstances() {
		description += " " + markdownMessage(note)
	}
	for _, steps := range e.Paths {
		description += "\n- Path: " + markdown.Code(dependencyChain(steps))
	}
	solution := e.solution(markdownMarkup(), lockfile)
	if len(solution) > gitlabMaxSolution {
		solution = shortMarkdown(e.remedy())
	}
	v := gitlabVulnerability{
		ID:          e.identity(o),
		Name:        e.Advisory.headline(),
		Description: description,
		Severity:    gitlabSeverity(e),
		Solution:    clip(solution, gitlabMaxSolution),
		Identifiers: gitlabIdentifiers(e.Advisory),
		Location:    gitlabLocation{lockfile, gitlabDependency{gitlabNamed{e.Package.Name}, e.Package.Version, e.Package.Direct}},
	}
	if e.kind == kindEarlyWarning {
		v.Name = "Early warning: " + v.Name
	}
	v.Name = clip(v.Name, gitlabMaxName)
	if target := linkTarget(e.Advisory.URL); target != "" {
		v.Links = []gitlabLink{{target}}
	}
	return v
}

func gitlabSeverity(e entry) string {
	if e.isHint() {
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
		if advisoryPage(id) != "" {
			kind, _, _ = strings.Cut(strings.ToLower(id), "-")
		}
		id = clip(plaintext.Line(id), gitlabMaxName)
		return gitlabIdentifier{kind, id, id, address}
	}
	identifiers := []gitlabIdentifier{identify(a.ID, cmp.Or(linkTarget(a.URL), advisoryPage(a.ID)))}
	for _, alias := range a.Aliases {
		if alias != "" {
			identifiers = append(identifiers, identify(alias, advisoryPage(alias)))
		}
	}
	for _, cwe := range cweNumbers(a) {
		n := strconv.Itoa(cwe)
		identifiers = append(identifiers, gitlabIdentifier{"cwe", "CWE-" + n, n, "https://cwe.mitre.org/data/definitions/" + n + ".html"})
	}
	return identifiers[:min(len(identifiers), most)]
}
