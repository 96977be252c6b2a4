package usage_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/render/evidence"
	"github.com/fscan-dev/fscan/internal/usage"
)

func TestAFilePastALimitTouchesOnlyItsOwnVerdicts(t *testing.T) {
	repeat := strings.Repeat
	var fanOut strings.Builder
	for i := range 1500 {
		fmt.Fprintf(&fanOut, "all = { a%d: _, all }; all[key] = all[other];\n", i)
	}
	for name, text := range map[string]string{
		"large.js":       repeat("// padding\n", 100_000),
		"brackets.js":    repeat("[", 100_000) + repeat("]", 100_000),
		"brackets.ts":    repeat("(", 100_000) + "1" + repeat(")", 100_000),
		"negations.ts":   repeat("!", 500_000) + "a",
		"awaits.ts":      repeat("await ", 100_000) + "a",
		"arrows.ts":      repeat("a=>", 200_000) + "a",
		"conditions.tsx": repeat("if(a)", 150_000) + "a",
		"branches.ts":    repeat("if(a){}else ", 80_000) + "a",
		"ambiguous.ts":   repeat("a?(b):c=>", 100) + "d",
		"generics.ts":    "f" + repeat("<a,b", 200_000),
		"elements.jsx":   repeat("<a>,", 200_000),
		"members.js":     "a" + repeat(".b", 400_000),
		"templates.ts":   repeat("`${", 100_000),
		"strings.ts":     repeat("[']',", 20_000),
		"binary.js":      "\x00\xff\xfe\x01",
		"fan-out.js":     "let all;\n" + fanOut.String(),
	} {
		t.Run(name, func(t *testing.T) {
			// Short lines keep the file from being set aside as minified.
			text += repeat("\n", len(text)/200)
			a := app{pkg: "lodash", id: "CVE-2021-23337",
				files: map[string]string{"app.js": usesGet, name: "import _ from 'lodash';\n_[a];" + text}}
			a.expect(t, facts.UsageUnknown)
			a.files[name] = strings.ReplaceAll(text, "_", "a")
			if name != "binary.js" {
				a.expect(t, facts.NotInUse)
			}
		})
	}
}

// guardedFS refuses one name.
type guardedFS struct {
	fs.FS
	name string
}

func (g guardedFS) Open(name string) (fs.File, error) {
	if name == g.name {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrPermission}
	}
	return g.FS.Open(name)
}

func TestWhatCannotBeReadLeavesTheVerdictUnknown(t *testing.T) {
	files := func() fstest.MapFS {
		return mapFS(map[string]string{"app/package.json": `{"dependencies": {"lodash": "*"}}`, "app/a.js": usesGet,
			"app/src/b.js": "", "other/c.js": ""})
	}
	huge, piped, linked := files(), files(), files()
	huge["app/src/b.js"].Data = make([]byte, 17<<20)
	piped["app/src/b.js"].Mode = fs.ModeNamedPipe
	linked["app/shared"] = &fstest.MapFile{Data: []byte("../other"), Mode: fs.ModeSymlink}
	for place, fsys := range map[string]fs.FS{
		"app/src/b.js cannot be read": guardedFS{files(), "app/src/b.js"},
		"app/src cannot be read":      guardedFS{files(), "app/src"},
		"app/src/b.js is larger":      huge,
		"app/src/b.js cannot":         piped,
		"app/shared is a link":        linked,
	} {
		verdicts, err := usage.ForFolder(fsys, "app", usage.BuiltinRules()).Judge(t.Context(), []usage.Query{template()})
		if err != nil {
			t.Fatal(err)
		}
		if got := verdicts[0]; got.Status != facts.UsageUnknown ||
			!strings.HasPrefix(got.Evidence[0].Path+" "+got.Evidence[0].Detail, place) {
			t.Errorf("%s: got %+v", place, got)
		}
	}
}

// FuzzJudge checks that no source makes the analysis fail, or point outside the file.
func FuzzJudge(f *testing.F) {
	for i, a := range readApps(f, "testdata/apps/*.txtar") {
		for _, text := range a.files {
			if i%8 == 0 {
				f.Add(text, uint8(i/8))
			}
		}
	}
	queries := []usage.Query{
		template(), {Package: "fastify", IDs: []string{"CVE-2026-120216"}}, {Package: "@fastify/cors", IDs: []string{"CVE-2026-120215"}},
		{Package: "@fastify/multipart", IDs: []string{"CVE-2026-117531"}},
		{Package: "@fastify/http-proxy", IDs: []string{"CVE-2026-120213"}},
	}
	f.Fuzz(func(t *testing.T, text string, kind uint8) {
		name := "app" + []string{".js", ".ts", ".tsx", ".vue", ".svelte", ".astro"}[kind%6]
		fsys := mapFS(map[string]string{"package.json": "{}", name: text})
		verdicts, err := usage.ForFolder(fsys, ".", usage.BuiltinRules()).Judge(t.Context(), queries)
		if err != nil {
			t.Fatal(err)
		}
		for _, verdict := range verdicts {
			if reason := evidence.Usage(verdict).Reason; strings.Contains(reason, "internal error") {
				t.Fatal(reason)
			}
			for _, place := range verdict.Evidence {
				if place.Line < 1 || place.Line > len(text)+1 {
					t.Errorf("line %d", place.Line)
				}
			}
		}
	})
}

func TestSourceWithTooManyPartsLeavesTheVerdictUnknown(t *testing.T) {
	for name, c := range map[string]struct{ text, problem string }{
		"dense.js":     {usesGet + ";_[a];" + strings.Repeat("a.map(b);\n", 80_000), "operations"},
		"imports.js":   {strings.Repeat("import './b'\n", 20_001), "imports in a file"},
		"package.json": {`{"main": ".cache/a.js"}` + strings.Repeat(" ", 1<<20), "larger than 1 MB"},
	} {
		got := app{pkg: "lodash", id: "CVE-2021-23337", files: map[string]string{"app.js": usesGet, name: c.text}}.judge(t)
		if got.Status != facts.UsageUnknown || !strings.Contains(got.Reason, c.problem) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestRulesPastALimitAreRefused(t *testing.T) {
	for want, conditions := range map[string]string{
		"entries":         strings.Repeat("{use: a},", 10_001),
		"already defined": "{use: a, use: a}",
		"longer than":     "{command: " + strings.Repeat("a", 2001) + "}",
		"repeat too much": strings.Repeat("{command: '[a-z]{1000}'},", 400),
		"spelled out":     strings.Repeat("{way: b},", 2000),
	} {
		text := "ways:\n  a: [" + conditions + "]\n  b: [" + strings.Repeat("{use: a},", 900) + "]"
		_, err := usage.BuiltinRules().With("rules.yaml", []byte(text))
		if err == nil || !strings.HasPrefix(err.Error(), "rules.yaml:2:") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", want, err)
		}
	}
}

func TestAMinifiedFileThatTheProjectImportsMayCallACommonMethod(t *testing.T) {
	a := app{pkg: "fastify", id: "GHSA-4mh8-r7rc-xpvc", files: map[string]string{
		"app.js":     "const app = require('fastify')({ http2: true })",
		"handler.js": "module.exports=(q,r)=>{r.trailer('a',f)};" + strings.Repeat("a=1;", 3000),
	}}
	a.expect(t, facts.NotInUse)
	a.files["app.js"] += "\napp.post('/', require('./handler'))"
	a.expect(t, facts.UsageUnknown)
}
