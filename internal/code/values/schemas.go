package values

import (
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/syntax"
)

// buildsSchema reports whether callee is a function of a schema library, such as TypeBox or Zod,
// that returns a schema. The same libraries also parse data, which can hold anything.
func (s *Solver) buildsSchema(callee Value) bool {
	if !s.program.libraries[callee.Package].BuildsSchemas || strings.Contains(strings.ToLower(callee.Text), "parse") {
		return false
	}
	return isAmong(builderName(callee.Text), `object strictobject looseobject array string number integer boolean null any unknown
		literal enum record tuple ref union intersect intersection discriminatedunion composite partial required optional nullable
		nullish pick omit extend merge strict passthrough refine superrefine describe description title id meta prop
		additionalproperties items min max valueof`)
}

func builderName(path string) string {
	path = strings.TrimSuffix(path, "()")
	return strings.ToLower(path[strings.LastIndex(path, ".")+1:])
}

// schemaKeyword reads a key of a built schema. Beyond those of its shape, it has only what the builder was given.
func (s *Solver) schemaKeyword(schema Value, key string, see func(Value)) {
	builder := builderName(schema.Text)
	isObject := strings.HasSuffix(builder, "object") || strings.Contains(strings.ToLower(schema.Text), "object()") && builder != "array"
	isObject = isObject || isAmong(builder, "partial required pick omit composite extend")
	shape := []string{"properties", "required", "additionalProperties"}
	if !isObject {
		shape = append(shape, "type", "items", "anyOf", "allOf", "oneOf", "$ref", "enum", "const", "patternProperties", "propertyNames")
	}
	switch {
	case isObject && key == "type":
		see(stringValue(schema.Node, "object"))
		return
	case slices.Contains(shape, key):
		see(schema.extend("." + key))
		return
	}
	see(absent(schema.Node))
	arguments := schema.Node.In[1:]
	// The first argument of Type.Object is the schema's properties, not its keywords.
	if isObject && len(arguments) > 0 {
		arguments = arguments[1:]
	}
	for _, argument := range arguments {
		s.valuesOf(argument).each(func(options Value) {
			if options.Is(syntax.Object) {
				s.propertyOf(options.Node, key).each(see)
			}
		})
	}
}
