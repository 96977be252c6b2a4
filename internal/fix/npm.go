package fix

import (
	"context"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/fscan-dev/fscan/lockfile"
)

type npm struct {
	*tool
	// lockfileVersion is kept, where npm would convert to its own.
	lockfileVersion string
}

func openNPM(ctx context.Context, t *tool, g *lockfile.Graph, f files) (manager, error) {
	if err := t.find(ctx, f, "npm 8.3 or newer", func() bool { return t.atLeast(8, 3) }); err != nil {
		return nil, err
	}
	if g.Version == "1" {
		return oldNPM{npm{t, "3"}}, nil
	}
	return npm{t, g.Version}, nil
}

func (n npm) view(ctx context.Context, name, version string) ([]release, error) {
	return viewLikeNPM(ctx, n.tool, name, version)
}

// viewLikeNPM describes every release at once when version is "".
func viewLikeNPM(ctx context.Context, t *tool, name, version string, flags ...string) ([]release, error) {
	if version == "" {
		version = "x"
	}
	args := append(append([]string{"view", "--json"}, flags...), "--", name+"@"+version,
		"name", "version", "deprecated", "dependencies", "optionalDependencies", "peerDependencies")
	out, err := t.run(ctx, queryTimeout, args...)
	if err != nil {
		return nil, err
	}
	return decodeReleases(out)
}

func (n npm) command(ctx context.Context, f files, verb string, names ...string) ([]byte, error) {
	args := []string{verb, "--package-lock-only", "--package-lock", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-online"}
	if version := n.lockfileVersion; version == "1" || version == "2" || version == "3" {
		args = append(args, "--lockfile-version="+version)
	}
	return n.resolve(ctx, f, append(append(args, "--"), names...)...)
}

// lock narrows the ranges that the lockfile records for the parents, which makes
// npm replace exactly those copies, and then puts the ranges back.
func (n npm) lock(ctx context.Context, f files, moves []move) ([]byte, error) {
	name := n.box.lockfile
	exact, differs, err := withExactDeclarations(f, moves)
	if err != nil {
		return nil, err
	}
	text, err := setRecordedRanges(f[name], moves, move.exactSpec)
	if err != nil {
		return nil, err
	}
	text, err = n.command(ctx, withFile(exact, name, text), "install")
	if err != nil || !differs && !slices.ContainsFunc(moves, move.underParent) {
		return text, err
	}
	if text, err = setRecordedRanges(text, moves, func(m move) string { return m.spec }); err != nil {
		return nil, err
	}
	return n.command(ctx, withFile(f, name, text), "install")
}

func (n npm) update(ctx context.Context, f files, names []string) ([]byte, error) {
	text, err := n.command(ctx, f, "update", names...)
	if err != nil {
		return nil, err
	}
	return n.command(ctx, withFile(f, n.box.lockfile, text), "install")
}

// oldNPM works on a lockfile of version 1 as version 3. The old form has no peers,
// and npm takes its ranges from the registry, not from the file.
type oldNPM struct{ npm }

func (n oldNPM) toWorkingForm(ctx context.Context, f files) ([]byte, error) {
	return n.command(ctx, f, "install")
}

func (n oldNPM) toStoredForm(ctx context.Context, f files) ([]byte, error) {
	return npm{n.tool, "1"}.command(ctx, f, "install")
}

// setRecordedRanges rewrites what each move's parent asks for in a package-lock.json.
func setRecordedRanges(text []byte, moves []move, spec func(move) string) ([]byte, error) {
	root, err := hujson.Parse(text)
	if err != nil {
		return nil, err
	}
	byParent := map[packageID][]move{}
	for _, m := range moves {
		if m.underParent() {
			byParent[m.parent] = append(byParent[m.parent], m)
		}
	}
	packages, _ := descendJSON(&root, []string{"packages"})
	for location, entry := range jsonMembers(packages) {
		for _, m := range byParent[lockedID(location, entry)] {
			for _, section := range []string{"dependencies", "optionalDependencies", "peerDependencies"} {
				v, rest := descendJSON(entry, []string{section, m.alias})
				if old, _ := jsonString(v); len(rest) == 0 && (old == m.spec || old == m.exactSpec()) {
					v.Value = hujson.String(spec(m))
				}
			}
		}
	}
	return root.Pack(), nil
}

func lockedID(location string, entry *hujson.Value) packageID {
	const folder = "node_modules/"
	id := packageID{name: location}
	if i := strings.LastIndex(location, folder); i >= 0 {
		id.name = location[i+len(folder):]
	}
	for key, value := range jsonMembers(entry) {
		switch key {
		case "name":
			id.name, _ = jsonString(value)
		case "version":
			id.version, _ = jsonString(value)
		}
	}
	return id
}

// override reaches the parent's whole subtree, so it names the version too where
// the project has others.
func (n npm) override(_ files, g *lockfile.Graph, m move) (field, error) {
	child := m.alias
	if !hasOneVersion(g, m.from.name) {
		child += "@" + m.from.version
	}
	return field{manifestName, []string{"overrides", m.parent.name, child}, m.exactSpec()}, nil
}
