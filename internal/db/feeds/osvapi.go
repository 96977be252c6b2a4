package feeds

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/errgroup"

	"github.com/fscan-dev/fscan/internal/db/decode"
	"github.com/fscan-dev/fscan/internal/db/feeds/httpclient"
)

const (
	osvAPIURL = "https://api.osv.dev"
	// queriesPerBatch is the most that the API takes.
	queriesPerBatch = 1000
	batchesAtOnce   = 4
	// A page holds up to 1,000 of a package's records, and a reply that finishes no query and
	// brings no record is rare. Past these, the tokens are taken to be endless.
	mostPagesOfAPackage = 100
	mostIdleReplies     = 10
)

var errEndlessPages = errors.New("its pages of results do not end")

type osvQuery struct {
	Package struct {
		Ecosystem string `json:"ecosystem"`
		Name      string `json:"name"`
	} `json:"package"`
	PageToken string `json:"page_token,omitzero"`

	pages int
}

type osvResult struct {
	Records []osvMention `json:"vulns"`
	// The API's fields are those of a protocol buffer, whose JSON may also be spelt in camel case.
	NextPageToken string `json:"next_page_token,case:ignore"`
	// Error has no place in the API. But a result that has one must not pass for "no records".
	Error jsontext.Value `json:"error"`
}

func (r *osvResult) failed() bool { return len(r.Error) > 0 && r.Error.Kind() != 'n' }

// osvMention is all that a query tells of a record.
type osvMention struct {
	ID       string `json:"id"`
	Modified string `json:"modified"`
}

// queryOSV returns the records of each package, whatever their versions: no version is sent.
func queryOSV(ctx context.Context, client *httpclient.Client, base string, names []string) (map[string][]osvMention, error) {
	found := make(map[string][]osvMention)
	var mutex sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(batchesAtOnce)
	for batch := range slices.Chunk(names, queriesPerBatch) {
		group.Go(func() error {
			return queryBatch(ctx, client, base, batch, func(name string, records []osvMention) {
				mutex.Lock()
				defer mutex.Unlock()
				found[name] = append(found[name], records...)
			})
		})
	}
	return found, group.Wait()
}

// queryBatch asks until no result has a token. One can have a token and no records,
// if the server did not get to it.
func queryBatch(ctx context.Context, client *httpclient.Client, base string, names []string, take func(string, []osvMention)) error {
	queries := make([]osvQuery, len(names))
	for i, name := range names {
		queries[i].Package.Ecosystem, queries[i].Package.Name = "npm", name
	}
	for idle := 0; len(queries) > 0; idle++ {
		if idle > mostIdleReplies {
			return errEndlessPages
		}
		results, err := postQueries(ctx, client, base, queries)
		if err != nil {
			return err
		}
		var unfinished []osvQuery
		for i, result := range results {
			query := queries[i]
			if len(result.Records) > 0 {
				take(query.Package.Name, result.Records)
				query.pages, idle = query.pages+1, 0
			}
			switch query.PageToken = result.NextPageToken; {
			case query.PageToken == "":
				idle = 0
			case query.pages >= mostPagesOfAPackage:
				return errEndlessPages
			default:
				unfinished = append(unfinished, query)
			}
		}
		queries = unfinished
	}
	return nil
}

func postQueries(ctx context.Context, client *httpclient.Client, base string, queries []osvQuery) ([]*osvResult, error) {
	body, err := json.Marshal(map[string][]osvQuery{"queries": queries}, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	reply, err := client.Get(ctx, httpclient.Request{URL: base + "/v1/querybatch", JSON: body})
	if err != nil {
		return nil, err
	}
	var answer struct {
		Results []*osvResult `json:"results"`
	}
	if err := decode.JSON(reply.Body, &answer); err != nil {
		return nil, fmt.Errorf("its reply is not a list of results: %w", err)
	}
	answer.Results = slices.DeleteFunc(answer.Results, func(r *osvResult) bool { return r == nil || r.failed() })
	if len(answer.Results) != len(queries) {
		return nil, fmt.Errorf("its reply has results for %d of %d packages", len(answer.Results), len(queries))
	}
	return answer.Results, nil
}
