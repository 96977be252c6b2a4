package report

import (
	"fmt"
	"strings"
	"unicode/utf16"
)

// lineHashes returns, for each line of text, the primaryLocationLineHash that
// GitHub's upload-sarif action computes for it. Code scanning knows an alert by
// this value alone. The action warns once for each result that brings another,
// and an upload through the REST API that brings none duplicates its alerts.
//
// The value is a polynomial hash of the 100 UTF-16 units that follow the line's
// start, blanks left out, and a count that tells equal hashes apart. It does not
// depend on the line's number.
func lineHashes(text string) []string {
	const (
		window    = 100
		base      = 37
		endOfFile = 0xffff
	)
	text = strings.NewReplacer(" ", "", "\t", "").Replace(text)
	units := append(utf16.Encode([]rune(text)), endOfFile)
	length := len(units)
	units = append(units, make([]uint16, window)...)

	var hashes []string
	seen := map[uint64]int{}
	for start := range length {
		if start > 0 && units[start-1] != '\n' {
			continue
		}
		var hash uint64
		for _, unit := range units[start : start+window] {
			hash = hash*base + uint64(unit)
		}
		seen[hash]++
		hashes = append(hashes, fmt.Sprintf("%x:%d", hash, seen[hash]))
	}
	return hashes
}

// sourceLine is what SARIF needs to know of one line of a lockfile. Its zero
// value stands for a line that could not be read.
type sourceLine struct {
	hash string
	// start and end are the columns of its text, the end exclusive.
	start, end int
}

// sourceFiles reads each lockfile once.
type sourceFiles struct {
	readFile func(path string) ([]byte, error)
	byPath   map[string]sourceFile
}

type sourceFile struct{ lines, hashes []string }

func (s *sourceFiles) line(path string, number int) sourceLine {
	file, known := s.byPath[path]
	if !known && s.readFile != nil {
		if content, err := s.readFile(path); err == nil {
			text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content))
			file = sourceFile{strings.Split(text, "\n"), lineHashes(text)}
		}
		s.byPath[path] = file
	}
	if number > len(file.lines) {
		return sourceLine{}
	}
	text := file.lines[number-1]
	indent := len(text) - len(strings.TrimLeft(text, " \t"))
	return sourceLine{file.hashes[number-1], indent + 1, len(utf16.Encode([]rune(text))) + 1}
}
