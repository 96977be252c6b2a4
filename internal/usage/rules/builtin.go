package rules

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

//go:embed builtin
var embedded embed.FS

// sharedFile holds the packages and ways, which any rule may use. The other files hold the rules of one package each.
const sharedFile = "builtin/ways.yaml"

// builtinFiles holds, by name, a function that decodes the file when it is first needed.
var builtinFiles = sync.OnceValue(func() map[string]func() *file {
	files := map[string]func() *file{}
	_ = fs.WalkDir(embedded, "builtin", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = sync.OnceValue(func() *file { return mustDecode(name) })
		}
		return err
	})
	return files
})

// mustDecode makes no checks, since a test makes them all.
func mustDecode(name string) *file {
	text, _ := embedded.ReadFile(name)
	var f file
	if err := yaml.Unmarshal(text, &f); err != nil {
		panic(err)
	}
	return &f
}

func shared() *file { return builtinFiles()[sharedFile]() }

// builtinRules returns those in the file of a package. Other builds of it, such as lodash-es and lodash.get, share that file.
func builtinRules(pkg string) []*Rule {
	original, _, _ := strings.Cut(strings.TrimSuffix(pkg, "-es"), ".")
	for _, name := range []string{pkg, original} {
		if load := builtinFiles()["builtin/packages/"+name+".yaml"]; load != nil {
			return load().Rules
		}
	}
	return nil
}

func builtinNames() []string { return slices.Sorted(maps.Keys(builtinFiles())) }

// Builtin decodes and checks every built-in rule.
func Builtin() ([]*Rule, error) {
	var all []*Rule
	for _, name := range builtinNames() {
		text, _ := embedded.ReadFile(name)
		f, err := decode(text)
		if err == nil {
			err = new(Set).checkWays(f)
		}
		if err != nil {
			return nil, located(name, err)
		}
		if name != sharedFile && (f.Ways != nil || f.Packages != nil) {
			return nil, fmt.Errorf("%s: packages and ways belong in %s", name, sharedFile)
		}
		all = append(all, f.Rules...)
	}
	return all, nil
}
