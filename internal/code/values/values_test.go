package values_test

import (
	"slices"
	"testing"
	"testing/fstest"

	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/code/values"
)

func TestAnyFolderCanBeFollowedWithoutRulesOrAFramework(t *testing.T) {
	tree := source.New(fstest.MapFS{
		"tsconfig.json":   {Data: []byte(`{"compilerOptions": {"paths": {"#/*": ["lib/*"]}}, /* a comment */}`)},
		"main.ts":         {Data: []byte("import { settings } from '#/settings'\nexport default settings.host")},
		"lib/settings.js": {Data: []byte("exports.settings = { host: 'example' + '.com' }")},
	})
	if err := tree.Read(t.Context(), []string{"."}); err != nil {
		t.Fatal(err)
	}
	solver := values.NewSolver(t.Context(), values.NewProgram(tree, values.NoFramework{}, nil), false)
	found := solver.Of(solver.Module(tree.FileAt("main")).Exported("default").In[0])
	if !slices.ContainsFunc(found, func(v values.Value) bool { return v.Kind == values.Constant && v.Text == "example.com" }) {
		t.Errorf("got %+v", found)
	}
}
