package local

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/db/store"
	"github.com/fscan-dev/fscan/internal/lists"
)

// Remove takes out the import with this name or path, and returns how many records went.
func Remove(ctx context.Context, cfg Config, name string) (int, error) {
	w, err := openExisting(ctx, cfg)
	if err != nil {
		return 0, err
	}
	defer w.Unlock()
	local, err := loadLocal(w.Store)
	if err != nil {
		return 0, err
	}
	if n := local.removeIf(func(origin string) bool { return origin == name || origin == importName(name) }); n > 0 {
		return n, w.Commit(local.changes()...)
	}
	imports, err := Imports(w.Store)
	if err != nil {
		return 0, err
	}
	names := lists.Map(imports, func(i Stored) string { return i.Name })
	hint := "`fscan db status` lists the imports"
	if hasSource(w.Store, name) {
		hint = "to remove the source of that name, add --source"
	} else if len(names) > 0 && len(names) <= 10 {
		hint = "the imports are " + strings.Join(names, ", ")
	}
	return 0, fmt.Errorf("the database has no import named %q; %s", name, hint)
}

// RemoveSource takes out a whole source, and returns how many records went.
func RemoveSource(ctx context.Context, cfg Config, name string) (int, error) {
	w, err := openExisting(ctx, cfg)
	if err != nil {
		return 0, err
	}
	defer w.Unlock()
	if !hasSource(w.Store, name) {
		return 0, fmt.Errorf("the database has no source named %q; `fscan db status` lists them", name)
	}
	n := w.Source(name).Count
	return n, w.Commit(store.Change{Source: name, Forget: true}, ForgetSnapshot())
}

func hasSource(s *store.Store, name string) bool {
	return slices.ContainsFunc(s.Sources(), func(s store.Source) bool { return s.Name == name })
}

// openExisting is OpenForWriting, except that a mistyped path makes no files.
func openExisting(ctx context.Context, cfg Config) (*store.Writer, error) {
	if s, err := store.Open(cfg.Path); errors.Is(err, fs.ErrNotExist) {
		return nil, err
	} else if err == nil {
		s.Close()
	}
	return OpenForWriting(ctx, cfg)
}
