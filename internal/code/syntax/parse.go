package syntax

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"github.com/fscan-dev/fscan/internal/code/source"
)

// Limits on one file. One that is past them has a Problem.
const (
	MaxSize  = 1 << 20
	MaxDepth = 400
	MaxNodes = 400_000
	maxTime  = 10 * time.Second
)

// unseen names the function that stands for markup and JSX in generated code.
const unseen = "__markup"

// Expander spells out the methods of a framework. It is called from several goroutines at once.
type Expander interface {
	// Expand makes nodes for what a call of receiver's method does, and reports whether it knows the method.
	Expand(b *Builder, receiver *Node, method string, argument func(i int) *Node) bool
}

// Parse reads a file. Nothing in it is run.
func Parse(file *source.File, expander Expander) *Module {
	done := make(chan *Module, 1)
	go func() {
		// No source file may fail a scan, whatever a parser makes of it.
		defer func() {
			if cause := recover(); cause != nil {
				done <- Unparsed(file, fmt.Sprintf("caused an internal error (%v)", cause))
			}
		}()
		m, err := parseFile(file, expander)
		if err != nil {
			unparsed := Unparsed(file, err.Error())
			if m != nil {
				unparsed.Nodes = m.Nodes
			}
			m = unparsed
		}
		done <- m
	}()
	select {
	case m := <-done:
		return m
	case <-time.After(maxTime):
		// esbuild backtracks and cannot be stopped. nestsTooDeeply refuses the cases that are known.
		return Unparsed(file, fmt.Sprintf("takes more than %s to parse", maxTime))
	}
}

// Unparsed returns a module that has only a Problem.
func Unparsed(file *source.File, problem string) *Module {
	m := Placeholder(file)
	m.Problem = problem
	return m
}

func parseFile(file *source.File, expander Expander) (*Module, error) {
	text, extension := file.Text, file.Extension()
	switch {
	case file.Problem != "":
		return nil, errors.New(file.Problem)
	case len(text) > MaxSize:
		return nil, fmt.Errorf("is larger than %d MB", MaxSize>>20)
	case file.SearchedOnly != "":
		return nil, errors.New(file.SearchedOnly)
	}
	loaders := []api.Loader{api.LoaderJSX, api.LoaderTSX}
	switch extension {
	case ".vue", ".svelte", ".astro":
		if patterns().otherScript.Match(text) {
			return nil, errors.New("has a script in a language that fscan does not parse")
		}
		text, loaders = scriptOf(text, extension), []api.Loader{api.LoaderTS, api.LoaderTSX}
		if len(text) > 2*MaxSize {
			return &Module{Nodes: MaxNodes}, errTooDense
		}
	case ".ts", ".mts", ".cts":
		loaders = []api.Loader{api.LoaderTS}
	case ".tsx":
		loaders = []api.Loader{api.LoaderTSX}
	case ".json":
		text = slices.Concat([]byte("module.exports="), text)
	}
	if loaders[0] == api.LoaderJSX {
		// Plain JavaScript needs no translation, which is most of the cost.
		if tree, code, err := parseScript(text); err == nil {
			return lower(file, tree, code, lineFinder{code: code}, expander)
		}
	}
	if nestsTooDeeply(text) {
		return nil, errTooDeep
	}
	var failure error
	for _, loader := range loaders {
		options := transformOptions(loader, text)
		result := api.Transform(string(text), options)
		if len(result.Errors) > 0 {
			if failure == nil {
				failure = syntaxError(result.Errors[0])
			}
			continue
		}
		tree, code, err := parseScript(result.Code)
		if err != nil {
			return nil, errors.New("uses syntax that fscan cannot read, or nests too deeply")
		}
		return lower(file, tree, code, lineFinder{code: code, original: text, options: &options}, expander)
	}
	return nil, failure
}

var errTooDense = fmt.Errorf("has more than %d operations", MaxNodes)

var errTooDeep = fmt.Errorf("nests more than %d levels deep", MaxDepth)

func syntaxError(message api.Message) error {
	if message.Location == nil {
		return errors.New("has a syntax error")
	}
	return fmt.Errorf("has a syntax error on line %d", message.Location.Line)
}

// parseScript also returns the bytes that the tree's tokens are slices of.
func parseScript(text []byte) (*js.AST, []byte, error) {
	// The parser writes a zero after the end.
	code := append(make([]byte, 0, len(text)+1), text...)
	if bytes.HasPrefix(code, []byte("#!")) {
		// The parser takes such a line only where it refuses a return.
		copy(code, "//")
	}
	tree, err := js.Parse(parse.NewInputBytes(code), js.Options{})
	if err != nil {
		// CommonJS may return from the top level.
		tree, err = js.Parse(parse.NewInputBytes(code), js.Options{Inline: true})
	}
	return tree, code, err
}

func transformOptions(loader api.Loader, text []byte) api.TransformOptions {
	options := api.TransformOptions{
		Loader: loader, LogLevel: api.LogLevelSilent, Charset: api.CharsetUTF8, LegalComments: api.LegalCommentsNone,
		JSXFactory: unseen, JSXFragment: unseen, JSXSideEffects: true,
		// The parser that follows knows none of these.
		Supported: map[string]bool{"using": false, "decorators": false, "import-assertions": false, "import-attributes": false},
	}
	if bytes.Contains(text, []byte("@")) {
		options.TsconfigRaw = `{"compilerOptions":{"experimentalDecorators":true}}`
	}
	return options
}
