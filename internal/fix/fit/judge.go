package fit

import (
	"fmt"
	"slices"

	"github.com/fscan-dev/fscan/internal/code/syntax"
	"github.com/fscan-dev/fscan/internal/code/values"
	"github.com/fscan-dev/fscan/internal/lists"
)

// importCheck holds one import against the files that it loads, before and after. Only a bundler has several to choose from.
type importCheck struct {
	*comparison
	imported     *syntax.Node
	style        style
	old, updated []*offer
}

// compareImport reports whether an import is one of the changed copy.
func (c *comparison) compareImport(importer code, imported *syntax.Node) bool {
	old, updated := c.versionsFor(imported)
	if updated == nil {
		return false
	}
	if old == nil {
		c.doubt("%s was not found in the install from before", c.From)
		return true
	}
	check := importCheck{comparison: c, imported: imported, style: styleOf(importer.tree.Resolver, imported)}
	subpath := subpathOf(imported.Text)
	check.old = c.before.offersAt(old, subpath, check.style)
	check.updated = c.after.offersAt(updated, subpath, check.style)
	if check.loads() {
		check.compareUses(usesOf(importer, imported))
	}
	return true
}

func (c importCheck) compareUses(u *uses) {
	for _, ways := range lists.GroupBy(u.steps, func(step use) *syntax.Node { return step.node }) {
		switch {
		case u.isIdle(ways[0], c.style):
		case u.areAlternatives(ways):
			c.compareStep(u, ways)
		default:
			for _, way := range ways {
				c.compareStep(u, []use{way})
			}
		}
	}
	for _, pick := range u.picks {
		if !pick.route.hasCall() {
			c.doubtAt(pick.node, fmt.Sprintf("picks a member of %s by a computed name", c.spelled(pick.route)))
		}
	}
	for _, handed := range u.handedOn {
		if !handed.route.hasCall() && !c.staysSimple(handed) {
			c.doubtAt(handed.node, fmt.Sprintf("hands %s to code that is not followed", c.spelled(handed.route)))
		}
	}
	if slices.ContainsFunc(slices.Concat(c.old, c.updated), func(o *offer) bool { return o.read().Exhausted() }) {
		c.doubt("it has more code than the limits allow to be followed")
	}
}

// staysSimple reports whether what is handed on has no members to miss: it is a constant, or a function that is passed or named.
func (c importCheck) staysSimple(handed use) bool {
	now := c.best(c.updated, handed.route)
	isNamed := len(handed.route) > 0 && handed.route[len(handed.route)-1] != "default"
	if slices.ContainsFunc(now.values, isFunction) {
		wasFunction := slices.ContainsFunc(c.best(c.old, handed.route).values, isFunction)
		return wasFunction && (isNamed || handed.node.Op == syntax.Call)
	}
	return len(now.values) > 0 && !slices.ContainsFunc(now.values, func(v values.Value) bool { return v.Type == syntax.Any })
}

func (c importCheck) best(offers []*offer, r route) outcome {
	if len(offers) == 0 {
		return outcome{works: values.No}
	}
	best := offers[0].take(r, c.style)
	for _, other := range offers[1:] {
		if next := other.take(r, c.style); next.works > best.works {
			best = next
		}
	}
	return best
}

// compareStep judges one node, which is sound if any of the ways to it is.
func (c importCheck) compareStep(u *uses, ways []use) {
	if slices.ContainsFunc(ways, func(way use) bool { return c.best(c.updated, way.route).works == values.Yes }) {
		return
	}
	step := ways[0]
	now, before := c.best(c.updated, step.route), c.best(c.old, step.route)
	subject := c.subject(step.route)
	switch {
	case now.isEarlier && now.works == values.No && len(ways) == 1:
		// The earlier step has a node of its own.
	case step.route.isOnResult() && !isPartOfPackage(step.route, before):
	case now.works == values.Maybe:
		c.doubtAt(step.node, subject+", which could not be worked out in the new version")
	case before.works == values.No && len(ways) == 1:
		isMadeUp := step.node.Op == syntax.Call && !step.node.Is(syntax.Written)
		if !u.isTested(step) && !isMadeUp {
			c.doubtAt(step.node, subject+", which was found in neither version")
		}
	case len(ways) > 1 || u.isTested(step) || u.mayBeOther(step) || slices.ContainsFunc(u.supplied, step.route.startsWith):
		c.doubtAt(step.node, subject+", which "+now.fault+", but may do without it")
	case step.node.IsCaught:
		c.doubtAt(step.node, subject+", which "+now.fault+", but catches the error")
	default:
		c.breakAt(step.node, subject+", which "+now.fault)
	}
}

// isPartOfPackage reports whether a member of what a call gave was the package's own, and not data or something that a plugin adds.
func isPartOfPackage(r route, before outcome) bool {
	isOfInstance := slices.Index(r, newStep) == len(r)-2
	return before.works == values.Yes || (before.works == values.Maybe && isOfInstance)
}

// spelled names what a route leads to as code would, after the module's name.
func (c importCheck) spelled(r route) string {
	text := c.imported.Text
	for i, step := range r {
		switch {
		case isCall(step):
			text += callStep
		case i > 0 || step != "default" || c.style == required:
			text += "." + step
		}
	}
	return "'" + text + "'"
}

// subject says what the last step of a route does.
func (c importCheck) subject(r route) string {
	of, last := c.spelled(r[:len(r)-1]), r[len(r)-1]
	switch {
	case last == callStep:
		return "calls " + of
	case last == newStep:
		return "constructs " + of
	case last == syntax.HasInstance:
		return "uses instanceof on " + of
	case len(r) > 1 || c.style == required:
		return fmt.Sprintf("uses '%s' of %s", last, of)
	case last == "default":
		return "imports the default of " + of
	}
	return fmt.Sprintf("imports '%s' from %s", last, of)
}
