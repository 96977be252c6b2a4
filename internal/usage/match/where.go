package match

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/syntax"
	"github.com/fscan-dev/fscan/internal/code/values"
	"github.com/fscan-dev/fscan/internal/usage/fastify"
	"github.com/fscan-dev/fscan/internal/usage/rules"
	"github.com/fscan-dev/fscan/internal/usage/verdict"
)

// trial is the testing of one site.
type trial struct {
	*Matcher
	condition *rules.Condition
	site      site
	// ownCalls are all the condition's sites. Handing options to them is what is being tested, and no escape.
	ownCalls map[*syntax.Node]bool
}

// finding is the answer to a test, and the value that decides it.
type finding struct {
	truth values.Truth
	// name is the option or argument that has the value.
	name  string
	value values.Value
}

func (m *Matcher) decideSite(t *trial, tests []*rules.Test) Outcome {
	here := m.mark(t.site.node, t.site.what)
	result := finding{truth: values.Yes}
	if len(tests) > 0 || t.condition.Under != "" {
		result = t.test(&rules.Test{All: tests}, t.options(), "")
	}
	var outcome Outcome
	switch {
	case result.truth == values.No, result.truth == values.Maybe && t.site.farFetched:
		if !t.site.farFetched {
			outcome.Misses = []Mark{here}
		}
	case t.site.isRuledOut != nil && t.site.isRuledOut():
	case result.truth == values.Maybe:
		name := cmp.Or(result.name, "the options")
		reason := verdict.Reason{Code: verdict.ValueNotKnown, Subject: name, Detail: result.value.Origin()}
		if result.value.IsUndefined() {
			reason = verdict.MaybeSet.About(name)
		}
		outcome.doubt(here, reason)
		if from := result.value.Node; from != nil && from.Module.Namespace != nil {
			outcome.doubt(m.mark(from, "is where "+name+" is lost sight of"), reason)
		}
	default:
		outcome = Outcome{Truth: values.Yes, Hits: [][]Mark{m.explain(result, here)}}
		if t.site.unsure.Code != verdict.None {
			outcome.weaken(t.site.unsure)
		} else if t.site.mixedUp.Code != verdict.None && len(tests) > 0 {
			outcome.weaken(t.site.mixedUp)
		}
		t.confirm(&outcome, result.value)
	}
	return outcome
}

// explain returns the lines of a hit, starting with the one that decides it.
func (m *Matcher) explain(result finding, here Mark) []Mark {
	v, isArgument := result.value, strings.HasPrefix(result.name, "argument")
	switch {
	case result.name == "":
	case v.IsUndefined():
		here.What += " without " + result.name
	case v.IsOpen() || (v.Kind == values.Partial && isArgument):
		here.What += ", where " + result.name + " is not a constant"
	case isArgument:
		here.What += " with " + show(v)
		return []Mark{here, m.mark(v.Node, "gives that value")}
	default:
		return []Mark{m.mark(v.Node, "sets "+result.name+": "+show(v)), here}
	}
	return []Mark{here}
}

// show spells a value for a report. A long string is cut, and one that may hold a password is left out.
func show(v values.Value) string {
	const maxShown = 40
	switch {
	case v.Is(syntax.Function):
		return "a function"
	case v.Is(syntax.Array):
		return "[…]"
	case v.Kind == values.Own:
		return "{…}"
	case v.Type != syntax.String:
		return v.Text
	case strings.Contains(v.Text, "@"):
		return "'…'"
	}
	text := []rune(strings.ReplaceAll(v.Text, values.Gap, "…"))
	if len(text) > maxShown {
		text = append(text[:maxShown], '…')
	}
	return "'" + string(text) + "'"
}

func (t *trial) unknown(origin string) []values.Value {
	return []values.Value{{Kind: values.Unknown, Text: origin, Node: t.site.node}}
}

func (t *trial) argument(i int) []values.Value {
	arguments := t.site.arguments
	switch {
	case slices.Contains(arguments[:min(i+1, len(arguments))], nil):
		return t.unknown("a spread of arguments")
	case i >= len(arguments):
		return []values.Value{{Type: syntax.Undefined, Text: "undefined", Node: t.site.node}}
	}
	return t.known(t.Solver.Of(arguments[i]))
}

// known copies found, less what the condition's own calls might write. No value at all is not taken as proof of anything.
func (t *trial) known(found []values.Value) []values.Value {
	if len(found) == 0 {
		return t.unknown("code that could not be followed")
	}
	return slices.DeleteFunc(slices.Clone(found), t.isOwnChange)
}

func (t *trial) isOwnChange(v values.Value) bool {
	return v.Kind == values.Changed && v.Text == "" && t.ownCalls[v.Node]
}

func (t *trial) options() []values.Value {
	c := t.condition
	options := slices.DeleteFunc(t.argument(c.Options), func(v values.Value) bool { return slices.Contains(c.Except, v.Package) })
	if c.Under != "" {
		options = slices.DeleteFunc(t.at(options, strings.Split(c.Under, ".")), func(v values.Value) bool {
			return v.Truthy() == values.No
		})
	}
	if c.File != nil {
		// A file of settings may export a function that returns them.
		for i, v := range options {
			if v.Is(syntax.Function) {
				options[i] = t.unknown("a function")[0]
			}
		}
	}
	return options
}

// at follows a path of keys from each of objects. The key * is every key or element, and [] is
// every element of an array, or else the value itself.
func (t *trial) at(objects []values.Value, keys []string) []values.Value {
	for _, key := range keys {
		var next []values.Value
		for _, object := range objects {
			switch {
			case key == "[]" && !object.Is(syntax.Array), key != "*" && object.Type == syntax.Absent:
				next = append(next, object)
			case key == "[]" || key == "*":
				if object.Kind == values.Own || object.MayBeObject() {
					next = append(next, t.Solver.Property(object, syntax.AnyKey)...)
				}
			case object.Type == syntax.String:
				// A method of strings, such as match, is no option.
				next = append(next, values.Value{Type: syntax.Absent, Node: object.Node})
			default:
				next = append(next, t.known(t.Solver.Property(object, key))...)
			}
		}
		objects = slices.DeleteFunc(next, t.isOwnChange)
	}
	return objects
}

// test decides whether one of the values that test leads to, from subjects, passes it.
func (t *trial) test(test *rules.Test, subjects []values.Value, name string) finding {
	isTop := name == ""
	switch {
	case test.AwaitsBefore != nil:
		return finding{truth: values.Certain(awaitsBefore(t.site.node, test.AwaitsBefore))}
	case test.Argument != nil:
		subjects, name = t.argument(*test.Argument), "argument "+strconv.Itoa(*test.Argument+1)
	case test.Prefix:
		subjects, name = fastify.Prefixes(t.Solver, t.site.node), "prefix"
	}
	if test.Option == nil {
		return t.best(test, subjects, name)
	}
	if strings.HasPrefix(name, "argument") {
		name = ""
	}
	var best finding
	for _, option := range test.Option {
		keys := strings.Split(option, ".")
		var found []values.Value
		if as := t.condition.As; as == "" || !isTop || test.Argument != nil {
			found = t.at(subjects, keys)
		} else if keys[0] == as {
			found = t.at(subjects, keys[1:])
		} else {
			found = []values.Value{{Type: syntax.Absent, Node: t.site.node}}
		}
		named := slices.DeleteFunc(append([]string{name}, keys...), func(key string) bool { return key == "" || key == "*" || key == "[]" })
		if result := t.best(test, found, cmp.Or(strings.Join(named, "."), "options")); result.truth > best.truth {
			best = result
		}
	}
	if best.truth == values.No && len(subjects) > 0 && !t.site.farFetched {
		if writes := t.writesOutOfSight(test); len(writes) > 0 {
			return finding{values.Maybe, test.Option[0], writes[0]}
		}
	}
	return best
}

func (t *trial) best(test *rules.Test, candidates []values.Value, name string) finding {
	var best finding
	someFail := false
	for _, v := range candidates {
		result := t.passes(test, v, name)
		someFail = someFail || result.truth != values.Yes
		if result.truth > best.truth {
			best = result
		}
	}
	// A key is missing until it is assigned, and the order of the two is not known.
	if best.truth == values.Yes && best.value.IsUndefined() && someFail && test.Compares() && best.name == name {
		best.truth = values.Maybe
	}
	return best
}

func (t *trial) passes(test *rules.Test, v values.Value, name string) finding {
	result := finding{truth: compare(test, v)}
	if test.Compares() {
		result.name, result.value = name, v
	}
	// The first test that names a value explains a hit, and the weakest explains a doubt.
	and := func(other finding) {
		if other.truth < result.truth || (result.name == "" && other.truth == result.truth) {
			result = other
		}
	}
	for _, part := range test.All {
		if result.truth != values.No {
			and(t.test(part, []values.Value{v}, name))
		}
	}
	if test.Any != nil && result.truth != values.No {
		var best finding
		for _, part := range test.Any {
			if other := t.test(part, []values.Value{v}, name); other.truth > best.truth {
				best = other
			}
		}
		and(best)
	}
	return result
}

// writesOutOfSight is a safety net. It finds assignments that would pass the test, to objects that were
// not recognised, such as the route options that an onRoute hook is given.
func (t *trial) writesOutOfSight(test *rules.Test) []values.Value {
	if found, ok := t.lateWrites[test]; ok {
		return found
	}
	if t.lateWrites == nil {
		t.lateWrites = map[*rules.Test][]values.Value{}
	}
	var found []values.Value
	t.lateWrites[test] = nil
	for _, option := range test.Option {
		keys := slices.DeleteFunc(strings.Split(option, "."), func(key string) bool { return key == "[]" })
		if len(keys) == 0 || keys[len(keys)-1] == "*" || passesWhenMissing(test) {
			continue
		}
		last := keys[len(keys)-1]
		for _, module := range t.parse(t.Solver.Program.Tree.MayAssign(last, fastify.RouteHook), new(Outcome)) {
			check := func(write *syntax.Node, rest []string, enough values.Truth) {
				if t.Solver.IsUnknown(write.In[0]) && t.best(test, t.at(t.Solver.Of(write.In[1]), rest), last).truth >= enough {
					found = append(found, values.Value{Kind: values.Unknown, Text: "an assignment to an object that is not known",
						Node: write})
				}
			}
			for i, key := range keys {
				for _, store := range module.Stores[key] {
					if i == 0 && key == last {
						check(store, nil, values.Maybe)
					} else if i == 0 || store.In[0].Text == keys[i-1] {
						check(store, keys[i+1:], values.Yes)
					}
				}
			}
			for _, merge := range module.Merges {
				check(merge, keys, values.Yes)
			}
		}
	}
	t.lateWrites[test] = found
	return found
}
