package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
	"github.com/fscan-dev/fscan/internal/fix"
	"github.com/fscan-dev/fscan/internal/render/dbstatus"
	"github.com/fscan-dev/fscan/internal/render/explain"
	"github.com/fscan-dev/fscan/internal/scan"
	"github.com/fscan-dev/fscan/report"
)

var release = flag.Bool("release", false, "record today's flags, JSON fields and Action inputs as released")

// TestReleasedContractHolds checks that all of testdata/released.txt is still there.
// Things may be added.
func TestReleasedContractHolds(t *testing.T) {
	lines := commandContract((&app{stdout: io.Discard, stderr: io.Discard}).rootCommand())
	lines = append(lines, fmt.Sprint("exit ", exitOK, exitBlocked, exitFailed, exitIncomplete))
	for command, output := range map[string]reflect.Type{
		"scan": reflect.TypeFor[report.Report](), "list": reflect.TypeFor[scan.Listing](), "fix": reflect.TypeFor[fix.Result](),
		"explain": reflect.TypeFor[explain.Explanation](), "db status": reflect.TypeFor[dbstatus.Status](),
	} {
		lines = append(lines, jsonContract("json "+command+" ", output)...)
	}
	lines = append(lines, actionContract(t)...)
	slices.Sort(lines)

	file := filepath.Join("testdata", "released.txt")
	if *release {
		testenv.Files{file: strings.Join(lines, "\n") + "\n"}.Write(t, ".")
	}
	released, err := os.ReadFile(file)
	if err != nil || len(released) == 0 {
		t.Fatalf("%s is missing or empty: %v", file, err)
	}
	for line := range strings.Lines(string(released)) {
		if _, found := slices.BinarySearch(lines, strings.TrimSuffix(line, "\n")); !found {
			t.Errorf("released, and now gone or changed: %s", line)
		}
	}
}

func commandContract(command *cobra.Command) []string {
	lines := []string{"command " + command.CommandPath()}
	add := func(f *pflag.Flag) {
		lines = append(lines, fmt.Sprintf("flag %s --%s %s short=%q default=%q bare=%q",
			command.CommandPath(), f.Name, f.Value.Type(), f.Shorthand, f.DefValue, f.NoOptDefVal))
	}
	command.LocalFlags().VisitAll(add)
	for _, sub := range command.Commands() {
		lines = append(lines, commandContract(sub)...)
	}
	return lines
}

// jsonContract gives the path and kind of every value, and whether it may be absent.
func jsonContract(path string, t reflect.Type) []string {
	switch {
	case t == reflect.TypeFor[time.Time]():
		return []string{path + " time"}
	case t.Kind() == reflect.Pointer:
		return jsonContract(path, t.Elem())
	case t.Kind() == reflect.Slice:
		return jsonContract(path+"[]", t.Elem())
	case t.Kind() != reflect.Struct:
		return []string{path + " " + t.Kind().String()}
	}
	var lines []string
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Anonymous && name == "":
			lines = append(lines, jsonContract(path, field.Type)...)
		case field.IsExported() && name != "-" && strings.HasPrefix(options, "omit"):
			lines = append(lines, jsonContract(path+"."+name+"?", field.Type)...)
		case field.IsExported() && name != "-":
			lines = append(lines, jsonContract(path+"."+name, field.Type)...)
		}
	}
	return lines
}

func actionContract(t *testing.T) []string {
	var action struct {
		Inputs  map[string]struct{ Default string }
		Outputs map[string]struct{}
	}
	text, err := os.ReadFile(filepath.Join(testenv.Root(t), "action.yml"))
	if err == nil {
		err = yaml.Unmarshal(text, &action)
	}
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for name, input := range action.Inputs {
		lines = append(lines, fmt.Sprintf("action input %s default=%q", name, input.Default))
	}
	for name := range action.Outputs {
		lines = append(lines, "action output "+name)
	}
	return lines
}
