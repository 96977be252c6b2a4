package manager

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/fix/edit"
	"github.com/fscan-dev/fscan/internal/js/project"
)

// lockThroughAliases is how both yarns are held to exact versions. A yarn.lock
// maps each range to an entry, and yarn keeps any entry that fits. So yarn first
// locks each version under a temporary alias, and the ranges then get that entry.
func lockThroughAliases(
	f edit.Files, lockName string, moves []Move, descriptor func(Move) string, refresh func(edit.Files) ([]byte, error),
) ([]byte, error) {
	withAliases := maps.Clone(f)
	aliases := map[PackageID]string{}
	wanted := map[string]string{}
	for _, m := range moves {
		if !m.Exact || m.Peer || m.Declared != nil && m.NewSpec == m.exactSpec() {
			continue
		}
		id := PackageID{m.From.Name, m.To}
		if aliases[id] == "" {
			aliases[id] = fmt.Sprintf("fscan-pin-%d", len(aliases))
			alias := edit.Field{File: project.FileName, Path: []string{"dependencies", aliases[id]}, Value: "npm:" + id.String()}
			if err := withAliases.Set(alias); err != nil {
				return nil, err
			}
		}
		wanted[descriptor(m)] = aliases[id] + "@npm:" + id.String()
	}
	text, err := refresh(withAliases)
	if err != nil || len(wanted) == 0 {
		return text, err
	}
	return refresh(f.With(lockName, formatYarnLock(reassign(parseYarnLock(text), wanted))))
}

// reassign gives each descriptor in wanted a copy of the entry of the one it maps to.
func reassign(blocks []yarnBlock, wanted map[string]string) []yarnBlock {
	var result []yarnBlock
	for _, block := range blocks {
		kept := slices.DeleteFunc(slices.Clone(block.descriptors), func(d string) bool { return wanted[d] != "" })
		switch {
		case len(kept) == len(block.descriptors):
			result = append(result, block)
		case len(kept) > 0:
			result = append(result, newYarnBlock(kept, block.body))
		}
		for _, descriptor := range slices.Sorted(maps.Keys(wanted)) {
			if slices.Contains(block.descriptors, wanted[descriptor]) {
				result = append(result, newYarnBlock([]string{descriptor}, block.body))
			}
		}
	}
	return result
}

// yarnBlock is one entry of a yarn.lock of either kind, or the comments before them.
type yarnBlock struct {
	heading     string
	descriptors []string
	body        string
}

func newYarnBlock(descriptors []string, body string) yarnBlock {
	// Berry, whose entries have a resolution, quotes the whole list.
	separator := `", "`
	if strings.Contains(body, "  resolution: ") {
		separator = ", "
	}
	// yarn 1 names the alias in an entry that it shares; it adds the line back as needed.
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(body)), func(line string) bool { return strings.HasPrefix(line, "  name ") })
	return yarnBlock{`"` + strings.Join(descriptors, separator) + "\":\n", descriptors, strings.Join(lines, "")}
}

// value returns a field of a Berry entry.
func (b yarnBlock) value(key string) string {
	for line := range strings.Lines(b.body) {
		if value, ok := strings.CutPrefix(line, "  "+key+": "); ok {
			return strings.Trim(value, "\"\r\n")
		}
	}
	return ""
}

func parseYarnLock(text []byte) []yarnBlock {
	blocks := []yarnBlock{{}}
	for line := range strings.Lines(string(text)) {
		// A key too long for YAML is written as "? key", with ":" on the next line.
		if strings.ContainsRune(" #:\r\n", rune(line[0])) {
			blocks[len(blocks)-1].body += line
			continue
		}
		block := yarnBlock{heading: line}
		for descriptor := range strings.SplitSeq(strings.TrimSuffix(strings.Trim(line, "? \r\n"), ":"), ", ") {
			block.descriptors = append(block.descriptors, strings.Trim(descriptor, `"`))
		}
		blocks = append(blocks, block)
	}
	for i := range blocks {
		if body, ok := strings.CutPrefix(blocks[i].body, ":\n"); ok {
			blocks[i].heading, blocks[i].body = blocks[i].heading+":\n", body
		}
	}
	return blocks
}

func formatYarnLock(blocks []yarnBlock) []byte {
	var text []byte
	for _, block := range blocks {
		text = append(append(text, block.heading...), block.body...)
	}
	return text
}
