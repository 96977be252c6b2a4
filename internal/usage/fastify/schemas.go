package fastify

import (
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/syntax"
	"github.com/fscan-dev/fscan/internal/code/values"
)

var schemaBuilders = strings.Fields(`object strictobject looseobject array string number integer boolean null any unknown
	literal enum record tuple ref union intersect intersection discriminatedunion composite partial required optional nullable
	nullish pick omit extend merge strict passthrough refine superrefine describe description title id meta prop
	additionalproperties items min max valueof`)

// buildsSchema reports whether callee is a function of a schema library that returns a schema.
// The same libraries also parse data, which can hold anything.
func (f Framework) buildsSchema(callee values.Value) bool {
	return f.SchemaBuilders[callee.Package] && !strings.Contains(strings.ToLower(callee.Text), "parse") &&
		slices.Contains(schemaBuilders, builderName(callee.Text))
}

// schemaFrom returns what a builder gives. A schema's methods chain without end, and only the first and the last say what it is.
func schemaFrom(call *syntax.Node, builder values.Value) values.Value {
	first, _, isChained := strings.Cut(builder.Text, "(")
	schema := values.Value{Kind: values.Foreign, Package: builder.Package, Text: first + "()", IsObject: true, Node: call}
	if isChained {
		schema.Text += "." + builderName(builder.Text) + "()"
	}
	return schema
}

func builderName(path string) string {
	path = strings.TrimSuffix(path, "()")
	return strings.ToLower(path[strings.LastIndex(path, ".")+1:])
}

// schemaKeyword reads a key of a built schema. Beyond those of its shape, it has only what the builder was given.
func schemaKeyword(s *values.Solver, schema values.Value, key string, see func(values.Value)) {
	builder := builderName(schema.Text)
	isObject := strings.HasSuffix(builder, "object") || (strings.Contains(strings.ToLower(schema.Text), "object()") && builder != "array")
	isObject = isObject || slices.Contains([]string{"partial", "required", "pick", "omit", "composite", "extend"}, builder)
	shape := []string{"properties", "required", "additionalProperties"}
	if !isObject {
		shape = append(shape, "type", "items", "anyOf", "allOf", "oneOf", "$ref", "enum", "const", "patternProperties", "propertyNames")
	}
	switch {
	case isObject && key == "type":
		see(values.Value{Type: syntax.String, Text: "object", Node: schema.Node})
		return
	case slices.Contains(shape, key):
		see(schema.Extend("." + key))
		return
	}
	see(values.Value{Type: syntax.Absent, Node: schema.Node})
	arguments := schema.Node.In[1:]
	// The first argument of Type.Object is the schema's properties, not its keywords.
	if isObject && len(arguments) > 0 {
		arguments = arguments[1:]
	}
	for _, argument := range arguments {
		s.Watch(argument, func(options values.Value) {
			if options.Is(syntax.Object) {
				s.WatchProperty(options, key, see)
			}
		})
	}
}
