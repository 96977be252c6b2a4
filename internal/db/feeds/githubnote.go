package feeds

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/db/feeds/publishers"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

func (s *githubSync) limitAdvice() string {
	advice := "fscan db sync carries on from here"
	if !s.api.reset.IsZero() {
		advice += " after " + s.api.reset.Format("15:04 UTC")
	}
	if s.api.token == "" {
		advice += ", or at once with GITHUB_TOKEN set"
	}
	return advice
}

// note says what this sync has not looked at.
func (s *githubSync) note(unread []publishers.Repository, total int) string {
	var notes, names []string
	for _, r := range unread {
		names = append(names, r.Name)
	}
	if len(names) > 0 {
		notes = append(notes, fmt.Sprintf("%d of %s not looked at this time: %s",
			len(names), plaintext.Count(total, "repository"), plaintext.FirstThree(names)))
	}
	if s.unlisted {
		notes = append(notes, "the "+publishers.Organisation+" organisation was not listed, so its new repositories are not known")
	}
	if missing := s.refusedWith(http.StatusNotFound); len(missing) > 0 {
		notes = append(notes, fmt.Sprintf("%s not found: %s", plaintext.Count(len(missing), "repository"), plaintext.FirstThree(missing)))
	}
	if forbidden := s.refusedWith(http.StatusForbidden); len(forbidden) > 0 {
		notes = append(notes, fmt.Sprintf("%s forbidden (403): %s",
			plaintext.Count(len(forbidden), "repository"), plaintext.FirstThree(forbidden)))
	}
	overreaching := slices.DeleteFunc(slices.Sorted(maps.Keys(s.state.Repositories)), func(name string) bool {
		return !s.state.Repositories[name].Overreaches
	})
	if len(overreaching) > 0 {
		notes = append(notes, "left out packages that these are not known to publish: "+plaintext.FirstThree(overreaching))
	}
	return strings.Join(notes, "; ")
}
