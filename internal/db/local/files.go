package local

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/fscan-dev/fscan/internal/db/decode"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

const maxJSONBytes = 128 << 20

// readFolder imports the JSON files under a folder. One that is malformed stops the import.
func (im *importer) readFolder(folder string) error {
	var records []record.Record
	files := 0
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(folder, name)
		hidden := name != "." && strings.HasPrefix(filepath.Base(name), ".")
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", folder, err)
		case entry.IsDir() && (hidden || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.IsDir() || hidden || !strings.EqualFold(filepath.Ext(name), ".json"):
			return nil
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		found, err := im.readAdvisoryFile(path, file)
		if err == nil {
			records = append(records, found...)
			files++
		}
		return im.passOverOtherJSON(err)
	})
	if err != nil {
		return err
	}
	if files == 0 {
		return fmt.Errorf("%s holds no .json files of OSV, CVE 5 or GitHub advisories; "+
			"name a zip or a snapshot itself, not its folder", folder)
	}
	im.addLocal(Imported{Path: folder}, records)
	return nil
}

// passOverOtherJSON turns the error for JSON that is no advisory into a warning.
func (im *importer) passOverOtherJSON(err error) error {
	if !errors.Is(err, decode.ErrNoAdvisory) {
		return err
	}
	fmt.Fprintf(im.Log, "warning: skipped %s\n", plaintext.Line(err.Error()))
	return nil
}

// readText returns a text file as UTF-8, whatever editor saved it.
func readText(path string, r io.Reader, limit int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if err != nil {
		return nil, err
	}
	if len(data) > limit {
		return nil, fmt.Errorf("%s is larger than %d MB; split it", path, limit>>20)
	}
	if data, err = textfile.Decode(data); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}

func (im *importer) readAdvisoryFile(path string, r io.Reader) ([]record.Record, error) {
	data, err := readText(path, r, maxJSONBytes)
	if err != nil {
		return nil, err
	}
	return decode.File(path, data, im.resolve, im.budget)
}
