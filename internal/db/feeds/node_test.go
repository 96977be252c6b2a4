package feeds

import (
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/feedtest"
)

func TestEachFileOfNodeIsFetchedOnlyWhenItChanges(t *testing.T) {
	w := newWorld(t)
	w.sync("node")
	w.Node.Requests()
	w.NodeSchedule.Set([]byte(strings.Replace(feedtest.NodeSchedule, "v20", "v21", 1)))
	w.sync("node")
	if requests := w.Node.Requests(); len(requests) != 1 || requests[0].Header.Get("If-None-Match") == "" {
		t.Errorf("the index was asked for with %+v", requests)
	}
	s := w.open()
	defer s.Close()
	records, err := s.Records("node")
	var ids []string
	for _, r := range records {
		ids = append(ids, r.ID)
	}
	if got := strings.Join(ids, " "); err != nil || got != "NSWG-COR-1 line-21 line-22" || w.source("node").Count != 1 {
		t.Errorf("got %q, %v", got, err)
	}
	w.none("node", "NSWG-COR-1")
}
