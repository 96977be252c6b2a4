package usage

import (
	"bytes"

	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/usage/match"
	"github.com/fscan-dev/fscan/internal/usage/verdict"
)

// templateUses finds the templates and pages that seem to use a member that the trigger names.
// They are not parsed, and are handed their variables without an import.
func (s *scope) templateUses(named names) []match.Mark {
	// A template gets an export only from code that imports it.
	if !named.looksByName && !s.UsesPackage() && len(s.imports(named.packages)) == 0 {
		return nil
	}
	var marks []match.Mark
	for _, member := range named.members {
		for _, file := range s.project.program.Tree.Mentioning(member) {
			if !file.IsInOtherLanguage() || file.Test || !s.includes(file) {
				continue
			}
			if at := s.useIn(file, member); at >= 0 {
				reason := verdict.Reason{Code: verdict.FileNotParsed, Subject: file.PathInPackage(), Detail: file.SearchedOnly}
				marks = append(marks, markAt(file, at, "uses "+member, reason))
			}
		}
	}
	return marks
}

// useIn returns the offset at which a template calls member, or a page takes it from the package's global; or else -1.
func (s *scope) useIn(file *source.File, member string) int {
	isTemplate := file.IsTemplate()
	for at := range source.WordsIn(file.Text, member) {
		// In Pug, what starts a line is a tag, and the brackets hold its attributes.
		line, _ := file.LineBefore(at)
		isTag := (file.Extension() == ".pug" || file.Extension() == ".jade") && len(bytes.TrimSpace(line)) == 0
		if isTemplate && !isTag && bytes.HasPrefix(file.Text[at+len(member):], []byte("(")) {
			return at
		}
		for _, holder := range []string{s.query.Package, s.project.packages[s.query.Package].Global} {
			if holder != "" && bytes.HasSuffix(file.Text[:at], []byte(holder+".")) {
				return at
			}
		}
	}
	return -1
}
