// Package local changes the database without the network: it imports files, removes
// imports and sources, and repairs damage.
package local

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
)

// Config is the world that an import or a removal works in.
type Config struct {
	// Path is the database file.
	Path string
	Now  func() time.Time
	// Log takes warnings.
	Log io.Writer
}

// Lock waits for the right to write the database, and says so if it has to wait.
func Lock(ctx context.Context, cfg Config) (*store.Writer, error) {
	return store.Lock(ctx, cfg.Path, func() {
		fmt.Fprintln(cfg.Log, "Waiting for another fscan to finish updating the database.")
	})
}

// OpenForWriting locks the database for a db command. It repairs any damage first,
// and says what that cost.
func OpenForWriting(ctx context.Context, cfg Config) (*store.Writer, error) {
	w, err := Lock(ctx, cfg)
	if err != nil {
		return nil, err
	}
	loss, err := w.Repair()
	if err == nil && loss.Damaged {
		err = w.Commit(ForgetSnapshot())
	}
	if err != nil {
		w.Unlock()
		return nil, err
	}
	if loss.Damaged {
		fmt.Fprintf(cfg.Log, "warning: the database %s was damaged, and has been rebuilt from what was whole\n", cfg.Path)
	}
	if synced := slices.DeleteFunc(slices.Clone(loss.Sources), func(name string) bool { return name == record.Local }); len(synced) > 0 {
		fmt.Fprintf(cfg.Log, "warning: these sources start again from nothing: %s\n", strings.Join(synced, ", "))
	}
	if slices.Contains(loss.Sources, record.Local) {
		fmt.Fprintln(cfg.Log, "warning: your local records were lost; import them again with `fscan db import`")
	} else if loss.Unknown {
		fmt.Fprintln(cfg.Log, "warning: any local records that it held were lost; import them again with `fscan db import`")
	}
	return w, nil
}
