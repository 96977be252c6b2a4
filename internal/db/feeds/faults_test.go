package feeds

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/db/local"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/dev/feedtest"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

// edition returns records whose fix is 2.0.day, to tell one edition from another.
func edition(day int) [][]byte {
	records := make([][]byte, 40)
	for i := range records {
		records[i] = feedtest.OSVRecord(fmt.Sprint("GHSA-", i), fmt.Sprint("fx-", i), fmt.Sprint("2.0.", day), december.AddDate(0, 0, day))
	}
	return records
}

// editionsIn returns the distinct fixes that a scan would see for edition's packages.
func editionsIn(path string) ([]string, error) {
	db, err := advisories.Open(path)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	var fixes []string
	for i := range edition(0) {
		found, err := db.Lookup(fmt.Sprint("fx-", i))
		if err != nil || len(found) != 1 {
			return nil, fmt.Errorf("fx-%d has %d advisories: %w", i, len(found), err)
		}
		fixes = append(fixes, found[0].FixedIn("1.0.0"))
	}
	return slices.Compact(fixes), nil
}

func TestKilledWritersLeaveOldOrNewData(t *testing.T) {
	t.Parallel()
	binary := testenv.Binary(t)
	server := feedtest.NewOSV(t, append(feedtest.Padding(), edition(0)...)...)
	m := newMachine(t, server.Env())
	m.sync(record.OSV)
	m.load(true, m.write("worm.txt", "fx-worm@1.0.0"))
	export := filepath.Join(t.TempDir(), "all.zip")
	start := func(day int) *exec.Cmd {
		server.Put(edition(day)...)
		command := exec.Command(binary, "db", "sync", "--source", "osv", "--db", m.Path)
		if day%2 == 0 {
			command = exec.Command(binary, "db", "import", export, "--db", m.Path)
		}
		command.Env = append(os.Environ(), m.env.List()...)
		if err := errors.Join(os.WriteFile(export, server.Export(), 0o666), command.Start()); err != nil {
			t.Fatal(err)
		}
		return command
	}

	// Each kind of run is timed, so that the kills fall throughout it on any machine.
	var took [2]time.Duration
	for day := 1; day <= 2; day++ {
		command, began := start(day), time.Now()
		if err := command.Wait(); err != nil {
			t.Fatal(err)
		}
		took[day%2] = time.Since(began)
	}
	random := rand.New(rand.NewPCG(9, 10))
	old, kept := "2.0.2", 0
	kills := 100
	if testing.Short() {
		kills = 10
	}
	for day := 3; day < 3+kills; day++ {
		command := start(day)
		time.Sleep(time.Duration(random.Float64() * 1.2 * float64(took[day%2])))
		_ = command.Process.Kill() // it may have finished
		_ = command.Wait()
		seen, err := editionsIn(m.Path)
		if err != nil || len(seen) != 1 || seen[0] != old && seen[0] != fmt.Sprint("2.0.", day) || len(m.lookup("fx-worm")) != 1 {
			t.Fatalf("after kill %d a scan sees %v, error %v", day, seen, err)
		}
		if seen[0] == old {
			kept++
		}
		old = seen[0]
		// The database, its lock, status and local copy, and one temporary file.
		if files, _ := filepath.Glob(m.Path + "*"); len(files) > 5 {
			t.Fatalf("files pile up: %v", files)
		}
	}
	t.Logf("%d of %d kills came before the rename", kept, kills)
	if err := start(3 + kills).Wait(); err != nil {
		t.Fatal(err)
	}
	if files, _ := os.ReadDir(filepath.Dir(m.Path)); len(files) != 4 {
		t.Errorf("files are left: %v", files)
	}
}

func TestManyScansAndSyncsShareOneDownload(t *testing.T) {
	server := feedtest.NewOSV(t, edition(0)...)
	m := newMachine(t, server.Env())
	m.Log = nil
	var running sync.WaitGroup
	for range 32 {
		running.Go(func() {
			failure := m.refresh(record.OSV, false)
			if seen, err := editionsIn(m.Path); failure != nil || err != nil || !slices.Equal(seen, []string{"2.0.0"}) {
				t.Errorf("a scan sees %v, errors %v and %v", seen, failure, err)
			}
		})
	}
	for i := range 4 {
		list := m.write(fmt.Sprint("list-", i), fmt.Sprintf("fx-worm@1.0.%d", i))
		running.Go(func() {
			if outcomes, err := Sync(t.Context(), m.Config, []string{record.OSV}); err != nil || !outcomes[0].Complete {
				t.Errorf("got %+v, %v", outcomes, err)
			}
		})
		running.Go(func() {
			if _, err := local.Import(t.Context(), m.withDefaults().local(), []string{list}, true); err != nil {
				t.Error(err)
			}
		})
	}
	running.Wait()
	if downloads := slices.DeleteFunc(server.Requests(), func(name string) bool { return name != "all.zip" }); len(downloads) != 1 {
		t.Errorf("%d downloads", len(downloads))
	}
	if got := m.lookup("fx-worm")[0].Versions; len(got) != 4 {
		t.Errorf("an import was lost: %v", got)
	}
}
