package feeds

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/db/decode"
	"github.com/fscan-dev/fscan/internal/db/feeds/httpclient"
	"github.com/fscan-dev/fscan/internal/db/feeds/publishers"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

const (
	// githubRound is the time within which every repository must have been read for
	// a sync that was cut short to count as a success.
	githubRound = 24 * time.Hour
	// githubMostLost is how many advisories an empty list is believed to withdraw.
	githubMostLost = 2
)

type githubState struct {
	// Service is the fingerprint of the address that the rest belongs to.
	Service      string
	SpentUntil   time.Time `json:",omitzero"`
	Listing      []githubListingPage
	Repositories map[string]githubProgress
}

// githubProgress is how far one repository has been read.
type githubProgress struct {
	// Turn counts up with every attempt; the lowest goes first in the next sync.
	Turn    int
	Checked time.Time `json:",omitzero"`
	ETag    string    `json:",omitzero"`
	// Trust is the fingerprint of the packages it spoke for when ETag was taken.
	Trust string `json:",omitzero"`
	// Expires ends the use of an ETag that covers only the first of several pages.
	Expires time.Time `json:",omitzero"`
	MovedTo string    `json:",omitzero"`
	// Refusal is 404 or 403 if that was the last answer.
	Refusal int `json:",omitzero"`
	// Overreaches is set if it named a package that it is not known to publish.
	Overreaches bool `json:",omitzero"`
}

// githubSync is one pass over the repositories.
type githubSync struct {
	api     *githubAPI
	now     time.Time
	budget  time.Duration
	state   githubState
	records map[string]record.Record
	// unlisted is set if the service, a mirror perhaps, has no list of the organisation.
	unlisted bool
}

// fetchGitHub reads repository after repository, for as long as the allowance and the
// time last. Each is stored whole or not at all.
func fetchGitHub(ctx context.Context, t *task) (update, error) {
	table, err := publishers.Load(t.Getenv)
	if err != nil {
		return update{}, err
	}
	s, err := newGitHubSync(t)
	if err != nil {
		return update{}, err
	}
	ownTime, otherTime := githubTimes(t)
	ownCtx, cancel := withTime(ctx, ownTime)
	defer cancel()
	otherCtx, cancel := withTime(ctx, otherTime)
	defer cancel()

	if s.now.Before(s.state.SpentUntil) {
		s.api.askAllowance(ownCtx, s.state.SpentUntil)
	}
	err = s.listOrganisation(ownCtx)
	repositories := s.state.repositories(table)
	s.forgetAllBut(repositories)
	plan := planGitHub(t, s.state, repositories)
	unread := slices.Concat(plan.own, plan.others)
	queued := len(unread)
	if err == nil {
		unread, err = s.readAll(unread, func(i int) context.Context {
			if i < len(plan.own) {
				return ownCtx
			}
			return otherCtx
		})
	}
	outOfTime := t.InScan && otherCtx.Err() != nil && errors.Is(err, otherCtx.Err())
	stoppedInOrder := (outOfTime || errors.Is(err, errAllowanceSpent)) && len(unread) < queued
	missedOwn := slices.ContainsFunc(unread, plan.isOwn)
	unread = append(unread, plan.putOff...)
	u := s.conclude(unread, len(repositories))
	switch {
	case stoppedInOrder && !missedOwn:
		if !outOfTime {
			u.Note += "; " + s.limitAdvice()
		}
		err = nil
	case errors.Is(err, errAllowanceSpent), errors.Is(err, errRateLimited):
		err = fmt.Errorf("%w; %s", err, s.limitAdvice())
	case err == nil:
		err = s.checkRefusals(repositories, plan)
	}
	// Stopping in good order is no fault, but the source may not be up to date yet.
	u.Partial = err != nil || slices.ContainsFunc(unread, s.overdue)
	return u, err
}

// checkRefusals returns an error if no repository could be read, or GitHub forbade one that the scan needs.
func (s *githubSync) checkRefusals(all []publishers.Repository, plan githubPlan) error {
	forbidden := s.refusedWith(http.StatusForbidden)
	switch missing := s.refusedWith(http.StatusNotFound); {
	case len(missing) == len(all):
		return errors.New("GitHub knows none of the repositories; check FSCAN_GITHUB_URL")
	case len(missing)+len(forbidden) == len(all):
		return errors.New("GitHub answered 403 Forbidden for every repository; check GITHUB_TOKEN and any proxy")
	}
	forbidden = slices.DeleteFunc(forbidden, func(name string) bool { return !plan.isOwn(publishers.Repository{Name: name}) })
	if len(forbidden) > 0 {
		return fmt.Errorf("GitHub answered 403 Forbidden for %s, as an IP allow list does; the other repositories were read",
			plaintext.FirstThree(forbidden))
	}
	return nil
}

func (s *githubSync) refusedWith(status int) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.state.Repositories)), func(name string) bool {
		return s.state.Repositories[name].Refusal != status
	})
}

func (s *githubSync) conclude(unread []publishers.Repository, total int) update {
	s.state.SpentUntil = s.api.reset
	return update{Records: slices.Collect(maps.Values(s.records)), Replace: true, State: saveState(s.state), Note: s.note(unread, total)}
}

func (s *githubSync) overdue(r publishers.Repository) bool {
	return s.now.Sub(s.state.Repositories[r.Name].Checked) > githubRound
}

func newGitHubSync(t *task) (*githubSync, error) {
	stored, err := t.Stored()
	if err != nil {
		return nil, err
	}
	s := &githubSync{
		api: &githubAPI{client: t.Client, base: t.address("FSCAN_GITHUB_URL", githubURL), token: githubToken(t.Config)},
		now: t.Now(), budget: t.budget, state: loadState[githubState](t.State), records: map[string]record.Record{},
	}
	if service := fingerprint(s.api.base); s.state.Service != service || s.state.Repositories == nil {
		s.state = githubState{Service: service, Repositories: map[string]githubProgress{}}
	}
	for _, r := range stored {
		s.records[r.ID] = r
	}
	return s, nil
}

// forgetAllBut drops what came from repositories that were taken out of the
// table. One that has left the organisation keeps its advisories, which stay true.
func (s *githubSync) forgetAllBut(repositories []publishers.Repository) {
	maps.DeleteFunc(s.state.Repositories, func(name string, _ githubProgress) bool {
		if slices.ContainsFunc(repositories, func(r publishers.Repository) bool { return r.Name == name }) {
			return false
		}
		if !publishers.InOrganisation(name) {
			maps.DeleteFunc(s.records, func(_ string, r record.Record) bool { return r.Origin == name })
		}
		return true
	})
}

// readAll returns those it could not read, and the first reason. It goes
// on past one that fails, but not when the fault seems to be the service's.
func (s *githubSync) readAll(repositories []publishers.Repository, ctxFor func(i int) context.Context) ([]publishers.Repository, error) {
	var unread []publishers.Repository
	var first error
	turn, failuresInARow := 0, 0
	for _, progress := range s.state.Repositories {
		turn = max(turn, progress.Turn)
	}
	for i, repository := range repositories {
		progress := s.state.Repositories[repository.Name]
		began, ctx := time.Now(), ctxFor(i)
		err := s.readRepository(ctx, repository, &progress)
		if err != nil && ctx.Err() != nil && time.Since(began) > s.budget/2 {
			// Time did not just run out: this one stalled, and must not go first again.
			progress.Turn = turn + 1
			s.state.Repositories[repository.Name] = progress
			err = fmt.Errorf("%s: GitHub did not answer in time", repository.Name)
		}
		refusesAll := errors.Is(err, errAllowanceSpent) || errors.Is(err, errRateLimited) || errors.Is(err, errBadToken)
		if refusesAll || err != nil && ctx.Err() != nil {
			return append(unread, repositories[i:]...), cmp.Or(first, err)
		}
		turn++
		progress.Turn = turn
		if err == nil {
			progress.Checked, failuresInARow = s.now, 0
		} else {
			unread, first = append(unread, repository), cmp.Or(first, err)
			failuresInARow++
		}
		s.state.Repositories[repository.Name] = progress
		if failuresInARow == 2 {
			return append(unread, repositories[i+1:]...), first
		}
	}
	return unread, first
}

func (s *githubSync) readRepository(ctx context.Context, repository publishers.Repository, progress *githubProgress) error {
	const query = "?state=published&per_page=100&sort=updated&direction=desc"
	path := cmp.Or(progress.MovedTo, "/repos/"+repository.Name+"/security-advisories")
	trust, etag := fingerprint(repository), progress.ETag
	if progress.Trust != trust || !progress.Expires.IsZero() && s.now.After(progress.Expires) {
		etag = ""
	}
	first, err := s.api.get(ctx, s.api.base+path+query, etag)
	// A repository that is gone, private or behind an IP allow list withdraws nothing.
	switch {
	case httpclient.HasStatus(err, http.StatusNotFound):
		progress.Refusal, progress.MovedTo = http.StatusNotFound, ""
		return nil
	case isForbidden(err):
		progress.Refusal = http.StatusForbidden
		return nil
	case err != nil:
		return err
	}
	progress.Refusal = 0
	if moved, sameService := strings.CutPrefix(first.URL, s.api.base+"/"); first.Moved && sameService {
		progress.MovedTo, _, _ = strings.Cut("/"+moved, "?")
	}
	if first.NotModified() {
		return nil
	}
	overreaches := false
	listed, err := s.readPages(ctx, first, func(typed string) string {
		name := repository.Package(typed)
		overreaches = overreaches || name == ""
		return name
	})
	if err != nil {
		return fmt.Errorf("%s: %w", repository.Name, err)
	}
	if live := s.countLive(repository.Name); len(listed) == 0 && live > githubMostLost {
		return fmt.Errorf("%s: GitHub sent an empty list in place of %s", repository.Name, plaintext.Count(live, "advisory"))
	}
	progress.Overreaches = overreaches
	s.replace(repository.Name, listed)
	progress.ETag, progress.Trust, progress.Expires = first.Header.Get("ETag"), trust, time.Time{}
	if nextPage(first) != "" {
		// An edit moves an advisory to the first page, but a removal may not show there.
		progress.Expires = s.now.Add(githubRound)
	}
	return nil
}

func (s *githubSync) readPages(ctx context.Context, reply *httpclient.Response, packageFor func(string) string) ([]record.Record, error) {
	var listed []record.Record
	for range githubMostPages {
		records, err := decode.GitHubList(reply.Body, packageFor)
		if err != nil {
			return nil, err
		}
		listed = append(listed, records...)
		next := nextPage(reply)
		if next == "" {
			return listed, nil
		}
		if reply, err = s.api.get(ctx, next, ""); err != nil {
			return nil, err
		}
	}
	return nil, errors.New("the list of advisories does not end")
}

// countLive counts a repository's stored advisories that are not withdrawn.
func (s *githubSync) countLive(repository string) (count int) {
	for _, r := range s.records {
		if r.Origin == repository && !r.Withdrawn {
			count++
		}
	}
	return count
}

// replace stores a repository's complete list. What has left it was withdrawn.
func (s *githubSync) replace(repository string, listed []record.Record) {
	for id, r := range s.records {
		if r.Origin == repository {
			r.Withdrawn = true
			s.records[id] = r
		}
	}
	for _, r := range listed {
		r.Origin = repository
		if len(r.Affected) > 0 || r.Withdrawn {
			s.records[r.ID] = r
		} else if s.records[r.ID].Origin == repository {
			delete(s.records, r.ID)
		}
	}
}
