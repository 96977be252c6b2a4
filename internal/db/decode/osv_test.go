package decode

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/dev/feedtest"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

func TestOSVRanges(t *testing.T) {
	shorthand := regexp.MustCompile(`(\w+)=([^ ]+)`)
	for _, c := range []struct{ events, extra, want string }{
		{"introduced=0", "", "[,)"},
		{"introduced=0 fixed=1.2", "", "[,1.2.0) fixed 1.2.0"},
		{"introduced=1.0.0-rc.1 last_affected=2.0.0", "", "[1.0.0-rc.1,2.0.0]"},
		{"fixed=4.0.0 introduced=3.0.0 fixed=2.0.0 introduced=0", "", "[,2.0.0) fixed 2.0.0 [3.0.0,4.0.0) fixed 4.0.0"},
		{"introduced=1.0.0 introduced=2.0.0 fixed=2.0.0", "", "[1.0.0,2.0.0) fixed 2.0.0 [2.0.0,)"},
		{"last_affected=1.0.0 introduced=1.0.0", "", "[1.0.0,1.0.0]"},
		{"introduced=0 fixed=3.0.0 limit=1.0.0 limit=2.0.0", "", "[,2.0.0)"},
		{"introduced=0 limit=2.0.0 limit=*", "", "[,)"},
		{"introduced=0", `"database_specific": {"last_known_affected_version_range": "< 0.19.3"},`, "[,0.19.3)"},
		{"introduced=0", `"database_specific": {"last_known_affected_version_range": "<= 0.19.3"},`, "[,0.19.3]"},
		{"introduced=0 fixed=2.0.0", `"database_specific": {"last_known_affected_version_range": "<= 1.0.0"},`, "[,2.0.0) fixed 2.0.0"},
		{"introduced=0", `"database_specific": {"last_known_affected_version_range": 7}, "versions": ["1.0.0"],`, "[,) =1.0.0"},
		{"introduced=spring fixed=2.0.0", "", "introduced spring, fixed 2.0.0? [2.0.0]"},
		{"introduced=1.2.3 fixed=1.2.3", "", "introduced 1.2.3, fixed 1.2.3? []"},
		{"introduced=1.0.0 fixed=2.0.0 introduced=2.0.0 fixed=2.0", "", "[1.0.0,2.0.0) fixed 2.0.0 introduced 2.0.0, fixed 2.0.0? []"},
		{"introduced=1.0.0 fixed=1.0.0 introduced=3.0.0 fixed=4.0.0", "", "[3.0.0,4.0.0) fixed 4.0.0 introduced 1.0.0, fixed 1.0.0? []"},
		{"introduced=0 fixed=0", "", "introduced 0, fixed 0? []"},
		{"fixed=2.0.0", "", "fixed 2.0.0? [2.0.0]"},
	} {
		events := strings.ReplaceAll(shorthand.ReplaceAllString(c.events, `{"$1":"$2"}`), " ", ",")
		r, err := recordFromOSV(fmt.Appendf(nil, `{"id": "ACME-1", "affected": [{"package": {"ecosystem": "PyPI", "name": "fx-b"}},
			{"package": {"ecosystem": "npm", "name": "fx-a"}, %s "ranges": [{"type": "GIT", "events": [{"introduced": "0"}]}, {"type": "ECOSYSTEM", "events": [%s]}]}]}`, c.extra, events))
		if err != nil || len(r.Affected) != 1 {
			t.Fatalf("%s: got %+v, %v", c.events, r, err)
		}
		var got []string
		for _, i := range r.Affected[0].Ranges {
			got = append(got, "["+i.From+","+i.To+map[bool]string{true: "]", false: ")"}[i.ToInclusive])
			if i.Fixed != "" {
				got = append(got, "fixed", i.Fixed)
			}
		}
		for _, version := range r.Affected[0].Versions {
			got = append(got, "="+version)
		}
		for _, u := range r.Affected[0].Unreadable {
			got = append(got, fmt.Sprint(u.Text, "? ", u.Patched))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s %s: got %q, want %q", c.events, c.extra, got, c.want)
		}
	}
}

func TestOSVEntryWithOnlyCommitsIsUnreadable(t *testing.T) {
	r, err := recordFromOSV([]byte(`{"id": "ACME-1", "affected": [{"package": {"ecosystem": "npm", "name": "fx-a"},
		"ranges": [{"type": "GIT", "events": [{"introduced": "0"}, {"fixed": "3469357cff39"}]}]}]}`))
	if err != nil || len(r.Affected[0].Ranges) != 0 || len(r.Affected[0].Unreadable) != 1 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestExportDecoderAgreesWithTheFullOne(t *testing.T) {
	records := feedtest.ReadFolder(t, testenv.Shared(t, "advisories", "osv"))
	withdrawn := 0
	for _, data := range records {
		want, err := recordFromOSV(data)
		got, fastErr := ExportedOSV(data)
		if want.URL = ""; record.IsMAL(want.ID) {
			want.Details = ""
		}
		if err != nil || fastErr != nil || len(got.Affected) == 0 || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, %v\nwant %+v, %v", got, fastErr, want, err)
		}
		for _, a := range got.Affected {
			if len(a.Unreadable) > 0 {
				t.Errorf("%s: %+v", got.ID, a.Unreadable)
			}
		}
		if got.Withdrawn {
			withdrawn++
		}
	}
	if withdrawn != 7 {
		t.Errorf("%d withdrawn", withdrawn)
	}
}
