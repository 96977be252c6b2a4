package report

import (
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/text/markdown"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// parsedPage is what a browser would make of some HTML.
type parsedPage struct {
	elements map[string]int
	links    []string
	// text is all that shows; prose is the part outside code, where GitHub finds mentions.
	text, prose string
}

func parsePage(t rapid.TB, source string) parsedPage {
	t.Helper()
	decoder := xml.NewDecoder(strings.NewReader(source))
	decoder.Strict, decoder.AutoClose, decoder.Entity = false, xml.HTMLAutoClose, xml.HTMLEntity
	page := parsedPage{elements: map[string]int{}}
	var text, prose strings.Builder
	inCode := false
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			page.text, page.prose = text.String(), prose.String()
			return page
		} else if err != nil {
			t.Fatalf("%v in %.2000s", err, source)
		}
		switch token := token.(type) {
		case xml.StartElement:
			page.elements[token.Name.Local]++
			inCode = inCode || token.Name.Local == "code"
			for _, attribute := range token.Attr {
				if name := attribute.Name.Local; name == "href" || name == "src" {
					page.links = append(page.links, attribute.Value)
				} else if strings.HasPrefix(name, "on") {
					t.Errorf("handler %s", name)
				}
			}
		case xml.EndElement:
			inCode = inCode && token.Name.Local != "code"
		case xml.CharData:
			text.Write(token)
			if !inCode {
				prose.Write(token)
			}
		}
	}
}

func parseMarkdown(t rapid.TB, source string) parsedPage {
	t.Helper()
	var page strings.Builder
	parser := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
	if err := parser.Convert([]byte(source), &page); err != nil {
		t.Fatalf("%v", err)
	}
	return parsePage(t, page.String())
}

func checkLinks(t *testing.T, page parsedPage) {
	t.Helper()
	for _, link := range page.links {
		if strings.Contains(link, "evil.example") || !strings.HasPrefix(link, "https://") && !strings.HasPrefix(link, "#package-") {
			t.Errorf("link to %s", link)
		}
	}
}

func checkMarkdownIsInert(t *testing.T, source string) {
	t.Helper()
	page := parseMarkdown(t, source)
	own := strings.Fields("h2 h3 h4 p strong b sub br a code ul li blockquote details summary table thead tbody tr th td")
	for element := range page.elements {
		if !slices.Contains(own, element) {
			t.Errorf("element %s in:\n%s", element, source)
		}
	}
	checkLinks(t, page)
	if found := regexp.MustCompile(`@\w+|#\d+|GH-\d+`).FindString(page.prose); found != "" {
		t.Errorf("GitHub would link %s", found)
	}
}

// checkInert fails if anything in a report acts on whatever reads or prints it.
func checkInert(t *testing.T, format Format, out string) {
	t.Helper()
	if !utf8.ValidString(out) {
		t.Error("invalid UTF-8")
	}
	active := func(r rune) bool { return r != '\n' && unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }
	ownCommand := regexp.MustCompile(`^::(error|warning|notice) (file=[^,:]+,(line=\d+,)?)?title=[^,:]+::`)
	for line := range strings.Lines(out) {
		command := strings.HasPrefix(strings.TrimSpace(line), "::") && (format != GitHub || !ownCommand.MatchString(line))
		if command || strings.ContainsFunc(line, active) || strings.Contains(line, "##[") || strings.Contains(line, "##vso[") {
			t.Errorf("active line %.300q", line)
		}
	}
	if regexp.MustCompile(`(?i)(uri|url)": "javascript`).MatchString(out) && format != JSON {
		t.Error("a script stands as an address")
	}
	switch format {
	case Markdown:
		checkMarkdownIsInert(t, out)
	case HTML:
		page := parsePage(t, withoutInlineCode(out))
		if page.elements["script"] != 1 || page.elements["style"] != 1 || page.elements["img"] != 0 {
			t.Errorf("elements: %v", page.elements)
		}
		checkLinks(t, page)
	case SARIF:
		run := decoded[sarifLog](t, out).Runs[0]
		for _, rule := range run.Tool.Driver.Rules {
			checkMarkdownIsInert(t, rule.Help.Markdown)
		}
		for _, result := range run.Results {
			if text := strings.NewReplacer("{{", "", sarifEvidenceLink, "").Replace(result.Message.Text); strings.Contains(text,
				"](") || strings.Contains(text, "{") {
				t.Errorf("link or placeholder in %s", result.Message.Text)
			}
		}
	case GitLab:
		for _, v := range decoded[gitlabReport](t, out).Vulnerabilities {
			checkMarkdownIsInert(t, v.Description)
			checkMarkdownIsInert(t, v.Solution)
		}
	}
}

func TestHostileTextStaysText(t *testing.T) {
	for _, format := range Formats() {
		t.Run(string(format), func(t *testing.T) {
			for _, text := range append(hostileTexts, "# a", "- a", "1. a", "---", "    a") {
				checkInert(t, format, rendered(t, hostileFixture(text, "javascript:alert(1)"), format, fixtureOptions))
				rich := tainted(richFixture(), text, "")
				checkInert(t, format, rendered(t, rich, format, fixtureOptions))
				rich.Lockfiles = append(rich.Lockfiles, fleetFixture().Lockfiles[:render.FewProjects]...)
				checkInert(t, format, rendered(t, rich, format, Options{Verbose: true}))
			}
		})
	}
}

func TestMarkdownShowsExactlyItsText(t *testing.T) {
	pieces := rapid.SampledFrom(strings.Split("a|b1| |`|``|*|**|_|~|[|]|(|)|!|<|>|<b>|&|&amp;|\\|#|@|:|.|-|https://|www.|example.com|\n|é|$", "|"))
	texts := rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(rapid.OneOf(pieces, rapid.Just("|")), 1, 12).Draw(t, "pieces"), "")
	})
	visible := func(s string) string { return strings.Join(strings.Fields(strings.ReplaceAll(s, "\u2060", "")), "") }
	for seed := range 1500 {
		text := texts.Example(seed)
		for _, escaped := range []string{markdown.Text(text), markdown.Code(text)} {
			for _, source := range []string{escaped, "| " + escaped + " |\n| --- |\n"} {
				page := parseMarkdown(t, source)
				if visible(page.text) != visible(plaintext.Line(text)) || len(page.links) > 0 {
					t.Fatalf("%q, written as %q, shows %q with links %q", text, source, page.text, page.links)
				}
			}
		}
	}
}

func TestLinkTarget(t *testing.T) {
	for address, want := range map[string]string{
		"https://example.com/a?b=c&d=e#f":  "https://example.com/a?b=c&d=e#f",
		"HTTP://example.com:8080/%41":      "http://example.com:8080/%41",
		`https://example.com/a b)("?c="<>`: "https://example.com/a%20b%29%28%22?c=%22%3C%3E",
		"javascript:alert(1)":              "",
		"javascript://example.com/%0Aa":    "",
		"data:text/html,a":                 "",
		"file:///a":                        "",
		"//example.com":                    "",
		"https:example.com":                "",
		"https://github.com@evil.example":  "",
		`https://a"b.example/`:             "",
		"https://example.com/\n":           "",
		"https://example.com/?a=%zz":       "",
	} {
		if got := render.LinkTarget(address); got != want {
			t.Errorf("linkTarget(%q) = %q, want %q", address, got, want)
		}
	}
}

// withoutInlineCode empties the page's own style and script, which are not XML. Only
// the first style and the last script are its own, so an injected one stays.
func withoutInlineCode(page string) string {
	head, rest, _ := strings.Cut(page, "<style>")
	_, rest, _ = strings.Cut(rest, "</style>")
	body := rest[:strings.LastIndex(rest, `<script type="module">`)]
	return head + "<style></style>" + body + "<script></script></body></html>"
}
