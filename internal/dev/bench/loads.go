package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/fscan-dev/fscan/report"
)

// The installed app has two copies of lodash, which give it findings. It loads only the first.
const (
	loadedLodash = "4.17.20"
	idleLodash   = "4.17.15"
)

// loadsRows measures usage evidence on made apps whose node_modules is there.
func (b *bench) loadsRows() ([]row, error) {
	const files = 2000
	var scans []sample
	for _, count := range []int{files, 10 * files} {
		if err := writeInstalledApp(b.installedApp(count), count); err != nil {
			return nil, err
		}
		scan, err := b.fscanScan(realRecords, b.installedApp(count))
		if err != nil {
			return nil, err
		}
		s, err := b.slow(scan, tellsCopiesApart)
		if err != nil {
			return nil, err
		}
		scans = append(scans, s)
	}
	bundle, err := b.esbuild(filepath.Join(b.installedApp(files), "src", "main.js"), "--bundle", "--platform=node")
	if err != nil {
		return nil, err
	}
	esbuild, err := b.slow(bundle, nil)
	if err != nil {
		return nil, err
	}
	small := scans[0]
	large := scans[1]
	return []row{{
		work:     "Usage evidence, an installed app that loads 2,000 files",
		measured: fmt.Sprintf("%s (CPU %s); esbuild bundles it in %s (CPU %s)", small, brief(small.cpu), esbuild, brief(esbuild.cpu)),
		target:   "faster than esbuild, under 300 MB",
		met:      small.wall < esbuild.wall && small.peak < 300*megabyte,
	}, {
		work: "Usage evidence, ten times the installed files",
		measured: fmt.Sprintf("%s: %.1f times the time (%.1f times the CPU), %.1f times the memory",
			large, ratio(large.wall, small.wall), ratio(large.cpu, small.cpu), large.peak/small.peak),
		target: "at most 12 times each",
		met:    ratio(large.wall, small.wall) <= 12 && large.peak/small.peak <= 12,
	}}, nil
}

func (b *bench) installedApp(files int) string {
	return filepath.Join(b.work, "installed-"+strconv.Itoa(files))
}

// tellsCopiesApart guards against timing a scan that followed no file: by the lockfile the app can load both copies.
func tellsCopiesApart(output []byte) error {
	r, err := readReport(output)
	if err != nil {
		return err
	}
	for version, want := range map[string]string{loadedLodash: "app", idleLodash: "tools"} {
		isRight := func(f report.Finding) bool {
			return f.Package.Version == version && f.Usage != nil && string(f.Usage.LoadedBy) == want
		}
		if !slices.ContainsFunc(r.Findings, isRight) {
			return fmt.Errorf("the installed app has no finding on lodash %s that is loaded by %s", version, want)
		}
	}
	return nil
}

// madePackage serves as a manifest, and as an entry of npm's lockfile.
type madePackage struct {
	Name         string            `json:"name"`
	Version      string            `json:"version"`
	Dependencies map[string]string `json:"dependencies,omitempty"`
}

// writeInstalledApp writes an app that loads that many files of about 5 KB, from a tree of packages of ten files each.
func writeInstalledApp(dir string, files int) error {
	const filesEach, children = 10, 4
	packages := map[string]madePackage{
		"":                    {Name: "app", Version: "1.0.0", Dependencies: map[string]string{"part-0": "1.0.0"}},
		"node_modules/lodash": {Name: "lodash", Version: loadedLodash},
		"node_modules/idle":   {Name: "idle", Version: "1.0.0", Dependencies: map[string]string{"lodash": idleLodash}},

		"node_modules/idle/node_modules/lodash": {Name: "lodash", Version: idleLodash},
	}
	texts := map[string]string{
		"src/main.js":                  `require("part-0").step1.action0([]);`,
		"node_modules/lodash/index.js": "exports.groupBy = Object.groupBy;",
		"node_modules/idle/index.js":   `module.exports = require("lodash");`,

		"node_modules/idle/node_modules/lodash/index.js": "exports.groupBy = Object.groupBy;",
	}
	for i := range files / filesEach {
		p := madePackage{Name: "part-" + strconv.Itoa(i), Version: "1.0.0", Dependencies: map[string]string{"idle": "1.0.0"}}
		folder := "node_modules/" + p.Name
		var index strings.Builder
		for child := i*children + 1; child <= (i+1)*children && child < files/filesEach; child++ {
			p.Dependencies["part-"+strconv.Itoa(child)] = "1.0.0"
			fmt.Fprintf(&index, "exports.part%d = require(\"part-%[1]d\");\n", child)
		}
		if i%20 == 0 {
			p.Dependencies["lodash"] = loadedLodash
			index.WriteString("exports.group = (rows) => require(\"lodash\").groupBy(rows, \"owner\");\n")
		}
		for step := 1; step < filesEach; step++ {
			fmt.Fprintf(&index, "exports.step%d = require(\"./lib/step%[1]d\");\n", step)
			texts[fmt.Sprintf("%s/lib/step%d.js", folder, step)] = "const { format } = require(\"node:util\");\n" + repeat(installedFunction, 12)
		}
		texts[folder+"/index.js"] = index.String()
		packages[folder] = p
	}
	for folder, p := range packages {
		manifest, err := json.Marshal(p)
		if err != nil {
			return err
		}
		texts[filepath.Join(folder, "package.json")] = string(manifest)
	}
	entries, err := json.Marshal(packages, json.Deterministic(true))
	if err != nil {
		return err
	}
	texts["package-lock.json"] = fmt.Sprintf(`{"lockfileVersion": 3, "packages": %s}`, entries)
	return writeTexts(dir, texts)
}

const installedFunction = `/** Adds up the prices of each owner's rows. */
exports.action¤ = function (rows, options = {}) {
  const totals = new Map();
  for (const row of rows) {
    if (typeof row.price !== "number") {
      throw new TypeError(format("row %s has no price", row.name));
    }
    totals.set(row.owner, (totals.get(row.owner) ?? 0) + row.price * ¤);
  }
  return [...totals].map(([owner, total]) => ({ owner, total })).slice(0, options.limit);
};
`
