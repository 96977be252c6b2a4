package history

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/matcher"
)

// skimmer reads versions as a search does, and holds each result to that of a full reading.
type skimmer struct {
	t    *testing.T
	seen *entryCache
	// certain counts the versions that needed no full reading.
	certain int
}

func newSkimmer(t *testing.T) *skimmer { return &skimmer{t: t, seen: newEntryCache(matchMalware)} }

func (s *skimmer) read(file, content string) {
	s.t.Helper()
	guess, err := s.seen.skim(file, []byte(content))
	if err != nil {
		s.t.Fatal(err)
	}
	full := &version{affected: map[release]lockfile.Scope{}}
	g, err := readAlone(file, []byte(content))
	if err == nil {
		for _, r := range matcher.Match(g, malware) {
			full.affected[release{r.Name, r.Version}] = lockfile.Unknown
		}
		full.fault = damage(g)
	}
	switch {
	case guess.isCertain && (err != nil || !maps.Equal(guess.affected, full.affected)):
		s.t.Fatalf("skimming finds %v; a full reading finds %v, %v, in\n%s", guess.affected, full.affected, err, content)
	case guess.isCertain:
		s.certain++
	case err == nil:
		s.seen.learn(guess, full)
	}
}

// spoil edits lines as a bad merge, a cut or a careless hand does.
func spoil(random *rand.Rand, content string) string {
	lines := strings.SplitAfter(content, "\n")
	from, to := random.IntN(len(lines)), random.IntN(len(lines))
	if near := slices.IndexFunc(lines[from:], func(line string) bool { return strings.Contains(line, "evil") }); near >= 0 &&
		random.IntN(2) == 0 {
		from += near
	}
	end := min(from+1+random.IntN(6), len(lines))
	run := slices.Clone(lines[from:end])
	switch random.IntN(7) {
	case 0:
		return content[:len(content)-random.IntN(len(content)/4)]
	case 1:
		lines = slices.Delete(lines, from, end)
	case 2:
		lines = slices.Insert(lines, to, run...)
	case 3:
		lines = slices.Insert(lines, from, run...)
	case 4:
		lines = slices.Delete(lines, from, end)
		lines = slices.Insert(lines, min(to, len(lines)), run...)
	case 5:
		lines[from] = pick(random, "<<<<<<< HEAD\n", "=======\n", "  ", "\t", "}, \"other\": {\n", "# ", "\x00", "/*\n",
			"---\n") + lines[from]
	default:
		lines[from] = strings.TrimLeft(strings.Replace(lines[from], ",", "", 1), pick(random, " ", ""))
	}
	return strings.Join(lines, "")
}

func TestSkimmingAgreesWithReadingInFull(t *testing.T) {
	for name, f := range formats {
		t.Run(name, func(t *testing.T) {
			random, s, p := rand.New(rand.NewPCG(1, 14)), newSkimmer(t), sample{name, padded(nil)}
			const versions = 60
			for range versions {
				p = p.changed(random)
				s.read(f.file, f.write(p.packages))
			}
			// The first and last entries are often affected here, and always call for a full reading.
			if s.certain < versions/6 {
				t.Errorf("only %d of %d versions were spared a full reading", s.certain, versions)
			}
			for range 120 {
				p = p.changed(random)
				s.read(f.file, spoil(random, f.write(p.packages)))
			}
		})
	}
}

// An entry that meant nothing where it was first met must be read again where it counts.
func TestSkimmingKnowsAnEntryOnlyInItsPlace(t *testing.T) {
	bad, good := padded(locked{"evil": "2.0.0"}), padded(nil)
	legacy := func(l locked) string { return ",\n  \"dependencies\": {\n" + l.each(legacyEntry, ",\n") + "\n  }\n}\n" }
	withLegacy := func(lock string) string { return strings.TrimSuffix(lock, "\n}\n") + legacy(bad) }
	const rootOnly = "{\n  \"lockfileVersion\": 3,\n  \"packages\": {\n    \"\": {}\n  }\n}\n"
	const evilEntry = `    "node_modules/evil": {`
	const resolved = `"version": "2.0.0", "resolved": "https://example.com/download"`
	byAddress := strings.Replace(npmLock(bad), `"version": "2.0.0"`, resolved, 1)
	pnpm := formats["pnpm"].write(bad)
	anchored := strings.Replace(formats["berry"].write(bad), `resolution: "evil@npm:2.0.0"`, "resolution: *chosen", 1)
	choose := func(locator string) string {
		return strings.Replace(anchored, "  version: 8\n", "  version: 8\n  choice: &chosen "+locator+"\n", 1)
	}
	for name, c := range map[string]struct {
		file     string
		versions []string
	}{
		"a section that npm reads only if another is empty": {"package-lock.json",
			[]string{withLegacy(npmLock(good)), withLegacy(rootOnly)}},
		"indentation that hides a section's end": {"package-lock.json", []string{
			strings.Replace(npmLock(bad), evilEntry, "    \"x\": {\"version\": \"1.0.0\"}}, \"junk\": {\n"+evilEntry, 1), npmLock(bad),
		}},
		"an entry that only its dependent shows to be a tarball": {"package-lock.json", []string{
			strings.Replace(byAddress, `"evil": "2.0.0"`, `"evil": "https://example.com/download"`, 1), byAddress,
		}},
		"a snapshot that loses its package": {"pnpm-lock.yaml", []string{
			pnpm, pnpm, strings.Replace(pnpm, "  'evil@2.0.0':\n    resolution: {integrity: "+hash+"}\n\n", "", 1),
		}},
		"an anchor that changes": {"yarn.lock", []string{choose("evil@npm:1.0.0"), choose("evil@npm:2.0.0")}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSkimmer(t)
			for _, content := range c.versions {
				s.read(c.file, content)
			}
			g, err := readAlone(c.file, []byte(c.versions[len(c.versions)-1]))
			if err != nil || len(matcher.Match(g, malware)) != 1 {
				t.Errorf("the last version does not have the package: %v", err)
			}
		})
	}
}
