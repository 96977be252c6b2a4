// Package account keeps count of what became of each item of an input: an entry of a
// lockfile, a component of an SBOM, a row of a list, a package's folder or a git ref.
//
// A reader first counts what is there, and then settles each item as it deals with it.
// An item that it forgets, or does not recognise, then shows as unaccounted for.
package account

// Reason says why an item needs no check, as a short code such as "git" or "workspace".
type Reason string

// Ledger is the account of one input. Its zero value is that of an empty one.
type Ledger struct {
	// Seen counts the items, from the input's own structure.
	Seen int
	// Checked counts those that went on to be matched or stored.
	Checked int
	// Problems counts those that the user is told could not be read.
	Problems int
	LeftOut  map[Reason]int
}

// LeaveOut settles an item that needs no check.
func (l *Ledger) LeaveOut(reason Reason) {
	if l.LeftOut == nil {
		l.LeftOut = map[Reason]int{}
	}
	l.LeftOut[reason]++
}

// Unaccounted returns how many items were seen and never settled.
func (l Ledger) Unaccounted() int {
	settled := l.Checked + l.Problems
	for _, count := range l.LeftOut {
		settled += count
	}
	return l.Seen - settled
}
