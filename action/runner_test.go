package action_test

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

// definition is action.yml. Decoding is strict, so the Action cannot use a key
// that this runner would pass over.
type definition struct {
	Name, Description string
	Branding          struct{ Icon, Color string }
	Inputs            map[string]struct{ Description, Default string }
	Outputs           map[string]struct{ Description, Value string }
	Runs              struct {
		Using string
		Steps []step
	}
}

type step struct {
	Name, ID, If, Shell, Run, Uses string
	Env, With                      map[string]string
	ContinueOnError                bool `yaml:"continue-on-error"`
}

func readDefinition(t *testing.T) definition {
	t.Helper()
	decoder := yaml.NewDecoder(strings.NewReader(readFile(t, filepath.Join(testenv.Root(t), "action.yml"))))
	decoder.KnownFields(true)
	var action definition
	must(t, decoder.Decode(&action))
	return action
}

// job stands in for GitHub's runner: it runs the Action's shell steps as they
// are, and plays the part of the actions that they use.
type job struct {
	t *testing.T
	// actionPath is where the runner unpacked the Action.
	actionPath, workspace, temp string
	env, inputs                 map[string]string
	// github holds that context, by dotted name.
	github map[string]string
	// cache outlives a run, and has the newest entry first.
	cache        []cacheEntry
	refuseUpload bool
	// earlierSteps, if set, plays the job's steps before the Action.
	earlierSteps func()
}

type cacheEntry struct{ key, folder string }

// result is what one run of the Action left behind.
type result struct {
	failed       bool
	log, summary string
	outputs      map[string]string
	// ran lists the names of the steps that were not skipped.
	ran     []string
	uploads []upload
}

type upload struct{ sarif, category, checkout, token string }

// values holds the expression contexts, by dotted name.
type values map[string]string

var (
	expression = regexp.MustCompile(`\$\{\{ ([\w.-]+) \}\}`)
	comparison = regexp.MustCompile(`^([\w.-]+) (==|!=) '(\w*)'$`)
)

func (v values) expand(t *testing.T, text string) string {
	t.Helper()
	if strings.Contains(expression.ReplaceAllString(text, ""), "${{") {
		t.Fatalf("the test runner cannot evaluate %q", text)
	}
	return expression.ReplaceAllStringFunc(text, func(match string) string {
		return v[expression.FindStringSubmatch(match)[1]]
	})
}

func (v values) holds(t *testing.T, condition string) bool {
	t.Helper()
	if condition == "" {
		return true
	}
	holds := true
	for term := range strings.SplitSeq(condition, " && ") {
		parts := comparison.FindStringSubmatch(term)
		if parts == nil {
			t.Fatalf("the test runner cannot evaluate %q", condition)
		}
		holds = holds && strings.EqualFold(v[parts[1]], parts[3]) == (parts[2] == "==")
	}
	return holds
}

func (j *job) run() *result {
	t := j.t
	t.Helper()
	action := readDefinition(t)
	// Each job has a new machine with the same paths.
	must(t, os.RemoveAll(j.temp))
	must(t, os.MkdirAll(j.temp, 0o755))
	if j.earlierSteps != nil {
		j.earlierSteps()
	}

	context := values{}
	for name, value := range j.github {
		context["github."+name] = value
	}
	for name, input := range action.Inputs {
		context["inputs."+name] = context.expand(t, input.Default)
	}
	for name, value := range j.inputs {
		if _, ok := action.Inputs[name]; !ok {
			t.Fatalf("the Action has no input %q", name)
		}
		context["inputs."+name] = value
	}

	r := &result{outputs: map[string]string{}}
	for _, s := range action.Runs.Steps {
		prefix := "steps." + s.ID + "."
		if r.failed || !context.holds(t, s.If) {
			context[prefix+"outcome"] = "skipped"
			continue
		}
		r.ran = append(r.ran, s.Name)
		perform := j.shell
		if s.Uses != "" {
			perform = j.standIn
		}
		outputs, ok := perform(s, context, r)
		for name, value := range outputs {
			context[prefix+"outputs."+name] = value
		}
		context[prefix+"outcome"] = "success"
		if !ok {
			context[prefix+"outcome"] = "failure"
			r.failed = !s.ContinueOnError
		}
	}
	for name, output := range action.Outputs {
		r.outputs[name] = context.expand(t, output.Value)
	}
	t.Logf("steps: %q\noutputs: %v\n%s", r.ran, r.outputs, r.log)
	return r
}

func (j *job) shell(s step, context values, r *result) (outputs map[string]string, ok bool) {
	t := j.t
	if s.Shell != "bash" || strings.Contains(s.Run, "${{") {
		t.Fatalf("step %q must use bash, and take its values through env", s.Name)
	}
	files := t.TempDir()
	script, output, summary := filepath.Join(files, "step.sh"), filepath.Join(files, "output"), filepath.Join(files, "summary")
	writeFile(t, script, s.Run)
	writeFile(t, output, "")
	writeFile(t, summary, "")
	variables, path := filepath.Join(j.temp, "commands", "set_env"), filepath.Join(j.temp, "commands", "add_path")
	writeFile(t, variables, "")
	writeFile(t, path, "")

	env := map[string]string{
		"CI":                  "true",
		"GITHUB_ACTIONS":      "true",
		"GITHUB_ACTION_PATH":  j.actionPath,
		"GITHUB_ENV":          variables,
		"GITHUB_PATH":         path,
		"GITHUB_EVENT_NAME":   j.github["event_name"],
		"GITHUB_OUTPUT":       output,
		"GITHUB_SHA":          j.github["sha"],
		"GITHUB_STEP_SUMMARY": summary,
		"GITHUB_WORKSPACE":    j.workspace,
		"RUNNER_TEMP":         j.temp,
	}
	maps.Copy(env, j.env)
	for name, value := range s.Env {
		env[name] = context.expand(t, value)
	}
	command := exec.Command("bash", "--noprofile", "--norc", "-e", "-o", "pipefail", script)
	command.Dir = j.workspace
	for name, value := range env {
		command.Env = append(command.Env, name+"="+value)
	}
	log, err := command.CombinedOutput()
	if exit := new(exec.ExitError); err != nil && !errors.As(err, &exit) {
		t.Fatal(err)
	}
	r.log += string(log)
	r.summary += readFile(t, summary)
	for line := range strings.Lines(readFile(t, variables)) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		j.env[name] = value
	}
	for line := range strings.Lines(readFile(t, path)) {
		j.env["PATH"] = strings.TrimSuffix(line, "\n") + string(os.PathListSeparator) + j.env["PATH"]
	}

	outputs = map[string]string{}
	for line := range strings.Lines(readFile(t, output)) {
		name, value, found := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		if !found {
			t.Fatalf("step %q wrote the malformed output %q", s.Name, line)
		}
		outputs[name] = value
	}
	return outputs, err == nil
}

func (j *job) standIn(s step, context values, r *result) (outputs map[string]string, ok bool) {
	t := j.t
	with := func(name string) string { return context.expand(t, s.With[name]) }
	switch name, _, _ := strings.Cut(s.Uses, "@"); name {
	case "actions/setup-go":
		j.env["PATH"] += string(os.PathListSeparator) + filepath.Dir(testenv.Tool(t, "go"))
	case "actions/cache/restore":
		i := slices.IndexFunc(j.cache, func(e cacheEntry) bool { return e.key == with("key") })
		exact := i >= 0
		if !exact && with("restore-keys") != "" {
			i = slices.IndexFunc(j.cache, func(e cacheEntry) bool { return strings.HasPrefix(e.key, with("restore-keys")) })
		}
		if i >= 0 {
			must(t, os.CopyFS(with("path"), os.DirFS(j.cache[i].folder)))
			return map[string]string{"cache-hit": strconv.FormatBool(exact), "cache-matched-key": j.cache[i].key}, true
		}
	case "actions/cache/save":
		if slices.ContainsFunc(j.cache, func(e cacheEntry) bool { return e.key == with("key") }) {
			t.Errorf("cache key %q is saved twice", with("key"))
		}
		j.cache = slices.Insert(j.cache, 0, cacheEntry{with("key"), t.TempDir()})
		must(t, os.CopyFS(j.cache[0].folder, os.DirFS(with("path"))))
	case "github/codeql-action/upload-sarif":
		if j.refuseUpload {
			return nil, false
		}
		r.uploads = append(r.uploads, upload{readFile(t, with("sarif_file")), with("category"), with("checkout_path"), with("token")})
	default:
		t.Fatalf("the test runner has no stand-in for %s", s.Uses)
	}
	return nil, true
}

// commands lists the log's lines that GitHub's runner would obey.
func (r *result) commands() []string {
	var commands []string
	resume := ""
	for line := range strings.Lines(r.log) {
		line = strings.TrimSpace(line)
		if token, stop := strings.CutPrefix(line, "::stop-commands::"); stop && resume == "" {
			resume = "::" + token + "::"
		} else if line == resume {
			resume = ""
		} else if resume == "" && (strings.HasPrefix(line, "::") || strings.Contains(line, "##[")) {
			commands = append(commands, line)
		}
	}
	return commands
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o644))
}
