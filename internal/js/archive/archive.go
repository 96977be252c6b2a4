// Package archive tells which package is in an archive, without unpacking it to disk.
package archive

import (
	"archive/tar"
	"bufio"
	"compress/gzip"
	"errors"
	"io"
	"path"
	"strings"

	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/semver"
)

// Contents is what an archive says of itself.
type Contents struct {
	Name, Version string
	// BringsMore is set if it has packages or a shrinkwrap inside, which the lockfile need not show.
	BringsMore bool
}

// ErrTooLarge is the error of an archive that the budget does not cover.
var ErrTooLarge = errors.New("it unpacks to more than fscan reads")

// Read reads a tar file, compressed or not. It takes the bytes that it unpacks from
// the budget, which bounds the time for any number of archives.
func Read(file io.Reader, budget *int64) (Contents, error) {
	buffered := bufio.NewReader(file)
	unpacked := &io.LimitedReader{R: buffered, N: *budget}
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		var err error
		if unpacked.R, err = gzip.NewReader(buffered); err != nil {
			return Contents{}, err
		}
	}
	contents, err := readTar(unpacked)
	if *budget = unpacked.N; *budget <= 0 {
		return Contents{}, ErrTooLarge
	}
	return contents, err
}

func readTar(unpacked io.Reader) (contents Contents, err error) {
	files := tar.NewReader(unpacked)
	for {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return contents, checkEnd(contents, unpacked)
		}
		if err != nil {
			return Contents{}, err
		}
		// Managers drop the first folder, whatever its name, and some file systems ignore case.
		name := strings.ToLower(strings.ReplaceAll(header.Name, `\`, "/"))
		_, name, _ = strings.Cut(name, "/")
		switch name = path.Clean("/" + name)[1:]; {
		case strings.HasPrefix(name, "node_modules/"), name == "npm-shrinkwrap.json":
			contents.BringsMore = true
		case name != project.FileName:
		case contents.Name != "":
			return Contents{}, errors.New("it has two package.json files")
		default:
			if contents.Name, contents.Version, err = readManifest(files); err != nil {
				return Contents{}, err
			}
		}
	}
}

// checkEnd refuses files after the end mark, which some managers would go on to unpack.
func checkEnd(contents Contents, rest io.Reader) error {
	if contents.Name == "" {
		return errors.New("it has no package.json")
	}
	const mostPadding = 1 << 20
	padding, err := io.ReadAll(io.LimitReader(rest, mostPadding))
	if len(padding) == mostPadding || strings.Trim(string(padding), "\x00") != "" {
		return errors.New("it goes on after its end")
	}
	return err
}

func readManifest(file io.Reader) (name, version string, err error) {
	text, err := io.ReadAll(io.LimitReader(file, project.MaxSettingsSize))
	if err != nil {
		return "", "", err
	}
	manifest, err := project.Parse(project.FileName, []byte(strings.TrimPrefix(string(text), "\ufeff")))
	name, version = manifest.Get("name").Text(), manifest.Get("version").Text()
	if _, isVersion := semver.ParseLoose(version); err != nil || manifest.CheckKeys() != nil || !isVersion || !project.IsPackageName(name) {
		return "", "", errors.New("its package.json does not give one name and version")
	}
	return strings.Clone(name), strings.Clone(version), nil
}
