package manager

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/fscan-dev/fscan/internal/js/project"
)

// Neither npm nor pnpm has a command that describes several packages. But each can be made to fetch the
// registry's documents of many into an empty cache, which holds them as JSON. A cache of another form
// gives no answers, and costs only time.

func (n npm) ViewMany(ctx context.Context, questions []PackageID) map[PackageID][]Release {
	return viewManyLikeNPM(ctx, n.tool, questions)
}

// viewManyLikeNPM uses npm outdated, which looks up a project's own dependencies and nothing below them.
func viewManyLikeNPM(ctx context.Context, t *tool, questions []PackageID, flags ...string) map[PackageID][]Release {
	dependencies := map[string]string{}
	for _, q := range questions {
		dependencies[q.Name] = "*"
	}
	dir, err := t.box.emptyProject(nil, dependencies)
	if err != nil {
		return nil
	}
	defer func() { _ = os.RemoveAll(dir) }()
	// It exits with 1, since nothing is installed.
	_, _ = t.runIn(ctx, dir, queryTimeout, append([]string{"outdated", "--json", "--cache=cache"}, flags...)...)
	return answersIn(filepath.Join(dir, "cache", "_cacache", "content-v2"), questions)
}

// ViewMany has pnpm look for a version that no package has, so that it goes no further. They are the
// optional dependencies of a local package: pnpm 12 would stop at the first of the project's own.
func (p pnpm) ViewMany(ctx context.Context, questions []PackageID) map[PackageID][]Release {
	asker := stubManifest{Name: "fscan-questions", Version: "1.0.0", Optional: map[string]string{}}
	for _, q := range questions {
		asker.Optional[q.Name] = "0.0.0-fscan"
		if registry := p.named[q.Name]; registry != "" {
			asker.Optional[q.Name] = registry + ":0.0.0-fscan"
		}
	}
	dir, err := p.box.emptyProject(nil, map[string]string{asker.Name: "file:" + asker.Name})
	if err != nil {
		return nil
	}
	defer func() { _ = os.RemoveAll(dir) }()
	manifest, err := json.Marshal(asker)
	if err != nil || writeCreating(filepath.Join(dir, asker.Name, project.FileName), manifest) != nil {
		return nil
	}
	cache := filepath.Join(dir, "cache")
	args := p.installArguments("--lockfile-only", "--no-frozen-lockfile", "--config.cache-dir="+cache)
	_, _ = p.runIn(ctx, dir, queryTimeout, args...) // pnpm 12 fails once it has fetched them all.
	return answersIn(cache, questions)
}

// answersIn answers each question with all releases of its package, from the documents in a cache.
func answersIn(cache string, questions []PackageID) map[PackageID][]Release {
	byName, seen := map[string][]Release{}, map[string]int{}
	_ = filepath.WalkDir(cache, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			text, _ := os.ReadFile(file)
			name, releases := decodeDocument(text)
			byName[name] = releases
			seen[name]++
		}
		return nil
	})
	answers := map[PackageID][]Release{}
	for _, q := range questions {
		// Of two documents with one name, one is about another package.
		if seen[q.Name] == 1 && len(byName[q.Name]) > 0 {
			answers[q] = byName[q.Name]
		}
	}
	return answers
}

// decodeDocument reads a registry's document about a package. pnpm 11 puts a line of its own before it.
// pnpm 12 keeps a heading, an index of the versions, and then each version by itself.
func decodeDocument(text []byte) (name string, releases []Release) {
	if rest, ok := bytes.CutPrefix(text, []byte("pnpm-meta-v1 ")); ok {
		_, text, _ = bytes.Cut(rest, []byte("\n"))
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), lenient)
	var document struct {
		Name     string         `json:"name"`
		Versions jsontext.Value `json:"versions"`
	}
	for document.Versions == nil {
		if json.UnmarshalDecode(decoder, &document) != nil {
			return "", nil
		}
	}
	var byVersion map[string]Release
	if json.Unmarshal(document.Versions, &byVersion, lenient) == nil {
		for version, release := range byVersion {
			release.Version, release.Versions.Value = version, nil
			releases = append(releases, release)
		}
		return document.Name, releases
	}
	var index []jsontext.Value
	if json.Unmarshal(document.Versions, &index, lenient) != nil {
		return "", nil
	}
	releases = make([]Release, len(index))
	for i := range releases {
		if json.UnmarshalDecode(decoder, &releases[i]) != nil || releases[i].Version == "" {
			return "", nil
		}
		releases[i].Versions.Value = nil
	}
	return document.Name, releases
}
