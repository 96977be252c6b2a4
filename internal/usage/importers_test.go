package usage_test

import (
	"cmp"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/render/evidence"
	"github.com/fscan-dev/fscan/internal/usage"
)

const rulesOnFlawed = `
rules:
  - {ids: call, package: flawed, kind: call, trigger: T., workaround: W., firm: true, when: {call: "flawed:bad"}}
  - {ids: use, package: flawed, kind: always, trigger: T., workaround: W., firm: true}
  - {ids: result, package: flawed, kind: call, trigger: T., workaround: W., firm: true, when: {call: "flawed:create().bad"}}
  - {ids: method, package: flawed, kind: call, trigger: T., workaround: W., firm: true, when: {method: flawedMethod}}
  - ids: option
    package: flawed
    kind: option
    trigger: T.
    workaround: W.
    firm: true
    when: {call: "flawed:good", where: {option: risky, is: truthy}}
  - ids: halves
    package: flawed
    kind: call
    trigger: T.
    workaround: W.
    firm: true
    when: {all: [{call: "flawed:good"}, {method: flawedMethod}]}
  - {ids: parent, package: flawed, kind: call, trigger: T., workaround: W., firm: true, when: {call: "other:bad", through: other}}
  - {ids: modelled, package: flawed, kind: call, trigger: T., workaround: W., firm: true, when: {call: "inner:bad", through: inner}}
`

// importerCase is an app that depends on outer, which depends on inner, which depends on flawed.
type importerCase struct {
	// rule is "call" unless it is given. Without code for outer there is no such package.
	rule, app, outer, inner string
	files                   map[string]string
	want                    facts.UsageStatus
	reason                  string
	// lines are those that the evidence starts with.
	lines string
}

func (c importerCase) check(t *testing.T) {
	t.Helper()
	entries := map[string]entry{
		"":                    {Dependencies: needs("outer", "inner")},
		"node_modules/outer":  {Name: "outer", Version: "1.0.0", Dependencies: needs("inner")},
		"node_modules/inner":  {Name: "inner", Version: "1.0.0", Dependencies: needs("flawed")},
		"node_modules/flawed": {Name: "flawed", Version: "1.0.0"},
	}
	if c.outer == "" {
		entries[""] = entry{Dependencies: needs("inner")}
		delete(entries, "node_modules/outer")
	}
	files := map[string]string{
		"app.js": cmp.Or(c.app, "require('inner')"), "node_modules/outer/index.js": c.outer, "node_modules/inner/index.js": c.inner,
		"node_modules/flawed/index.js": "",
	}
	maps.Copy(files, c.files)
	got := judgeInstalled(t, entries, files, cmp.Or(c.rule, "call"))
	var lines []string
	for _, e := range got.Evidence {
		lines = append(lines, fmt.Sprintf("%s:%d", strings.TrimPrefix(e.Path, "node_modules/"), e.Line))
	}
	if got.Status != c.want || !strings.Contains(got.Reason, c.reason) || !strings.HasPrefix(strings.Join(lines, " "), c.lines) {
		t.Errorf("got %+v", got)
	}
}

// judgeInstalled gives a manifest to each package that has an index.js among files.
func judgeInstalled(t *testing.T, entries map[string]entry, files map[string]string, rule string) facts.Usage {
	t.Helper()
	for dir, e := range entries {
		if _, isInstalled := files[dir+"/index.js"]; isInstalled {
			manifest, _ := json.Marshal(e)
			files[dir+"/package.json"] = string(manifest)
		}
	}
	fsys, graph := locked(t, entries, files)
	rules, err := usage.BuiltinRules().With("rules.yaml", []byte(rulesOnFlawed))
	if err != nil {
		t.Fatal(err)
	}
	query := usage.Query{Package: "flawed", Version: "1.0.0", IDs: []string{rule}}
	verdicts, err := usage.ForLockfile(fsys, graph, rules).Judge(t.Context(), []usage.Query{query})
	if err != nil {
		t.Fatal(err)
	}
	return evidence.Usage(verdicts[0])
}

// Each shape exports run, which calls MEMBER of the flawed package.
func TestShapesOfPublishedCode(t *testing.T) {
	const plainImport = "const f = require('flawed');\n"
	for name, shape := range map[string]string{
		"TypeScript": `const f_1 = __importDefault(require("flawed")); exports.run = void 0;
			function run() { (0, f_1.default.MEMBER)() } exports.run = run`,
		"tslib":  `const f = (0, tslib_1.__importStar)(require("flawed")); exports.run = () => (0, f.MEMBER)()`,
		"a star": `__exportStar(require("./part"), exports)`,
		"a getter": `var p = require("./part");
			Object.defineProperty(exports, "run", { enumerable: true, get: function () { return p.run } })`,
		"old Babel": `var _f = require("flawed"), _f2 = _interopRequireDefault(_f); exports.run = function () { _f2.default.MEMBER() }`,
		"esbuild": `var all = {}; __export(all, { run: () => run }); module.exports = __toCommonJS(all);
			var import_f = __toESM(require("flawed")); function run() { (0, import_f.MEMBER)() }`,
		"Rollup": `var f = require('flawed'), g = require('fs');
			function _interopDefaultLegacy(e) { return e && 'default' in e ? e : { 'default': e } }
			var f__default = _interopDefaultLegacy(f), g__default = _interopDefaultLegacy(g);
			exports.run = function () { g__default["default"].bad(); f__default["default"].MEMBER() }`,
		"UMD": `(function (root, factory) { typeof exports === 'object' ? factory(exports, require('flawed'))
			: factory(root.a = {}, root.f) })
			(this, function (exports, f) { exports.run = function () { f.MEMBER() } })`,
		"a lazy require": `function f() { const data = require('flawed'); return data } exports.run = () => f().MEMBER()`,
		"a constructor": `function A() { if (!(this instanceof A)) return new A(); this.f = require('flawed') }
			A.prototype.go = function () { this.f.MEMBER() }; exports.run = function () { new A().go() }`,
		"a command that returns early": "#!/usr/bin/env node\n" + plainImport + "exports.run = () => f.MEMBER()\nreturn",
		"import assertions":            "import a from './package.json' assert { type: 'json' }\nimport f from 'flawed'\nexport const run = () => f.MEMBER()",
		"async, compiled": `exports.run = function () {
			return __awaiter(this, void 0, void 0, function* () { const f = yield Promise.resolve(require('flawed')); f.MEMBER() }) }`,
		"UMD with AMD": `(function (factory) { if (typeof define === 'function') define(['flawed'], factory)
			else module.exports = factory(require('flawed')) })
			(function (f) { return { run: function () { f.MEMBER() } } })`,
		"minified": plainImport + "exports.run=()=>f.MEMBER();" + strings.Repeat("exports.a=1;", 1000),
	} {
		t.Run(name, func(t *testing.T) {
			for member, want := range map[string]facts.UsageStatus{"good": facts.NotInUse, "bad": facts.InUse} {
				part := plainImport + "exports.run = () => f." + member + "()"
				importerCase{
					app: "require('inner').run()", inner: strings.ReplaceAll(shape, "MEMBER", member), want: want,
					files: map[string]string{"node_modules/inner/part.js": part},
				}.check(t)
			}
		})
	}
}

func TestInstalledImporters(t *testing.T) {
	const (
		f        = "const f = require('flawed')\n"
		callsRun = "const inner = require('inner')\ninner.run()"
		mayMeet  = "A line of inner meets"
	)
	for name, c := range map[string]importerCase{
		"on load": {inner: f + "f.bad()", want: facts.InUse, lines: "app.js:1 inner/index.js:2"},
		"hop by hop": {
			app: "const { Outer } = require('outer')\nnew Outer().start()", outer: "exports.Outer = class {\nstart() { require('inner').run() } }",
			inner: f + "function go() {\nf.bad() }\nexports.run = () => go()", want: facts.InUse, lines: "app.js:2 outer/index.js:2 inner/index.js:3",
		},
		"an export that is not called": {app: callsRun, inner: f + "exports.run = () => {}; exports.other = () => f.bad()", reason: mayMeet},
		"the place to look": {
			app: "require('outer')", outer: "\nrequire('inner')", inner: f + "exports.run = () => f.bad()", reason: mayMeet,
			lines: "app.js:1 outer/index.js:2 inner/index.js:2",
		},
		"behind a condition":    {app: callsRun, inner: f + "exports.run = o => { if (o) f.bad() }", reason: mayMeet},
		"after an early return": {app: callsRun, inner: f + "exports.run = o => { if (!o) return; f.bad() }", reason: mayMeet},
		"behind an operator":    {app: callsRun, inner: f + "exports.run = o => o && f.bad()", reason: mayMeet},
		"in a callback":         {app: callsRun, inner: f + "exports.run = o => o.forEach(() => f.bad())", reason: mayMeet},
		"in a getter":           {inner: f + "module.exports = { get a() { return f.bad() } }", reason: mayMeet},
		"in a field":            {inner: f + "module.exports = class { a = f.bad() }", reason: mayMeet},
		"loaded under a condition": {
			app: "require('outer')", outer: "if (process.env.A) require('inner')", inner: f + "f.bad()", reason: mayMeet,
		},
		"a file that is not loaded": {
			inner: f + "f.good()", files: map[string]string{"node_modules/inner/cli.js": f + "f.bad()"}, want: facts.NotInUse,
		},
		"a mere mention":          {rule: "use", inner: f + "const g = _interopRequireDefault(f)", reason: mayMeet},
		"exported again":          {inner: "module.exports = require('flawed')", reason: "could be followed"},
		"handed to other code":    {inner: f + "exports.run = other => other(f)", reason: "could be followed"},
		"an object that escapes":  {rule: "result", inner: f + "exports.run = () => f.create()", reason: "handed to other code"},
		"options from its caller": {rule: "option", inner: f + "exports.run = o => f.good(o)", reason: "comes from"},
		"options of its own":      {rule: "option", inner: f + "exports.run = () => f.good({ risky: false })", want: facts.NotInUse},
		"an option that a condition picks": {
			rule: "option", app: callsRun, inner: f + "exports.run = o => f.good(o ? { risky: true } : {})", reason: mayMeet,
		},
		"a file that others import too": {
			app: "require('inner'); require('inner/part')", inner: "require('./part').f.good()", reason: "could be followed",
			files: map[string]string{"node_modules/inner/part.js": "exports.f = require('flawed')"},
		},
		"a borrowed this": {inner: f + "function go() { this.f.bad() }\ngo.call({ f })", reason: "could be followed"},
		"a prototype under another name": {
			inner: f + "function A() { this.f = f }\nconst p = A.prototype\np.go = function () { this.f.bad() }\nnew A().go()", reason: "could be followed",
		},
		"inheritance": {
			inner:  f + "function A() { this.f = f }\nA.prototype.a = 1\nfunction B() { A.call(this) }\nB.prototype.go = function () { this.f.bad() }",
			reason: "could be followed",
		},
		"a dependent that may load more of it": {outer: "require('inner/cli')", inner: f + "f.good()", reason: "used by inner"},
		"an object that the app hands it": {
			rule: "result", app: "require('inner').run(require('flawed').create())", inner: "exports.run = o => o.bad()", reason: "may come back",
		},
		"a tag in Pug": {
			inner: f + "f.good()", app: "require('inner'); require('flawed')", files: map[string]string{"a.pug": "bad(a=1)"}, want: facts.NotInUse,
		},
		"loaded for its effect": {inner: "require('flawed')", reason: "has an effect"},
		"a patch on load": {
			inner: f + "f.good()", reason: "has an effect",
			files: map[string]string{"node_modules/flawed/index.js": "const req = require('http').IncomingMessage.prototype\nreq.a = () => {}"},
		},
		"an inner file": {
			inner: "require('flawed/lib/worse')()", files: map[string]string{"node_modules/flawed/lib/worse.js": ""}, reason: "could be followed",
		},
		"a computed name": {inner: "exports.run = name => require(name)", reason: "computed"},
		"a broken file":   {inner: f + "f.good(", reason: "syntax error"},
		"a method further up": {
			rule: "method", app: "require('outer')", outer: "require('inner'); exports.a = r => r.flawedMethod()", inner: f + "f.good()", reason: "A line of outer",
		},
		"halves in two places": {
			rule: "halves", app: "require('inner')\nexports.a = r => r.flawedMethod()", inner: f + "f.good()", want: facts.InUse,
		},
		"a rule on another parent":    {rule: "parent", inner: f + "f.good()", reason: "No rule says how flawed is used by inner"},
		"a modelled dependent stands": {rule: "modelled", inner: f + "f.bad()", want: facts.NotInUse},
	} {
		c.want = cmp.Or(c.want, facts.UsageUnknown)
		t.Run(name, c.check)
	}
}

func TestDependentsThatAreNotRead(t *testing.T) {
	const usesGood = "require('flawed').good()\n"
	for name, c := range map[string]struct {
		files  map[string]string
		want   facts.UsageStatus
		reason string
	}{
		"a tool is left out":    {map[string]string{"app.js": usesGood}, facts.NotInUse, "Its use by tool"},
		"the app loads it":      {map[string]string{"app.js": usesGood + "require('tool')"}, facts.UsageUnknown, "used by tool"},
		"only the tool uses it": {map[string]string{"app.js": ""}, facts.UsageUnknown, "used by tool"},
		"it is absent": {
			map[string]string{"app.js": usesGood + "require('tool')", "node_modules/flawed/index.js": ""}, facts.UsageUnknown, "used by tool",
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := judgeInstalled(t, map[string]entry{
				"":                    {Dependencies: needs("flawed"), DevDependencies: needs("tool")},
				"node_modules/tool":   {Name: "tool", Version: "1.0.0", Dependencies: needs("flawed")},
				"node_modules/flawed": {Name: "flawed", Version: "1.0.0"},
			}, c.files, "call")
			if got.Status != c.want || !strings.Contains(got.Reason, c.reason) {
				t.Errorf("got %+v", got)
			}
		})
	}
}

// An old database layer loads a driver by a computed path, and leaves it to the project to declare what the driver imports.
func TestAnUndeclaredImportInAFileThatIsLoadedByName(t *testing.T) {
	got := judgeInstalled(t, map[string]entry{
		"":                    {Dependencies: needs("flawed", "layer")},
		"node_modules/layer":  {Name: "layer", Version: "1.0.0"},
		"node_modules/flawed": {Name: "flawed", Version: "1.0.0"},
	}, map[string]string{
		"app.js": "require('layer')", "node_modules/flawed/index.js": "",
		"node_modules/layer/index.js":     "module.exports = name => require('./drivers/' + name)",
		"node_modules/layer/drivers/a.js": "require('flawed').bad()",
	}, "call")
	if got.Status != facts.UsageUnknown || !strings.Contains(got.Reason, "A line of layer") {
		t.Errorf("got %+v", got)
	}
}
