package policy

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

func TestSchemaAgreesWithTheReader(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile(filepath.Join(testenv.Root(t), "schema", "fscan.schema.json"))
	if err != nil {
		t.Fatal(err)
	}
	sameKeys := func(schema *jsonschema.Schema, keys []string) {
		if got := slices.Sorted(maps.Keys(schema.Properties)); !slices.Equal(got, slices.Sorted(slices.Values(keys))) {
			t.Errorf("the schema has %v, the reader %v", got, keys)
		}
	}
	sameKeys(schema, configKeys())
	sameKeys(schema.Properties["ignore"].Items.(*jsonschema.Schema), ignoreKeys())
	sameKeys(schema.Properties["grace"], graceKeys())

	whole, err := os.ReadFile("testdata/v1/.fscan.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for text, valid := range map[string]bool{
		string(whole): true, "omit: dev": true, "fail-on: severe": false, "ignore: [{id: X}]": false, "failon: low": false, "version: 2": false,
		"grace: {critical: 0, high: 2w}": true, "grace: {high: 30}": false, "ignore: [{id: X, reason: r, justification: unused}]": false,
	} {
		var value any // The validator takes untyped values.
		if err := yaml.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		if err := schema.Validate(value); (err == nil) != valid {
			t.Errorf("%q: %v", text, err)
		}
	}
}
