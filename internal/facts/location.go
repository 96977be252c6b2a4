package facts

import (
	"strconv"
)

func (p Package) NameAtVersion() string {
	if p.Version == "" {
		return p.Name
	}
	return p.Name + "@" + p.Version
}

// StandardInput is the path of an input that was piped in.
const StandardInput = "-"

// Location returns "path:line", "path", or nothing, as far as they are known.
func Location(path string, line int) string {
	if path == StandardInput {
		path = "standard input"
	}
	if line > 0 {
		return path + ":" + strconv.Itoa(line)
	}
	return path
}

func (f *Finding) Location() string { return Location(f.Lockfile, f.Line) }

func (n Notice) Location() string { return Location(n.Path, n.Line) }

// String returns the notice's place and message.
func (n Notice) String() string {
	if n.Path == "" {
		return n.Message
	}
	return n.Location() + ": " + n.Message
}

func (e Evidence) Location() string { return Location(e.Path, e.Line) }
