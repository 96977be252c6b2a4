package project

import (
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/lists"
)

// NodePin is a line that says which Node.js a project runs on.
type NodePin struct {
	File string
	Line int
	// Text is the version as written, without an image's variant: "v20.11.0", "20", "lts/*".
	Text string
	// Exact is empty unless Text names one version.
	Exact string
	// HasHash is set where the line also fixes the content, by an image's digest or a manager's hash.
	HasHash bool
}

func newPin(file string, line int, text string) NodePin {
	pin := NodePin{File: file, Line: line, Text: text, HasHash: strings.Contains(text, "+sha")}
	if v, ok := semver.Parse(text); ok {
		pin.Exact = v.String()
	}
	return pin
}

// NamesALine reports whether the pin keeps to one line of releases, as "20", "^20.1" and "lts/iron" do.
func (p NodePin) NamesALine() bool {
	_, isOneLine := p.firstOfOneLine()
	return isOneLine || (strings.HasPrefix(p.Text, "lts/") && p.Text != "lts/*" && !strings.HasPrefix(p.Text, "lts/-"))
}

// StaysIn reports whether the pin allows only the line with this number, such as "20", or codename, which may be empty.
func (p NodePin) StaysIn(number, codename string) bool {
	if codename != "" && strings.EqualFold(strings.TrimPrefix(p.Text, "lts/"), codename) {
		return true
	}
	first, isOneLine := p.firstOfOneLine()
	line, isNumber := semver.ParseBound(number)
	return isOneLine && isNumber && first.SameLine(line)
}

func (p NodePin) firstOfOneLine() (semver.Version, bool) {
	if v, isExact := semver.Parse(p.Text); isExact {
		return v, true
	}
	allowed, _ := semver.ParseRange(p.Text) // What is no range allows nothing.
	edges := allowed.Edges()
	inside, _ := lists.Partition(edges, allowed.Allows)
	if len(inside) == 0 || allowed.Allows(edges[len(edges)-1]) {
		return semver.Version{}, false
	}
	return inside[0], inside[0].SameLine(inside[len(inside)-1])
}

// NodePins lists the pins in the folder dir: those of version managers, then those of Dockerfiles.
func NodePins(fsys fs.FS, dir string) []NodePin {
	return append(VersionManagerPins(fsys, dir), ImagePins(fsys, dir)...)
}

// VersionManagerPins lists the pins in the folder dir that also hold in the folders below it.
func VersionManagerPins(fsys fs.FS, dir string) []NodePin {
	var pins []NodePin
	add := func(name string, line int, text string) {
		pins = append(pins, newPin(path.Join(dir, name), line, text))
	}
	for _, name := range []string{".nvmrc", ".node-version"} {
		for _, line := range readWords(fsys, path.Join(dir, name)) {
			if !strings.Contains(strings.TrimLeft(strings.Join(line.words, ""), "<>="), "=") { // nvm allows lines of key=value.
				add(name, line.number, line.words[0])
				break
			}
		}
	}
	for _, line := range readWords(fsys, path.Join(dir, ".tool-versions")) {
		// Further versions on the line are fallbacks.
		if len(line.words) > 1 && (line.words[0] == "nodejs" || line.words[0] == "node") {
			add(".tool-versions", line.number, line.words[1])
		}
	}
	if volta := (Place{File: FileName, Keys: []string{"volta", "node"}}).Read(fsys, dir); volta.Text() != "" {
		add(FileName, volta.Line(), volta.Text())
	}
	return pins
}

// ImagePins lists the pins of the Dockerfiles in the folder dir.
func ImagePins(fsys fs.FS, dir string) []NodePin {
	var pins []NodePin
	entries, _ := fs.ReadDir(fsys, dir) // A folder that cannot be listed shows no Dockerfile.
	for _, entry := range entries {
		if IsDockerfile(entry.Name()) {
			file := path.Join(dir, entry.Name())
			nodeImages(readWords(fsys, file), func(line int, version string, hasDigest bool) {
				pin := newPin(file, line, version)
				pin.HasHash = hasDigest
				pins = append(pins, pin)
			})
		}
	}
	return pins
}

// wordLine is a line that holds more than a comment.
type wordLine struct {
	number int
	words  []string
}

// readWords splits a small file into words. A line that ends in a backslash goes on in the next.
func readWords(fsys fs.FS, name string) (lines []wordLine) {
	text, err := textfile.ReadUpTo(fsys, name, MaxSettingsSize)
	if err != nil {
		return nil
	}
	goesOn := false
	for i, line := range strings.Split(string(text), "\n") {
		line, _, _ = strings.Cut(line, "#")
		line, isCut := strings.CutSuffix(strings.TrimSpace(line), `\`)
		switch words := strings.Fields(line); {
		case len(words) == 0:
			continue
		case goesOn:
			lines[len(lines)-1].words = append(lines[len(lines)-1].words, words...)
		default:
			lines = append(lines, wordLine{i + 1, words})
		}
		goesOn = isCut
	}
	return lines
}

// IsDockerfile knows the names that Docker, Podman and their users give to the recipe of an image.
func IsDockerfile(name string) bool {
	name = strings.ToLower(name)
	if extension := path.Ext(name); extension == ".dockerignore" || extension == ".md" {
		return false
	}
	return name == "dockerfile" || name == "containerfile" || strings.HasPrefix(name, "dockerfile.") || path.Ext(name) == ".dockerfile"
}

// nodeImages reports the version of each official Node.js image that a Dockerfile starts from,
// with the line to edit: that of the ARG, where one holds the version.
func nodeImages(lines []wordLine, report func(line int, version string, hasDigest bool)) {
	type argument struct {
		value string
		line  int
	}
	arguments := map[string]argument{}
	expand := func(text string, line int) argument {
		expanded := argument{line: line}
		expanded.value = os.Expand(text, func(reference string) string {
			name, fallback, _ := strings.Cut(reference, ":-")
			known := arguments[name]
			if known.value == "" {
				return fallback
			}
			if _, tag, _ := strings.Cut(known.value, ":"); expanded.line == line && (startsWithDigit(tag) || startsWithDigit(known.value)) {
				expanded.line = known.line
			}
			return known.value
		})
		return expanded
	}
	inStage := false
	for _, line := range lines {
		instruction, operands := strings.ToUpper(line.words[0]), line.words[1:]
		for _, operand := range operands {
			operand = strings.NewReplacer(`"`, "", "'", "").Replace(operand)
			// Only the arguments before the first stage reach a FROM.
			if name, value, _ := strings.Cut(operand, "="); instruction == "ARG" && !inStage {
				arguments[name] = expand(value, line.number)
			}
			if instruction != "FROM" || strings.HasPrefix(operand, "--") {
				continue
			}
			inStage = true
			image := expand(operand, line.number)
			if version := nodeImageVersion(image.value); version != "" {
				report(image.line, version, strings.Contains(image.value, "@"))
			}
			break
		}
	}
}

func startsWithDigit(text string) bool { return text != "" && text[0] >= '0' && text[0] <= '9' }

// nodeImageVersion returns the 20.11.0 of node:20.11.0-alpine, or "" for another image or no tag.
func nodeImageVersion(image string) string {
	image, _, _ = strings.Cut(image, "@")
	// Mirrors keep the official images under library/.
	if i := strings.LastIndex("/"+image, "/library/"); i >= 0 {
		image = image[i+len("library/"):]
	}
	tag, isNode := strings.CutPrefix(strings.TrimPrefix(image, "docker.io/"), "node:")
	if !isNode {
		return ""
	}
	version, _, _ := strings.Cut(tag, "-")
	return version
}
