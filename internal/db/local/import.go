package local

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/fscan-dev/fscan/internal/account"
	"github.com/fscan-dev/fscan/internal/db/decode"
	"github.com/fscan-dev/fscan/internal/db/feeds/publishers"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
)

// Imported is what one path brought to one source.
type Imported struct {
	Path, Source string
	// Name is what `db remove` knows a local import by.
	Name  string
	Count int
	// Date is the one that an export or a snapshot gives its source.
	Date time.Time
	// Withdrawn counts local records that withdraw an advisory, Skipped those that
	// name no npm package, and EveryVersion the listed packages with no version.
	Withdrawn, Skipped, EveryVersion int
	// Rows is the account of a malware list, and SafeColumns its titles over versions that are not flagged.
	Rows        account.Ledger
	SafeColumns []string
	// IsSchedule is set when Count is that of the release lines of Node.js.
	IsSchedule bool
	// Warning is a doubt about records that were imported all the same.
	Warning string
}

// importer gathers what several paths hold, so that all of it is stored or none.
type importer struct {
	Config
	resolve  decode.Resolver
	budget   *record.Budget
	replaced []store.Change
	// osvFile is the file that replaces osv, and osvIsZip tells an export from a snapshot.
	osvFile   string
	osvIsZip  bool
	snapshots []*store.Snapshot
	local     []record.Record
	nodeFiles []nodeFile
	imported  []Imported
}

// Import stores OSV exports, snapshots, Node.js's two files, and files and folders of advisory JSON,
// telling them apart by content. With malware, each path is a list of packages.
func Import(ctx context.Context, cfg Config, paths []string, malware bool) ([]Imported, error) {
	im := &importer{Config: cfg, resolve: publishers.BuiltIn().Resolve, budget: record.NewLocalBudget()}
	for _, path := range paths {
		if err := im.read(ctx, path, malware); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%w; check the path", err)
		} else if err != nil {
			return nil, err
		}
	}
	if len(im.replaced)+len(im.snapshots)+len(im.local)+len(im.nodeFiles) == 0 {
		return nil, fmt.Errorf("%s: no published advisory there names an npm package for certain, so nothing was imported", paths[0])
	}
	w, err := OpenForWriting(ctx, im.Config)
	if err != nil {
		return nil, err
	}
	defer w.Unlock()
	if err := im.checkReplaced(w.Store); err != nil {
		return nil, err
	}
	if err := im.replaceNode(w.Store); err != nil {
		return nil, err
	}
	local, err := loadLocal(w.Store)
	if err != nil {
		return nil, err
	}
	for _, snapshot := range im.snapshots {
		local.addSnapshot(snapshot, im.Now())
	}
	for _, r := range im.local {
		local.add(r, im.Now().UTC())
	}
	if len(im.replaced) > 0 {
		im.replaced = append(im.replaced, ForgetSnapshot())
	}
	return im.imported, w.Commit(append(im.replaced, local.changes()...)...)
}

func (im *importer) checkReplaced(s *store.Store) error {
	for _, c := range im.replaced {
		if err := CheckReplacement(s, im.osvFile, c); err != nil && im.osvIsZip {
			return fmt.Errorf("%w; to add its advisories as local records, unpack it and import its folder", err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (im *importer) read(ctx context.Context, path string, malware bool) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return err
	case info.IsDir() && malware:
		return fmt.Errorf("%s is a folder; --malware takes a file that lists packages", path)
	case info.IsDir():
		return im.readFolder(path)
	case malware:
		return im.readMalwareList(path, file)
	}

	start := make([]byte, 16)
	n, _ := io.ReadFull(file, start) // a read that fails here fails again below
	whole := io.MultiReader(bytes.NewReader(start[:n]), file)
	switch {
	case bytes.HasPrefix(start, []byte("PK")):
		return im.readZip(ctx, path, file)
	case store.IsSnapshot(start):
		return im.readSnapshot(path, whole)
	case store.IsDatabase(start):
		return fmt.Errorf("%s is a database, not a snapshot; use it with --db, or make a snapshot of it with `fscan db export`", path)
	}
	data, err := readText(path, whole, maxJSONBytes)
	if err != nil {
		return err
	}
	if records, err := decode.NodeFile(data); err != nil {
		return fmt.Errorf("%s: %w; download the Node.js project's file again", path, err)
	} else if records != nil {
		im.addNodeFile(path, nodeFile{records, info.ModTime()})
		return nil
	}
	records, err := decode.File(path, data, im.resolve, im.budget)
	if errors.Is(err, decode.ErrNoAdvisory) {
		return fmt.Errorf("%w; for a list of malicious packages, add --malware", err)
	} else if err != nil {
		return err
	}
	im.addLocal(Imported{Path: path}, records)
	return nil
}

func (im *importer) readSnapshot(path string, r io.Reader) error {
	snapshot, err := ReadSnapshot(path, r)
	if err != nil {
		return err
	}
	for _, c := range snapshot.Changes {
		if err := im.replace(path, c); err != nil {
			return err
		}
	}
	if len(snapshot.Local) > 0 {
		im.snapshots = append(im.snapshots, snapshot)
		im.imported = append(im.imported, Imported{Path: path, Source: record.Local, Count: len(snapshot.Local)})
	}
	return nil
}

func (im *importer) replace(path string, c store.Change) error {
	if slices.ContainsFunc(im.replaced, func(other store.Change) bool { return other.Source == c.Source }) {
		return fmt.Errorf("%s would replace source %s a second time; import only one export or snapshot", path, c.Source)
	}
	if c.Source == record.OSV {
		im.osvFile = path
	}
	im.replaced = append(im.replaced, c)
	im.imported = append(im.imported, Imported{Path: path, Source: c.Source, Count: c.Records.Count(), Date: c.Status.UpdatedAt})
	return nil
}

func (im *importer) addLocal(result Imported, records []record.Record) {
	result.Source, result.Name, result.Warning = record.Local, importName(result.Path), decode.UndatedNote(records)
	// A folder may hold two editions of one record. The newer is added last, and stays.
	slices.SortStableFunc(records, func(a, b record.Record) int { return a.Modified.Compare(b.Modified) })
	for _, r := range records {
		switch {
		case r.Withdrawn:
			result.Withdrawn++
		case len(r.Affected) == 0:
			result.Skipped++
			continue
		default:
			result.Count++
		}
		r.Origin = result.Name
		im.local = append(im.local, r)
	}
	im.imported = append(im.imported, result)
}
