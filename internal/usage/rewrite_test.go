package usage_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/fscan-dev/fscan/internal/facts"
)

// rewriter changes how a small app is written, and not what it does.
type rewriter struct {
	*rand.Rand
	files map[string]string
	// name is the file being rewritten, and made counts the names that were made up.
	name string
	made int
}

func (r *rewriter) fresh() string {
	r.made++
	return fmt.Sprint("made", r.made)
}

func (r *rewriter) pick(choices ...string) string { return choices[r.IntN(len(choices))] }

// literal picks an object literal of constants that is an argument or a key's value, and replaces it by what change returns.
func (r *rewriter) literal(change func(literal string) string) {
	const constants = `(?:[\w$]+: (?:'[^']*'|true|false|\d+),? ?)+`
	text := r.files[r.name]
	if found := regexp.MustCompile(`(?:\(|, |: )(\{ `+constants+`\})`).FindAllStringSubmatchIndex(text, -1); found != nil {
		at := found[r.IntN(len(found))]
		r.files[r.name] = text[:at[2]] + change(text[at[2]:at[3]]) + text[at[3]:]
	}
}

func (r *rewriter) spread() {
	r.literal(func(literal string) string {
		return strings.NewReplacer("§", literal).Replace(r.pick(
			"{ ...§ }", "{ unrelated: 1, ...§, other: 2 }", "Object.assign({}, §)", "{ ...(process.env.A ? § : {}) }", "[§][0]",
			"{ inner: § }.inner", "structuredClone(§)", "JSON.parse(JSON.stringify(§))", "Object.fromEntries(Object.entries(§))",
			"[§].reduce((all, one) => ({ ...all, ...one }), {})", "new Map([[1, §]]).get(1)", "Object.create(§)", "(null ?? §)",
		))
	})
}

func (r *rewriter) wrapValue() {
	r.literal(func(literal string) string {
		return strings.NewReplacer("§", literal).Replace(r.pick(
			"(() => (§))()", "((value) => value)(§)", "((value = §) => value)()", "(({ ...rest }) => rest)(§)",
			"(function () { return arguments[0] })(§)",
			"((target) => { Object.assign(target, §); return target })({})", "new (class { value = § })().value",
			"({ get value() { return § } }).value",
			"((from, to) => { for (const key in from) to[key] = from[key]; return to })(§, {})", "((...all) => all.pop())(§)",
			"(function () { return this }).call(§)", "((value) => value).bind(null, §)()", "(function* () { yield § })().next().value",
		))
	})
}

// moveValue moves a literal to another file.
func (r *rewriter) moveValue() {
	name, header := r.fresh(), ""
	r.literal(func(literal string) string {
		forms := [][3]string{
			{"export const § = %s", "import { § } from './§.js'", "§"},
			{"export default () => (%s)", "import § from './§'", "§()"},
			{"module.exports = { value: %s }", "const § = require('./§')", "§.value"},
			{"exports.value = %s", "import * as § from './§.js'", "§.value"},
			{"globalThis.§ = %s", "import './§.js'", "§"},
		}
		form, fill := forms[r.IntN(len(forms))], strings.NewReplacer("§", name, "%s", literal)
		r.files[path.Join(path.Dir(r.name), name+".js")], header = fill.Replace(form[0]), fill.Replace(form[1])+"\n"
		return fill.Replace(form[2])
	})
	r.files[r.name] = header + r.files[r.name]
}

// moveImport gets a package through a file of the project.
func (r *rewriter) moveImport() {
	text := r.files[r.name]
	if found := regexp.MustCompile(`(?:from |require\()'([^.#][^']*)'`).FindAllStringSubmatchIndex(text, -1); found != nil {
		at, name := found[r.IntN(len(found))], r.fresh()
		form := r.pick("export * from '§'\nexport { default } from '§'", "module.exports = require('§')")
		if strings.HasPrefix(text[at[0]:], "require") {
			form = "const all = require('§')\nmodule.exports = all"
		}
		r.files[path.Join(path.Dir(r.name), name+".js")] = strings.ReplaceAll(form, "§", text[at[2]:at[3]])
		r.files[r.name] = text[:at[2]] + "./" + name + ".js" + text[at[3]:]
	}
}

// wrapBody puts all that follows the imports in a function.
func (r *rewriter) wrapBody() {
	text := r.files[r.name]
	if strings.Contains(text, "export") || strings.Contains(text, "namespace ") {
		return
	}
	imports := regexp.MustCompile(`(?m)^import .*\n`)
	form := r.pick(
		"async function main() {\n§\n}\nmain()", "export default async () => {\n§\n}", "setTimeout(async () => {\n§\n})",
		"new (class { async start() {\n§\n} })().start()", "try {\n§\n} finally {}",
	)
	form = strings.ReplaceAll(form, "main", r.fresh())
	r.files[r.name] = strings.Join(imports.FindAllString(text, -1), "") + ";" + strings.Replace(form, "§",
		imports.ReplaceAllString(text, ""), 1)
}

func (r *rewriter) transform(options api.TransformOptions) {
	options.Loader, options.TsconfigRaw = api.LoaderTS, `{"compilerOptions":{"experimentalDecorators":true}}`
	// What esbuild refuses, such as a top-level await in CommonJS, stays as it is.
	if result := api.Transform(r.files[r.name], options); len(result.Errors) == 0 {
		r.files[r.name] = string(result.Code)
	}
}

func (r *rewriter) rename() {
	// Without a format, esbuild keeps the names at the top level.
	format := api.FormatESModule
	if strings.Contains(r.files[r.name], "exports") {
		format = api.FormatCommonJS
	}
	r.transform(api.TransformOptions{Format: format, MinifyIdentifiers: true})
}

func (r *rewriter) toCommonJS() { r.transform(api.TransformOptions{Format: api.FormatCommonJS}) }

func (r *rewriter) minify() {
	r.transform(api.TransformOptions{MinifySyntax: true, MinifyWhitespace: true})
}

func (r *rewriter) toOldSyntax() { r.transform(api.TransformOptions{Target: api.ES2015}) }

func TestRewritingNeverClearsACaseThatIsInUse(t *testing.T) {
	const seed, rounds = 20261102, 6
	byHand := []func(*rewriter){(*rewriter).spread, (*rewriter).wrapValue, (*rewriter).moveValue, (*rewriter).moveImport,
		(*rewriter).wrapBody}
	byTool := []func(*rewriter){(*rewriter).rename, (*rewriter).toCommonJS, (*rewriter).minify, (*rewriter).toOldSyntax}
	apps := slices.DeleteFunc(readApps(t, "testdata/*/*.txtar"), func(a app) bool {
		return a.label != "meets" && a.status() != facts.InUse
	})
	random := rand.New(rand.NewPCG(seed, 0))
	verdicts := map[facts.UsageStatus]int{}
	for _, a := range apps {
		original := a.files
		for range rounds {
			r := &rewriter{Rand: random, files: maps.Clone(original)}
			apply := func(rewrites []func(*rewriter), times int) {
				for range times {
					names := slices.Sorted(maps.Keys(r.files))
					if r.name = names[r.IntN(len(names))]; strings.HasSuffix(r.name, "js") || strings.HasSuffix(r.name, ".ts") {
						rewrites[r.IntN(len(rewrites))](r)
					}
				}
			}
			apply(byHand, 1+r.IntN(3))
			apply(byTool, r.IntN(3))
			a.files = r.files
			status := a.judge(t).Status
			if verdicts[status]++; status == facts.NotInUse {
				t.Errorf("%s became not-in-use as:\n%v", a.name(), r.files)
			}
		}
	}
	// Answering unknown to everything would pass the test above.
	if t.Log(verdicts); verdicts[facts.InUse] < 2*verdicts[facts.UsageUnknown] {
		t.Errorf("too few rewritten cases were still found to be in use: %v", verdicts)
	}
}
