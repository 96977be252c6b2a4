package feeds

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"

	"github.com/fscan-dev/fscan/internal/db/record"
)

const (
	epssURL         = "https://epss.empiricalsecurity.com/epss_scores-current.csv.gz"
	epssLargestFile = 256 << 20
)

func epssSource() source { return source{name: record.EPSS, fetch: fetchEPSS} }

// fetchEPSS gives CVEs FIRST's estimate of their chance of being exploited.
func fetchEPSS(ctx context.Context, j *job) (update, error) {
	return fetchRows(ctx, j, j.address("FSCAN_EPSS_URL", epssURL), func(body []byte) ([]record.Record, error) {
		rows, total, err := readEPSS(body, j.CVEs)
		switch {
		case err != nil:
			return nil, fmt.Errorf("the EPSS scores cannot be read: %w", err)
		case total == 0:
			return nil, refuseEmpty(j, "EPSS")
		}
		return rows, nil
	})
}

// readEPSS returns the wanted rows and the number of all rows. A proxy may have
// unpacked the file on the way.
func readEPSS(file []byte, wanted map[string]bool) (rows []record.Record, total int, err error) {
	text := io.NopCloser(bytes.NewReader(file))
	if bytes.HasPrefix(file, []byte{0x1f, 0x8b}) {
		if text, err = gzip.NewReader(text); err != nil {
			return nil, 0, err
		}
	}
	table := csv.NewReader(http.MaxBytesReader(nil, text, epssLargestFile))
	table.Comment, table.ReuseRecord = '#', true
	header, err := table.Read()
	cveColumn, scoreColumn := slices.Index(header, "cve"), slices.Index(header, "epss")
	if err != nil || cveColumn < 0 || scoreColumn < 0 {
		return nil, 0, errors.New(`the columns "cve" and "epss" are missing`)
	}
	for ; ; total++ {
		row, err := table.Read()
		if errors.Is(err, io.EOF) {
			return rows, total, nil
		}
		if err != nil {
			return nil, 0, err
		}
		if !wanted[row[cveColumn]] {
			continue
		}
		score, err := strconv.ParseFloat(row[scoreColumn], 64)
		if isChance := score >= 0 && score <= 1; err != nil || !isChance {
			return nil, 0, fmt.Errorf("%s has the score %q", row[cveColumn], row[scoreColumn])
		}
		rows = append(rows, record.Record{ID: row[cveColumn], EPSS: score})
	}
}
