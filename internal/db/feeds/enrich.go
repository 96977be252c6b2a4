package feeds

import (
	"context"
	"fmt"

	"github.com/fscan-dev/fscan/internal/db/feeds/httpclient"
	"github.com/fscan-dev/fscan/internal/db/record"
)

// fetchRows replaces a source's rows with those that parse finds in one file.
// The request is conditional unless rows about new CVE ids are needed.
func fetchRows(ctx context.Context, j *job, address string, parse func(body []byte) ([]record.Record, error)) (update, error) {
	request := httpclient.Request{URL: address}
	if !j.NewCVEs {
		request.ETag = loadState[string](j)
	}
	reply, err := j.Client.Get(ctx, request)
	if err != nil || reply.NotModified() {
		return update{}, err
	}
	rows, err := parse(reply.Body)
	if err != nil {
		return update{}, err
	}
	return update{Records: rows, Replace: true, State: saveState(reply.Header.Get("ETag"))}, nil
}

// refuseEmpty returns an error for a well-formed but empty list from a service
// that has given rows before.
func refuseEmpty(j *job, service string) error {
	stored, err := j.Stored()
	if len(stored) > 0 {
		return fmt.Errorf("%s sent an empty list", service)
	}
	return err
}
