package feeds

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/db/feeds/httpclient"
	"github.com/fscan-dev/fscan/internal/db/store"
	"github.com/fscan-dev/fscan/internal/dev/feedtest"
)

var december = time.Date(2026, 12, 1, 0, 0, 0, 0, time.UTC)

// machine is one user's database, environment, clock and log.
type machine struct {
	Config
	t     testing.TB
	env   feedtest.Env
	clock time.Time
	log   bytes.Buffer
}

func newMachine(t testing.TB, env feedtest.Env) *machine {
	m := &machine{t: t, env: env, clock: december.AddDate(0, 0, 20)}
	m.Config = Config{
		Path: filepath.Join(t.TempDir(), "db"), Getenv: env.Getenv, Now: func() time.Time { return m.clock }, Log: &m.log,
		patience: httpclient.Options{Backoff: time.Millisecond}, budget: time.Minute,
	}
	return m
}

// trySync returns the first source's outcome.
func (m *machine) trySync(names ...string) Outcome {
	m.t.Helper()
	outcomes, err := Sync(m.t.Context(), m.Config, names)
	if err != nil {
		m.t.Fatal(err)
	}
	return outcomes[0]
}

func (m *machine) sync(names ...string) {
	m.t.Helper()
	if o := m.trySync(names...); !o.Complete {
		m.t.Fatalf("%+v", o)
	}
}

// refresh returns the failure of one source in a scan's refresh.
func (m *machine) refresh(source string, force bool) error {
	for _, f := range Refresh(m.t.Context(), m.Config, force) {
		if f.Source == source {
			return f.Err
		}
	}
	return nil
}

func (m *machine) write(name, content string) string {
	m.t.Helper()
	path := filepath.Join(m.t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		m.t.Fatal(err)
	}
	return path
}

func (m *machine) lookup(name string) []advisories.Advisory {
	m.t.Helper()
	db, err := advisories.Open(m.Path)
	if err != nil {
		m.t.Fatal(err)
	}
	defer db.Close()
	found, err := db.Lookup(name)
	if err != nil {
		m.t.Fatal(err)
	}
	return found
}

// expect checks the ids of the advisories that affect version 1.0.0 of some packages.
func (m *machine) expect(want string, names ...string) {
	m.t.Helper()
	var ids []string
	for _, name := range names {
		for _, a := range m.lookup(name) {
			if a.Affects("1.0.0") {
				ids = append(ids, a.ID)
			}
		}
	}
	if got := strings.Join(ids, " "); got != want {
		m.t.Errorf("%v have %q, want %q", names, got, want)
	}
}

func (m *machine) open() *store.Store {
	m.t.Helper()
	s, err := store.OpenOrEmpty(m.Path)
	if err != nil {
		m.t.Fatal(err)
	}
	return s
}

func (m *machine) source(name string) store.Source {
	m.t.Helper()
	s := m.open()
	defer s.Close()
	return s.Source(name)
}

func (m *machine) snapshot() []byte {
	m.t.Helper()
	s := m.open()
	defer s.Close()
	var out bytes.Buffer
	if err := s.WriteSnapshot(&out); err != nil {
		m.t.Fatal(err)
	}
	return out.Bytes()
}

func (m *machine) file() []byte {
	m.t.Helper()
	data, err := os.ReadFile(m.Path)
	if err != nil {
		m.t.Fatal(err)
	}
	return data
}

func wantError(t testing.TB, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want %q", err, want)
	}
}
