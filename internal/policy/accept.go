package policy

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/lists"
)

// Terms are what a team says of the findings that it accepts.
type Terms struct {
	Reason, Owner string
	// Until is the start of the last day, in UTC.
	Until time.Time
}

// Check refuses terms that make no valid ignore, or one that has ended already.
func (t Terms) Check(now time.Time) error {
	switch {
	case strings.TrimSpace(t.Reason) == "":
		return errors.New("--accept is empty; give the reason why these findings may wait")
	case strings.HasPrefix(t.Reason, "--"):
		return fmt.Errorf("--accept took %s for its reason; give the reason why these findings may wait", t.Reason)
	case t.Until.IsZero():
		return errors.New("--accept needs an end; add --until with the last day, such as " + now.UTC().AddDate(0, 3, 0).Format(time.DateOnly))
	case !now.Before(t.Until.Add(day)):
		return fmt.Errorf("--until %s is in the past; give today, in UTC, or a later day", t.Until.Format(time.DateOnly))
	}
	return nil
}

// Debt is a finding to accept, and where.
type Debt struct {
	Finding *facts.Finding
	// Project is the finding's folder, relative to the policy file's. Workspace is empty for all of them.
	Project, Workspace string
}

// Acceptance is the new content of a policy file, and how many ignores it adds and renews.
type Acceptance struct {
	Content        []byte
	Added, Renewed int
}

// Accept returns a policy file, which need not exist, with an ignore for each of the debts.
// An expired ignore with the very same conditions gets the new terms. Every other byte stays.
func Accept(read ReadFile, file string, debts []Debt, terms Terms, now time.Time) (Acceptance, error) {
	if isOSVScanners(file) {
		return Acceptance{}, fileError(file, 0, "--accept does not write osv-scanner's format; name a YAML file, or drop --config")
	}
	content, err := read(file)
	if errors.Is(err, fs.ErrNotExist) {
		content = []byte("version: " + configVersion + "\n")
	} else if err != nil {
		return Acceptance{}, err
	}
	before, err := loadAs(read, file, content)
	if err != nil {
		return Acceptance{}, err
	}
	var result Acceptance
	var meant []*Ignore
	result.Content, err = textfile.Rewrite(content, func(text []byte) ([]byte, error) {
		editor, err := newIgnoreEditor(string(text))
		if err != nil {
			return nil, err
		}
		meant = before.allIgnores()
		var added []*Ignore
		added, result.Renewed = renewOrAdd(editor, meant, terms.ignoresFor(debts), now)
		meant, result.Added = append(meant, added...), len(added)
		err = editor.add(added)
		return editor.result(), err
	})
	if err != nil {
		return Acceptance{}, fileError(file, 0, "cannot add ignores: "+err.Error())
	}

	want := before
	want.ignores = []ignoreList{newIgnoreList(meant)}
	got, err := loadAs(read, file, result.Content)
	if err != nil || len(got.allIgnores()) != len(meant) || len(want.Changes(got)) > 0 {
		return Acceptance{}, fileError(file, 0, "cannot add ignores so that they read back as meant; "+plainListRemedy)
	}
	return result, nil
}

// loadAs reads a policy as if its file had this content.
func loadAs(read ReadFile, file string, content []byte) (Policy, error) {
	return Load(func(name string) ([]byte, error) {
		if name == file {
			return content, nil
		}
		return read(name)
	}, file)
}

// ignoresFor returns the narrowest ignore for each debt, ordered so that a package's stand together.
func (t Terms) ignoresFor(debts []Debt) []*Ignore {
	var ignores []*Ignore
	for _, debt := range debts {
		f := debt.Finding
		if f.Advisory.Malware {
			continue
		}
		i := &Ignore{
			id: f.Advisory.ID, name: f.Package.Name, project: path.Clean(debt.Project), workspace: debt.Workspace,
			reason: strings.TrimSpace(t.Reason), owner: cmp.Or(strings.TrimSpace(t.Owner), f.Owner), until: t.Until.Format(time.DateOnly),
		}
		if _, ok := semver.ParseRange(f.Package.Version); ok {
			i.versions = f.Package.Version
		}
		if f.Package.Scope == "dev" {
			i.scope = "dev"
		}
		ignores = append(ignores, i)
	}
	order := func(i *Ignore) []string { return []string{i.project, i.name, i.versions, i.id, i.workspace, i.scope} }
	slices.SortFunc(ignores, func(a, b *Ignore) int { return slices.Compare(order(a), order(b)) })
	return lists.Map(lists.GroupBy(ignores, (*Ignore).conditions), func(same []*Ignore) *Ignore { return same[0] })
}

// renewOrAdd renews those of the file's ignores that it can, in the editor and in the list, and returns the wanted ones that it lacks.
func renewOrAdd(editor *ignoreEditor, present, wanted []*Ignore, now time.Time) (toAdd []*Ignore, renewed int) {
	positions := map[string]int{}
	for position, i := range present {
		if _, seen := positions[i.conditions()]; !seen || !i.expired(now) {
			positions[i.conditions()] = position
		}
	}
	for _, i := range wanted {
		position, isThere := positions[i.conditions()]
		switch {
		case isThere && !present[position].expired(now):
		// A justification is a person's finding, which a new reason must not extend.
		case isThere && present[position].justification == "" && editor.renew(present[position], i):
			present[position] = i
			renewed++
		default:
			toAdd = append(toAdd, i)
		}
	}
	return toAdd, renewed
}
