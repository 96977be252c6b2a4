package syntax

import (
	"bytes"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/go-json-experiment/json"
)

// lineFinder turns an offset in the parsed code into a line of the file.
type lineFinder struct {
	code []byte
	// original and options are set if esbuild made the code. A source map costs
	// as much again, so it is made only for a file that is shown as evidence.
	original []byte
	options  *api.TransformOptions
	mappings [][]mapping
}

type mapping struct{ column, line int }

// Line returns the line of the file, counted from 1, on which the node stands.
func (n *Node) Line() int {
	f := &n.Module.lines
	if n.offset < 0 {
		return 1
	}
	before := f.code[:n.offset]
	line := bytes.Count(before, []byte("\n"))
	if f.options == nil {
		return line + 1
	}
	if f.mappings == nil {
		options := *f.options
		options.Sourcemap, options.SourcesContent = api.SourceMapExternal, api.SourcesContentExclude
		f.mappings = decodeMappings(api.Transform(string(f.original), options).Map)
	}
	// Source maps count columns in UTF-16 units.
	column := 0
	for _, r := range string(before[bytes.LastIndexByte(before, '\n')+1:]) {
		column += 1 + min(int(r>>16), 1)
	}
	for line = min(line, len(f.mappings)-1); line >= 0; line, column = line-1, len(f.code) {
		if segments := f.mappings[line]; len(segments) > 0 {
			after, _ := slices.BinarySearchFunc(segments, column+1, func(m mapping, column int) int { return m.column - column })
			return segments[max(after-1, 0)].line + 1
		}
	}
	return 1
}

// decodeMappings reads the generated column and original line of each segment of a source map.
func decodeMappings(sourceMap []byte) [][]mapping {
	const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	var decoded struct {
		Mappings string `json:"mappings"`
	}
	_ = json.Unmarshal(sourceMap, &decoded)
	var lines [][]mapping
	var at mapping
	for group := range strings.SplitSeq(decoded.Mappings, ";") {
		var segments []mapping
		at.column = 0
		for segment := range strings.SplitSeq(group, ",") {
			var fields []int
			value, shift := 0, 0
			for i := range len(segment) {
				digit := strings.IndexByte(digits, segment[i])
				value, shift = value|digit&31<<shift, shift+5
				if digit&32 == 0 {
					fields = append(fields, value>>1*(1-value&1*2))
					value, shift = 0, 0
				}
			}
			if len(fields) >= 4 {
				at = mapping{at.column + fields[0], at.line + fields[2]}
				segments = append(segments, at)
			}
		}
		lines = append(lines, segments)
	}
	return lines
}
