package rules

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

func readProjectFile(t *testing.T, name string) string {
	text, err := os.ReadFile(filepath.Join(testenv.Root(t), name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestTheSchemaAcceptsTheBuiltinRulesAndTheManualsExamples(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile(filepath.Join(testenv.Root(t), "schema", "usage-rules.schema.json"))
	if err != nil {
		t.Fatal(err)
	}
	var texts []string
	examples := regexp.MustCompile("(?s)```yaml\n((?:rules|ways):.*?)```")
	for _, example := range examples.FindAllStringSubmatch(readProjectFile(t, "docs/usage.md"), -1) {
		if _, err := new(Set).With("example", []byte(example[1])); err != nil {
			t.Error(err)
		}
		texts = append(texts, example[1])
	}
	if len(texts) == 0 {
		t.Error("the manual has no example")
	}
	for _, name := range builtinNames() {
		text, _ := embedded.ReadFile(name)
		texts = append(texts, string(text))
	}
	for _, text := range texts {
		var document any
		if err := yaml.Unmarshal([]byte(text), &document); err != nil {
			t.Fatal(err)
		}
		if err := schema.Validate(document); err != nil {
			t.Error(err)
		}
	}
}

func TestTheSchemaAndTheManualHaveEveryKey(t *testing.T) {
	var schema struct {
		Defs map[string]struct {
			Properties map[string]jsontext.Value `json:"properties"`
		} `json:"$defs"`
	}
	if err := json.Unmarshal([]byte(readProjectFile(t, "schema/usage-rules.schema.json")), &schema); err != nil {
		t.Fatal(err)
	}
	manual := readProjectFile(t, "docs/usage.md")
	for _, format := range []reflect.Type{reflect.TypeFor[Rule](), reflect.TypeFor[Condition](), reflect.TypeFor[Test](),
		reflect.TypeFor[Package]()} {
		listed := schema.Defs[strings.ToLower(format.Name())].Properties
		for field := range format.Fields() {
			if key := field.Tag.Get("yaml"); key != "" && (listed[key] == nil || !strings.Contains(manual, "`"+key+"`")) {
				t.Errorf("the schema or the manual lacks %s", key)
			}
			delete(listed, field.Tag.Get("yaml"))
		}
		if len(listed) > 0 {
			t.Errorf("the schema has keys that %s does not", format.Name())
		}
	}
}

const head = "rules:\n  - ids: X-1\n    package: a\n    kind: call\n    trigger: It is called.\n"

func TestErrorsNameTheLineAndTheRemedy(t *testing.T) {
	for text, want := range map[string]string{
		"":                               `r.yaml:1: the file is empty; list rules`,
		"rules:\n  - ids: [":             `r.yaml:2: `,
		"rules:\n  - package: @a/b":      `r.yaml:2: found character that cannot start any token; correct the YAML, and put names that start with @`,
		"rules:\n  - ids: X-1":           `r.yaml:2: the rule is incomplete; give it`,
		head:                             `r.yaml:2: a rule of kind call needs a condition; add "when"`,
		head + "    frim: true":          `r.yaml:6: unknown key "frim"; use one of: ids, package`,
		head + "    firm: perhaps":       `r.yaml:6: this value has the wrong type`,
		head + "    when:":               `r.yaml:6: this value is empty`,
		head + "    when: { any: [] }":   `r.yaml:6: this value is empty`,
		head + "    when: { on: a }":     `r.yaml:6: a condition needs exactly one of`,
		head + "    when: { use: a/b }":  `r.yaml:6: "a/b" names no export; write it as`,
		head + "    when: { way: nope }": `r.yaml:6: there is no way called "nope"; define it`,

		head + "    when: { method: a.b }":                        `r.yaml:6: "a.b" is no member's name`,
		head + "    when: { command: '(' }":                       `r.yaml:6: "(" is not a regular expression`,
		head + "    when: { call: a, where: { option: b } }":      `r.yaml:6: this tests nothing; add`,
		head + "    when: { call: a, where: { is: big } }":        `r.yaml:6: a value cannot be "big"; use one of`,
		head + "    when: { use: a, where: { is: truthy } }":      `r.yaml:6: this condition has no values to test`,
		head + "    when: { call: a, where: { equals: [[1]] } }":  `r.yaml:6: this is not a constant`,
		"ways:\n  a: [{ use: a, own-input: true, unsure: Hm. }]":  `r.yaml:2: an unsure match says nothing of its input`,
		"ways:\n  a: [{ all: [{ use: a, own-input: true }] }]":    `r.yaml:2: "own-input" stands inside "all" or "if"; move it`,
		"ways:\n  a: &x [{ use: a }]\n  b: *x":                    `r.yaml:3: YAML aliases are not read`,
		"ways:\n  a: [{ way: b }]\n  b: [{ way: a }, { way: b }]": `r.yaml:2: this has more than 1000 conditions, or a way that includes itself`,
	} {
		if _, err := new(Set).With("r.yaml", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestAnAddedRuleWinsAndChangesNoOtherSet(t *testing.T) {
	builtin := new(Set)
	added, err := builtin.With("r.yaml", []byte("rules: [{ ids: cve-2021-23337, package: lodash, kind: other, trigger: Ours. }]"))
	if err != nil {
		t.Fatal(err)
	}
	ids := []string{"GHSA-35jh-r3h4-6jhm", "CVE-2021-23337"}
	if added.Find("lodash", ids).Trigger != "Ours." || builtin.Find("lodash", ids).Trigger == "Ours." || added.Find("other", ids) != nil {
		t.Error("the wrong rule was found")
	}
}
