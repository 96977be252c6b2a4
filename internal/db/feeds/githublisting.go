package feeds

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/fscan-dev/fscan/internal/db/decode"
	"github.com/fscan-dev/fscan/internal/db/feeds/httpclient"
	"github.com/fscan-dev/fscan/internal/db/feeds/publishers"
)

// githubListingPage is one page of the organisation's repositories.
type githubListingPage struct {
	Address, ETag, Next string
	Names               []string
}

func (s *githubSync) listOrganisation(ctx context.Context) error {
	var pages []githubListingPage
	address := s.api.base + "/orgs/" + publishers.Organisation + "/repos?type=public&sort=full_name&per_page=100"
	for address != "" {
		page := githubListingPage{Address: fingerprint(address)}
		if i := len(pages); i < len(s.state.Listing) && s.state.Listing[i].Address == page.Address {
			page = s.state.Listing[i]
		} else if i == githubMostPages {
			return errors.New("GitHub's list of repositories does not end")
		}
		reply, err := s.api.get(ctx, address, page.ETag)
		if len(pages) == 0 && httpclient.HasStatus(err, http.StatusNotFound) || isForbidden(err) {
			s.unlisted = true
			return nil
		}
		if err != nil {
			return err
		}
		if !reply.NotModified() {
			var list []struct {
				Name string `json:"full_name"`
			}
			if err := decode.List(reply.Body, &list); err != nil {
				return fmt.Errorf("GitHub's reply is not a list of repositories: %w", err)
			}
			page.ETag, page.Next, page.Names = reply.Header.Get("ETag"), "", nil
			for _, repository := range list {
				page.Names = append(page.Names, strings.ToLower(repository.Name))
			}
		}
		page.Next = cmp.Or(nextPage(reply), page.Next)
		pages, address = append(pages, page), page.Next
	}
	if len(pages[0].Names) == 0 && len(s.state.organisation()) > 0 {
		return fmt.Errorf("GitHub lists no repositories for the %s organisation", publishers.Organisation)
	}
	s.state.Listing, s.unlisted = pages, len(pages[0].Names) == 0
	return nil
}

func (state githubState) organisation() []string {
	var names []string
	for _, page := range state.Listing {
		names = append(names, page.Names...)
	}
	return names
}
