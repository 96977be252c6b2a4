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
	// text is an excluded glob as the user wrote it.
	text string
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

func excludeRule(text string) rule {
	glob := filepath.ToSlash(text)
	if strings.HasPrefix(glob, "./") {
		glob = glob[1:]
	}
	r := newRule(glob)
	r.text = text
	return r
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
	r := lastMatch(rules, name, isDir)
	return r != nil && !r.negated
}

func lastMatch(rules []rule, name string, isDir bool) *rule {
	for i := range slices.Backward(rules) {
		if rules[i].names(name, isDir) {
			return &rules[i]
		}
	}
	return nil
}

func (r *rule) names(name string, isDir bool) bool {
	subject := path.Base(name)
	if r.anchored {
		subject = name[len(r.prefix):]
	}
	switch {
	case r.dirsOnly && !isDir:
		return false
	case r.literal:
		return r.glob == subject
	}
	return doublestar.MatchUnvalidated(r.glob, subject)
}
