package feedtest

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

type osvQueries struct {
	Queries []struct {
		Package   struct{ Ecosystem, Name string }
		PageToken string `json:"page_token"`
	}
}

type osvResult struct {
	Records       []osvMention `json:"vulns,omitempty"`
	NextPageToken string       `json:"next_page_token,omitempty"`
}

type osvMention struct {
	ID       string `json:"id"`
	Modified string `json:"modified"`
}

// api returns the body of a reply of the query API, or nil for a request that it would refuse.
func (o *OSV) api(r *http.Request) []byte {
	if id, ok := strings.CutPrefix(r.URL.Path, "/v1/vulns/"); ok {
		return o.records[id]
	}
	var request osvQueries
	if r.Method != http.MethodPost || json.NewDecoder(r.Body).Decode(&request) != nil || len(request.Queries) > 1000 {
		return nil
	}
	room := cmp.Or(o.RecordsPerReply, 3000)
	results := make([]osvResult, len(request.Queries))
	for i, query := range request.Queries {
		ids := o.recordsOf(query.Package.Ecosystem + "/" + query.Package.Name)
		start, _ := strconv.Atoi(query.PageToken) // 0 for the first page
		page := window(ids, start, room)
		for _, id := range page {
			results[i].Records = append(results[i].Records, osvMention{id, o.modified[id]})
		}
		if room == 0 || start+len(page) < len(ids) {
			results[i].NextPageToken = strconv.Itoa(start + len(page))
		}
		room -= len(page)
	}
	return mustJSON(map[string][]osvResult{"results": results})
}

// recordsOf returns the ids of the records about "ecosystem/name". As in the real API, none is withdrawn.
func (o *OSV) recordsOf(key string) []string {
	if o.packages == nil {
		o.packages = make(map[string][]string)
		for _, id := range slices.Sorted(maps.Keys(o.records)) {
			var fields struct {
				Withdrawn string
				Affected  []struct {
					Package struct{ Ecosystem, Name string }
				}
			}
			if json.Unmarshal(o.records[id], &fields) != nil || fields.Withdrawn != "" {
				continue
			}
			for _, a := range fields.Affected {
				if key := a.Package.Ecosystem + "/" + a.Package.Name; !slices.Contains(o.packages[key], id) {
					o.packages[key] = append(o.packages[key], id)
				}
			}
		}
	}
	return o.packages[key]
}
