package registry

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net/url"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/project"
)

// Locked is a package in a release's npm-shrinkwrap.json.
type Locked struct{ Name, Version string }

// maxUnpackedSize bounds the work of looking through an archive.
const maxUnpackedSize = 1 << 30

func pathOf(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		return parsed.Path
	}
	return ""
}

// readShrinkwrap fetches the archive from the registry's own host, whichever its document names.
func (c *Client) readShrinkwrap(ctx context.Context, registry *url.URL, archivePath string) ([]Locked, error) {
	address := &url.URL{Scheme: registry.Scheme, Host: registry.Host, Path: archivePath}
	reply, err := c.open(ctx, registry, address, "*/*")
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	locked, err := shrinkwrapIn(reply.Body)
	return locked, unreadable(address, err)
}

func shrinkwrapIn(body io.Reader) ([]Locked, error) {
	unpacked, err := gzip.NewReader(body)
	if err != nil {
		return nil, err
	}
	archive := tar.NewReader(io.LimitReader(unpacked, maxUnpackedSize))
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		if _, name, _ := strings.Cut(header.Name, "/"); name != "npm-shrinkwrap.json" {
			continue
		}
		text, err := io.ReadAll(io.LimitReader(archive, project.MaxSize))
		if err != nil {
			return nil, err
		}
		shrinkwrap, err := doctree.ParseJSON(text)
		return lockedIn(shrinkwrap), err
	}
}

// lockedIn lists what npm installs from a shrinkwrap: the flat form, or else the nested one.
func lockedIn(node doctree.Node) (locked []Locked) {
	const folder = "node_modules/"
	isInstalled := func(entry doctree.Node) bool { return !entry.Get("dev").True() }
	for entry := range node.Get("packages").All() {
		if at := strings.LastIndex(entry.Key(), folder); at >= 0 && isInstalled(entry) {
			locked = append(locked, Locked{cmp.Or(entry.Get("name").Text(), entry.Key()[at+len(folder):]), entry.Get("version").Text()})
		}
	}
	if node.Get("packages").Len() > 0 {
		return locked
	}
	for entry := range node.Get("dependencies").All() {
		if isInstalled(entry) {
			locked = append(locked, Locked{entry.Key(), entry.Get("version").Text()})
			locked = append(locked, lockedIn(entry)...)
		}
	}
	return locked
}
