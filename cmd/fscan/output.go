package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/fscan-dev/fscan/internal/files/atomicfile"
	"github.com/fscan-dev/fscan/report"
)

// output is one report to write. An empty file is standard output.
type output struct {
	format report.Format
	file   string
}

// planOutputs reads the values of --output, each FILE or FORMAT=FILE.
func planOutputs(format report.Format, values []string) ([]output, error) {
	outputs := []output{{format: format}}
	for _, value := range values {
		name, file, named := splitOutput(value)
		if !named && outputs[0].file != "" {
			return nil, errors.New("--output is given twice without a format; write the others as FORMAT=FILE")
		}
		var extra report.Format
		if err := (choice[report.Format]{&extra, report.Formats()}).Set(name); named && err != nil {
			return nil, fmt.Errorf("--output %s: there is no format %q; %w", value, name, err)
		}
		switch {
		case file == "":
			return nil, fmt.Errorf("--output %q names no file; write FILE or FORMAT=FILE", value)
		case file == "-" && named:
			return nil, fmt.Errorf("--output %s: to choose the format of standard output, use --format %s", value, name)
		case file == "-":
			continue
		case slices.ContainsFunc(outputs, func(o output) bool { return isSameFile(o.file, file) }):
			return nil, fmt.Errorf("--output names %s twice; give each format its own file", file)
		case named:
			outputs = append(outputs, output{extra, file})
		default:
			outputs[0].file = file
		}
	}
	return outputs, nil
}

// splitOutput tells FORMAT=FILE from a FILE, whose name may have an equals sign too.
func splitOutput(value string) (format, file string, named bool) {
	format, file, named = strings.Cut(value, "=")
	if !named || strings.ContainsAny(format, `/\.`) {
		return "", value, false
	}
	return format, file, true
}

// writeReports writes every output that it can, files first so that a closed pipe
// does not cost them.
func (a *app) writeReports(r *report.Report, outputs []output, options report.Options) error {
	var errs []error
	for _, o := range slices.Backward(outputs) {
		if o.file == "" {
			options.Color, options.Width = a.wantsColor(), a.width()
		}
		write := func(w io.Writer) error { return r.Write(w, o.format, options) }
		if o.file == "" {
			errs = append(errs, a.print(write))
		} else if err := atomicfile.Write(o.file, write); err != nil {
			errs = append(errs, fmt.Errorf("cannot write the %s report: %w; check the folder, its permissions and its free space", o.format, err))
		} else {
			a.spared.add(o.file)
		}
	}
	return errors.Join(errs...)
}

// print sends what write produces to standard output, and fails if it did not arrive.
func (a *app) print(write func(io.Writer) error) error {
	if a.stdout == os.Stdout {
		// Dying of the signal would give an exit code outside the contract.
		signal.Ignore(syscall.SIGPIPE)
	}
	buffered := bufio.NewWriterSize(a.stdout, 32<<10)
	err := write(buffered)
	if err == nil {
		err = buffered.Flush()
	}
	if errors.Is(err, syscall.EPIPE) {
		return errors.New("the output was cut short, since its reader closed the pipe; send it to a file to keep all of it")
	} else if err != nil {
		return fmt.Errorf("cannot write the output: %w", err)
	}
	return nil
}
