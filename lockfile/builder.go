package lockfile

import (
	"fmt"
	"path"

	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// none stands for no package.
const none = -1

// builder collects a graph, and words the faults of the file. It reads no other file.
type builder struct {
	Graph
	// refusal is set when the lockfile, or a file beside it, passes a limit.
	refusal error
}

func newBuilder(name string) *builder {
	// The name gives the format whose remedies apply until the content is known.
	named, _ := project.ManagerOfLockfile(path.Base(name))
	return &builder{Graph: Graph{Path: name, Format: Format(named.Format)}}
}

func (b *builder) addGap(gap Gap) { b.Gaps = b.withGap(b.Gaps, gap) }

func (b *builder) damaged(line int, fault string) {
	b.addGap(Gap{Path: b.Path, Line: line, Message: fault + ", so the lockfile is truncated or damaged; " + b.restore()})
}

// missing records that a locked package needs something that has no entry.
func (b *builder) missing(from int, name, spec string, line int) {
	b.damaged(line, fmt.Sprintf("%s needs %.200s, which has no entry", b.describeNeeder(from), request(name, spec)))
}

func (b *builder) describeNeeder(index int) string {
	switch p := &b.Packages[index]; {
	case p.Source != Workspace:
		return fmt.Sprintf("%.200s", request(p.Name, p.Version))
	case p.Dir != ".":
		return fmt.Sprintf("workspace %.190s", p.Dir)
	}
	return "the project"
}

func request(name, spec string) string { return plaintext.Request(name, spec) }
