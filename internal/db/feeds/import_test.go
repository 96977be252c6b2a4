package feeds

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/fscan-dev/fscan/internal/db/local"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/dev/feedtest"
)

func (m *machine) load(malware bool, paths ...string) []local.Imported {
	m.t.Helper()
	imported, err := local.Import(m.t.Context(), m.withDefaults().local(), paths, malware)
	if err != nil {
		m.t.Fatal(err)
	}
	return imported
}

func TestImportedExportReplacesOSV(t *testing.T) {
	server := feedtest.NewOSV(t, append(reports(0, 1000, december, time.Hour), osvFlaw("GHSA-a", "fx-a", 3), osvFlaw("GHSA-b", "fx-b", 1))...)
	m := newMachine(t, server.Env())
	old := feedtest.NewOSV(t, append(reports(0, 1000, december, time.Hour), osvFlaw("GHSA-c", "fx-c", 9))...)
	m.load(false, m.write("old.zip", string(old.Export())))
	m.load(false, m.write("all.zip", string(server.Export())))
	m.expect("GHSA-a GHSA-b", "fx-a", "fx-b", "fx-c")
	if got := m.source(record.OSV).UpdatedAt; !got.Equal(december.AddDate(0, 0, 3)) {
		t.Errorf("dated %v, not by its newest record", got)
	}
	m.sync(record.OSV)
	wantRequests(t, server, "modified_id.csv")
}

func TestImportTellsJSONApartAndRemoveUndoesIt(t *testing.T) {
	m := newMachine(t, feedtest.LoopbackEnv(t))
	folder := filepath.Dir(m.write("package.json", `{"name": "fx-app"}`))
	for name, content := range map[string]string{
		"osv.json":   "\ufeff" + string(osvFlaw("ACME-1", "fx-a", 0)),
		"list.json":  fmt.Sprintf("[%s]\n{\"vulns\": [%s]}", osvFlaw("ACME-2", "fx-a", 0), osvFlaw("ACME-3", "fx-a", 0)),
		"other.json": `{"id": "GO-1", "modified": "2026-01-01T00:00:00Z", "affected": [{"package": {"ecosystem": "Go", "name": "fx-a"}}]}`,
		"cve.json": `{"dataType": "CVE_RECORD", "dataVersion": "5.2", "cveMetadata": {"cveId": "CVE-2026-900001", "state": "PUBLISHED"}, "containers": {"cna": {"affected": [
			{"packageURL": "pkg:npm/fx-a", "defaultStatus": "unaffected", "versions": [{"version": "0", "lessThan": "2.0.0", "status": "affected", "versionType": "semver"}]}]}}}`,
		"github.json": `{"ghsa_id": "GHSA-2222-3333-4444", "state": "published", "vulnerabilities": [
			{"package": {"ecosystem": "npm", "name": "fx-a"}, "vulnerable_version_range": "< 2.0.0", "patched_versions": "2.0.0"}]}`,
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	got := m.load(false, folder, filepath.Join(folder, "osv.json"))
	if got[0].Count != 5 || got[0].Skipped != 1 || got[1].Name != "osv.json" || !bytes.Contains(m.log.Bytes(), []byte("package.json")) {
		t.Errorf("got %+v, log %s", got, &m.log)
	}
	m.expect("ACME-1 ACME-2 ACME-3 CVE-2026-900001 GHSA-2222-3333-4444", "fx-a")

	if n, err := local.Remove(t.Context(), m.withDefaults().local(), folder+"/"); n != 5 || err != nil {
		t.Fatalf("removed %d: %v", n, err)
	}
	m.expect("ACME-1", "fx-a") // the other import has it too
	_, err := local.Remove(t.Context(), m.withDefaults().local(), "osv.jsn")
	wantError(t, err, "the imports are osv.json")
}

// zipOf returns an archive of copies of one entry, which claims to have this size.
func zipOf(t *testing.T, content []byte, claimed uint64, copies int) string {
	var packed, out bytes.Buffer
	packer, _ := flate.NewWriter(&packed, flate.BestSpeed)
	_, _ = packer.Write(content)
	packer.Close()
	archive := zip.NewWriter(&out)
	for i := range copies {
		entry, err := archive.CreateRaw(&zip.FileHeader{
			Name: fmt.Sprint(i, ".json"), Method: zip.Deflate, CompressedSize64: uint64(packed.Len()), UncompressedSize64: claimed,
			CRC32: crc32.ChecksumIEEE(content),
		})
		if err != nil {
			t.Fatal(err)
		}
		_, _ = entry.Write(packed.Bytes())
	}
	archive.Close()
	return out.String()
}

func TestBadImportsChangeNothing(t *testing.T) {
	m := newMachine(t, feedtest.LoopbackEnv(t))
	export := string(feedtest.NewOSV(t, osvFlaws(3, 0)...).Export())
	m.load(false, m.write("all.zip", export))
	before := m.file()
	spaces := bytes.Repeat([]byte(" "), 4<<20)
	good := m.write("good.json", string(osvFlaw("ACME-1", "fx-a", 0)))
	// The database would repeat this summary for each package.
	wide := `{"id": "ACME-2", "summary": "` + strings.Repeat("x", 1<<20) + `", "affected": [{}`
	for i := range 200 {
		wide += fmt.Sprintf(`,{"package": {"ecosystem": "npm", "name": "fx-%d"}}`, i)
	}
	wide += "]}"
	for want, content := range map[string]string{
		"not a whole zip":                export[:len(export)/2],
		"in the zip is damaged":          export[:60] + "??" + export[62:],
		"too large for a record":         zipOf(t, spaces, 1<<40, 1),
		"too large for an export":        zipOf(t, spaces, 4<<20, 100),
		"0.json in the zip is damaged":   zipOf(t, spaces, 100, 1),
		"holds no OSV records":           zipOf(t, nil, 0, 0),
		"0.json in the zip:1: malformed": zipOf(t, []byte(`{"cveMetadata":{}`), 17, 1),
		"bad:2: malformed JSON":          "{\"id\": \"ACME-2\",\n\"affected\": [",
		"not an OSV, CVE 5 or GitHub":    `{"lockfileVersion": 3}`,
		"add --malware":                  "fx-a@1.0.0\n",
		"100,000 values":                 `{"id": "ACME-2", "affected": [{}` + strings.Repeat(",{}", 100_000) + "]}",
		"more advisory data than":        wide,
		"is a database":                  string(before),
		"is cut short":                   string(m.snapshot()[:40]),
	} {
		_, err := local.Import(t.Context(), m.withDefaults().local(), []string{good, m.write("bad", content)}, false)
		wantError(t, err, want)
	}
	if !bytes.Equal(before, m.file()) {
		t.Error("the database changed")
	}
}

func TestListsAddUpToOneFinding(t *testing.T) {
	m := newMachine(t, feedtest.LoopbackEnv(t))
	var excel []byte
	for _, unit := range utf16.Encode([]rune("\ufeffName\tVersion\r\nfx-a\t1.0.0\r\nfx-a\t1.0.1\r\n")) {
		excel = append(excel, byte(unit), byte(unit>>8))
	}
	m.load(true, m.write("worm.csv", string(excel)))
	m.load(true, m.write("worm.csv", "fx-a@1.0.2"), m.write("more.txt", "fx-a@1.0.3"))
	if found := m.lookup("fx-a"); len(found) != 1 || !found[0].Malware || len(found[0].Versions) != 4 || found[0].Affects("1.0.4") {
		t.Fatalf("got %+v", found)
	}
	if _, err := local.Remove(t.Context(), m.withDefaults().local(), "worm.csv"); err != nil {
		t.Fatal(err)
	}
	if found := m.lookup("fx-a"); len(found) != 1 || len(found[0].Versions) != 1 {
		t.Fatalf("got %+v", found)
	}
}

func TestAnUnreadableDateIsToldOfAndLosesNothing(t *testing.T) {
	const cve = `{"cveMetadata": {"cveId": "CVE-2026-900001", "datePublished": "02/11/2026"}, "containers": {"cna": {
		"datePublic": %q, "affected": [{"packageURL": "pkg:npm/fx-a", "defaultStatus": "affected"}]}}}`
	for public, warns := range map[string]bool{"": true, "2026-11-02T00:00:00": false} {
		m := newMachine(t, nil)
		imported, err := local.Import(t.Context(), m.withDefaults().local(), []string{m.write("cve.json", fmt.Sprintf(cve, public))}, false)
		if err != nil || strings.Contains(imported[0].Warning, "no readable date") != warns {
			t.Errorf("datePublic %q: got %+v, %v", public, imported, err)
		}
		m.expect("CVE-2026-900001", "fx-a")
	}
}

func TestASmallZipIsNotOSV(t *testing.T) {
	m := newMachine(t, nil)
	got := m.load(false, m.write("own.zip", string(feedtest.NewOSV(t, osvFlaws(999, 0)...).Export())))
	if got[0].Source != record.Local || got[0].Name != "own.zip" || got[0].Count != 999 || !m.source(record.OSV).UpdatedAt.IsZero() {
		t.Errorf("got %+v", got)
	}
	m.expect("GHSA-0", "fx-0")
}

func TestASmallerFileDoesNotReplaceAllOfOSV(t *testing.T) {
	m, small := newMachine(t, nil), newMachine(t, nil)
	m.load(false, m.write("all.zip", string(feedtest.FullExport(t, osvFlaws(500, 0)...))))
	part := m.write("part.zip", string(feedtest.FullExport(t, osvFlaw("ACME-1", "fx-a", 9))))
	small.load(false, part)
	for path, want := range map[string]string{
		part: "as local records, unpack it and import its folder", m.write("snapshot", string(small.snapshot())): "db remove --source osv",
	} {
		_, err := local.Import(t.Context(), m.withDefaults().local(), []string{path}, false)
		wantError(t, err, want)
	}
	m.expect("GHSA-0", "fx-0", "fx-a")
}

func TestLocalRecordsOutliveADeletedDatabase(t *testing.T) {
	server := feedtest.NewOSV(t, osvFlaws(1, 0)...)
	m := newMachine(t, server.Env())
	m.load(false, m.write("own.json", string(osvFlaw("ACME-1", "fx-own", 0))))
	for _, remake := range []func(){
		func() { m.load(true, m.write("worm.txt", "fx-worm@1.0.0")) },
		func() { m.sync(record.OSV) },
		func() { Refresh(t.Context(), m.Config, false) },
	} {
		if err := os.Remove(m.Path); err != nil {
			t.Fatal(err)
		}
		remake()
		m.expect("ACME-1", "fx-own")
	}
	if _, err := local.RemoveSource(t.Context(), m.withDefaults().local(), record.Local); err != nil || os.Remove(m.Path) != nil {
		t.Fatal(err)
	}
	m.sync(record.OSV)
	m.expect("", "fx-own")
}
