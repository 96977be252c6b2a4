package feeds

import (
	"context"
	"fmt"

	"github.com/fscan-dev/fscan/internal/db/decode"
	"github.com/fscan-dev/fscan/internal/db/feeds/httpclient"
	"github.com/fscan-dev/fscan/internal/db/local"
	"github.com/fscan-dev/fscan/internal/db/record"
)

const (
	nodeURL         = "https://raw.githubusercontent.com/nodejs/security-wg/main/vuln/core/index.json"
	nodeScheduleURL = "https://raw.githubusercontent.com/nodejs/Release/main/schedule.json"
)

// nodeState holds the ETag of each file.
type nodeState struct{ Index, Schedule string }

// fetchNode reads the Node.js project's index of its own flaws, and its release schedule.
func fetchNode(ctx context.Context, t *task) (update, error) {
	state := loadState[nodeState](t.State)
	stored, err := t.Stored()
	if err != nil {
		return update{}, err
	}
	records := stored
	for _, file := range []struct {
		name, address string
		etag          *string
		decode        func([]byte) ([]record.Record, error)
	}{
		{"index of flaws", t.address("FSCAN_NODE_URL", nodeURL), &state.Index, decode.NodeFlaws},
		{"release schedule", t.address("FSCAN_NODE_SCHEDULE_URL", nodeScheduleURL), &state.Schedule, decode.NodeSchedule},
	} {
		reply, err := t.Client.Get(ctx, httpclient.Request{URL: file.address, ETag: *file.etag, MaxBytes: decode.MaxNodeFile})
		if err != nil {
			return update{}, err
		}
		if reply.NotModified() {
			continue
		}
		fresh, err := file.decode(reply.Body)
		if err != nil {
			return update{}, fmt.Errorf("the %s of Node.js cannot be read: %w", file.name, err)
		}
		records, *file.etag = record.WithNodeFile(records, fresh), reply.Header.Get("ETag")
	}
	if err := local.CheckNodeShrink(stored, records); err != nil {
		return update{}, err
	}
	return update{Records: records, Replace: true, State: saveState(state)}, nil
}
