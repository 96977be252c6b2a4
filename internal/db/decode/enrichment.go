package decode

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/fscan-dev/fscan/internal/db/record"
)

// epssLargestFile is three times the scores of 2026, unpacked. One endless line takes four times as much memory.
const epssLargestFile = 36 << 20

// KEV returns a row for each wanted CVE in CISA's catalogue, and the number of all its entries.
func KEV(data []byte, wanted map[string]bool) (rows []record.Record, total int, err error) {
	var catalogue struct {
		Entries []struct {
			CVE string `json:"cveID"`
		} `json:"vulnerabilities"`
	}
	if err := JSON(data, &catalogue); err != nil {
		return nil, 0, err
	}
	if catalogue.Entries == nil {
		return nil, 0, errors.New("it has no vulnerabilities")
	}
	for _, entry := range catalogue.Entries {
		if wanted[entry.CVE] {
			rows = append(rows, record.Record{ID: entry.CVE, Exploited: true})
		}
	}
	return rows, len(catalogue.Entries), nil
}

// EPSS returns the wanted rows and the number of all rows. A proxy may have
// unpacked the file on the way.
func EPSS(file []byte, wanted map[string]bool) (rows []record.Record, total int, err error) {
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
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			return nil, 0, fmt.Errorf("it unpacks to more than %d MB", epssLargestFile>>20)
		} else if err != nil {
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

// EUVDPage is one page of the results of a search of EUVD.
type EUVDPage struct {
	Total *int `json:"total"`
	Items []struct {
		ID      string      `json:"id"`
		Aliases euvdAliases `json:"aliases"`
	} `json:"items"`
}

// euvdAliases is one string of lines in the API, and an array in its mirrors.
type euvdAliases []string

func (a *euvdAliases) UnmarshalJSON(data []byte) error {
	var lines string
	if JSON(data, &lines) != nil {
		return JSON(data, (*[]string)(a))
	}
	*a = strings.Fields(lines)
	return nil
}
