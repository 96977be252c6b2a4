package feedtest

import (
	"archive/zip"
	"bytes"
	"fmt"
	"testing"
	"time"
)

// Padding returns old advisories about a package that no test uses: as many as
// `db import` needs to take a zip for OSV's export.
func Padding() [][]byte {
	records := make([][]byte, 1000)
	for i := range records {
		records[i] = OSVRecord(fmt.Sprint("PAD-", i), "fx-padding", "1.0.0", time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC))
	}
	return records
}

// FullExport returns a zip of the records and the Padding.
func FullExport(t testing.TB, records ...[]byte) []byte {
	t.Helper()
	var export bytes.Buffer
	archive := zip.NewWriter(&export)
	for i, content := range append(Padding(), records...) {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: fmt.Sprint(i, ".json")})
		if err == nil {
			_, err = entry.Write(content)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return export.Bytes()
}
