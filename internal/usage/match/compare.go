package match

import (
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/syntax"
	"github.com/fscan-dev/fscan/internal/code/values"
	"github.com/fscan-dev/fscan/internal/usage/rules"
)

// compare says whether one value passes a test's own comparisons.
func compare(test *rules.Test, v values.Value) values.Truth {
	truth := values.Yes
	if test.Is != nil {
		truth = min(truth, isAny(test.Is, v))
	}
	if test.IsNot != nil {
		truth = min(truth, isAny(test.IsNot, v).Not())
	}
	if test.Equals != nil {
		truth = min(truth, equalsAny(test.Equals, v))
	}
	if test.NotEquals != nil {
		truth = min(truth, equalsAny(test.NotEquals, v).Not())
	}
	if test.Matches != nil {
		truth = min(truth, matches(test.Matches, v))
	}
	if test.NotMatches != nil {
		truth = min(truth, matches(test.NotMatches, v).Not())
	}
	if test.From != nil {
		truth = min(truth, comesFrom(test.From, v))
	}
	// Only what is known to come from there is left out.
	if test.NotFrom != nil && comesFrom(test.NotFrom, v) == values.Yes {
		truth = values.No
	}
	if test.Above != nil {
		if number, ok := v.Number(); ok {
			truth = min(truth, values.Certain(number > *test.Above))
		} else {
			truth = min(truth, values.Maybe, is("number", v))
		}
	}
	return truth
}

func comesFrom(origins []string, v values.Value) values.Truth {
	if v.Kind != values.Foreign {
		return min(values.Maybe, values.Certain(v.MayBeObject()))
	}
	return values.Certain(slices.ContainsFunc(origins, func(origin string) bool {
		return v.Package == origin || v.Package == values.Globals && (v.Text == "."+origin+"()" || v.Text == "."+origin+"().body")
	}))
}

func isAny(qualities []string, v values.Value) values.Truth {
	truth := values.No
	for _, quality := range qualities {
		truth = max(truth, is(quality, v))
	}
	return truth
}

func is(quality string, v values.Value) values.Truth {
	isDynamic := v.IsOpen() || v.Kind == values.Partial
	switch {
	case v.Kind == values.Changed:
		return values.Maybe
	case quality == "truthy":
		return v.Truthy()
	case quality == "falsy":
		return v.Truthy().Not()
	case quality == "dynamic":
		return values.Certain(isDynamic)
	case quality == "dynamic-text":
		isDate := v.Package == values.Globals && v.Text == ".Date()"
		return values.Certain(isDynamic && !isDate && (v.Type == syntax.String || v.Type == syntax.Any))
	case v.IsSetting && slices.Contains([]string{"function", "array", "object", "regexp"}, quality):
		return values.No
	case v.IsObject:
		return values.Certain(quality == "object" || quality == "present")
	case v.MayBeObject():
		return values.Maybe
	}
	switch quality {
	case "missing":
		return values.Certain(v.IsUndefined())
	case "present":
		return values.Certain(!v.IsUndefined())
	case "number":
		return values.Certain(v.Type == syntax.Number || v.Type == syntax.Integer)
	case "integer":
		if v.Type == syntax.Number && v.IsOpen() {
			return values.Maybe
		}
		return values.Certain(v.Type == syntax.Integer || v.Type == syntax.Number && !strings.ContainsAny(v.Text, ".N"))
	case "string":
		return values.Certain(v.Type == syntax.String)
	case "boolean":
		return values.Certain(v.Type == syntax.Boolean)
	case "regexp":
		return values.Certain(v.Type == syntax.Regexp)
	case "function":
		return values.Certain(v.Is(syntax.Function))
	case "array":
		return values.Certain(v.Is(syntax.Array))
	}
	return values.Certain(v.Is(syntax.Object))
}

func equalsAny(constants rules.Scalars, v values.Value) values.Truth {
	truth := values.No
	for _, constant := range constants {
		sameSort := constant.IsString == (v.Type == syntax.String)
		switch {
		case v.IsObject:
		case v.Kind == values.Constant:
			truth = max(truth, values.Certain(sameSort && constant.Text == v.Text))
		case v.MayBeObject(), v.Kind != values.Own && sameSort:
			truth = max(truth, values.Maybe)
		}
	}
	return truth
}

// matches tries a string, or the source of a regular expression. A match in the
// known parts of a string counts; otherwise its unknown parts may hold one.
func matches(pattern *rules.Pattern, v values.Value) values.Truth {
	isText := v.Type == syntax.String || v.Type == syntax.Regexp
	switch {
	case v.Kind == values.Constant:
		return values.Certain(isText && pattern.MatchString(v.Text))
	case v.Kind == values.Partial:
		if found := pattern.FindString(v.Text); found != "" && !strings.Contains(found, values.Gap) {
			return values.Yes
		}
		return values.Maybe
	case v.IsOpen() && (isText || v.Type == syntax.Any):
		return values.Maybe
	}
	return values.No
}
