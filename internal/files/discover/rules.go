package discover

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// rule is one line of a .gitignore, or one excluded glob.
type rule struct {
	glob string
	// prefix is the folder of the .gitignore with a slash, or "" at the top.
	prefix string
	// anchored rules match the path below prefix; the others, its last element.
	anchored          bool
	negated, dirsOnly bool
	literal           bool
}

func newRule(glob string) rule {
	var r rule
	glob, r.dirsOnly = strings.CutSuffix(glob, "/")
	r.anchored = strings.Contains(glob, "/")
	r.glob = strings.TrimPrefix(glob, "/")
	r.literal = !strings.ContainsAny(glob, `*?[{\`)
	return r
}

func excludeRule(glob string) rule {
	glob = filepath.ToSlash(glob)
	if strings.HasPrefix(glob, "./") {
		glob = glob[1:]
	}
	return newRule(glob)
}

func parseGitignore(dir, text string) []rule {
	var rules []rule
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		if trimmed := strings.TrimRight(line, " "); trimmed != line && strings.HasSuffix(trimmed, `\`) {
			line = trimmed + " "
		} else {
			line = trimmed
		}
		if line == "" || line[0] == '#' {
			continue
		}
		line, negated := strings.CutPrefix(line, "!")
		// Git has no {a,b} alternatives.
		line = strings.ReplaceAll(strings.ReplaceAll(line, "{", `\{`), "}", `\}`)
		r := newRule(line)
		if strings.HasSuffix(r.glob, "/**") {
			// Git matches what is inside the folder, not the folder itself.
			r.glob += "/*"
		}
		if dir != "." {
			r.prefix = dir + "/"
		}
		r.negated = negated
		rules = append(rules, r)
	}
	return rules
}

// matches applies the last rule that names the path.
func matches(rules []rule, name string, isDir bool) bool {
	base := path.Base(name)
	for _, r := range slices.Backward(rules) {
		subject := base
		if r.anchored {
			subject = name[len(r.prefix):]
		}
		if (isDir || !r.dirsOnly) && (r.literal && r.glob == subject || !r.literal && doublestar.MatchUnvalidated(r.glob, subject)) {
			return !r.negated
		}
	}
	return false
}
