package lockfile

import "github.com/fscan-dev/fscan/internal/doctree"

const berryMetadata = "__metadata"

func isYarnClassic(_ []byte, named Format) bool { return named == Yarn }
func isDenoVersion(v string) bool               { return len(v) == 1 }

func (b *builder) unsupported() error {
	return b.errorAt(1, "%s lockfiles cannot be read yet", b.Format)
}
func (b *builder) readYarn([]byte) error         { return b.unsupported() }
func (b *builder) readPNPM([]doctree.Node) error { return b.unsupported() }
func (b *builder) readBerry(doctree.Node) error  { return b.unsupported() }
func (b *builder) readBun(doctree.Node) error    { return b.unsupported() }
func (b *builder) readDeno(doctree.Node) error   { return b.unsupported() }
