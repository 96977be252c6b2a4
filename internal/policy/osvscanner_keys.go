package policy

import "github.com/pelletier/go-toml/v2/unstable"

// maxTOMLKeys bounds the different keys of a file, since the decoder's time grows with their square.
// The entries of a list share theirs, so a real file has about twenty.
const maxTOMLKeys = 1000

// tomlKeys numbers the different keys of a file from 1. The top table is 0.
type tomlKeys map[tomlKey]int

type tomlKey struct {
	table int
	name  string
}

// hasTooManyKeys reads up to the first syntax error, which the decoder reports.
func hasTooManyKeys(data []byte) bool {
	var parser unstable.Parser
	parser.Reset(data)
	keys, table := tomlKeys{}, 0
	for len(keys) <= maxTOMLKeys && parser.NextExpression() {
		if expression := parser.Expression(); expression.Kind == unstable.KeyValue {
			keys.addValue(keys.addKey(table, expression), expression.Value())
		} else {
			table = keys.addKey(0, expression)
		}
	}
	return len(keys) > maxTOMLKeys
}

// addKey follows an expression's dotted key from table, and returns the number of its last part.
func (k tomlKeys) addKey(table int, expression *unstable.Node) int {
	for parts := expression.Key(); parts.Next(); {
		key := tomlKey{table, string(parts.Node().Data)}
		if k[key] == 0 {
			k[key] = len(k) + 1
		}
		table = k[key]
	}
	return table
}

func (k tomlKeys) addValue(key int, value *unstable.Node) {
	for children := value.Children(); children.Next(); {
		if child := children.Node(); value.Kind == unstable.InlineTable {
			k.addValue(k.addKey(key, child), child.Value())
		} else {
			k.addValue(key, child)
		}
	}
}
