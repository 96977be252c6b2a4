// Package values works out what an expression can be, and where a value can go.
//
// Both questions are answered on demand, and only the files that an answer passes through are
// parsed. Each answer is a set that grows as the sets that it depends on grow, so cycles need no
// special care. The order of statements and the caller of a function are not told apart: an answer
// may hold more than can happen. What cannot be followed is in it too, as Unknown or as an escape.
package values

import (
	"context"

	"github.com/fscan-dev/fscan/internal/code/syntax"
)

// Limits on the solver's work. Past one, an answer says that it is incomplete, as Unknown or as an escape does.
const (
	// maxValues and maxPlaces bound one answer.
	maxValues, maxPlaces = 64, 4000
	// stepsPerQuestion bounds one question. Once the solver has taken generousSteps, a question gets only stepsWhenSpent.
	stepsPerQuestion, stepsWhenSpent = 40_000, 400
	generousSteps                    = 250_000
	// MaxSteps bounds all the work of one Solver.
	MaxSteps = 3_000_000
)

// Solver answers questions about one Program, and remembers the answers.
type Solver struct {
	Program   *Program
	ctx       context.Context
	withTests bool
	queue     []func()
	// atRest is work that needs finished answers, and waits until the queue is empty.
	atRest []func()
	// steps counts all work, and costlySteps that of the larger questions. Nothing new is followed past stopAt.
	steps, costlySteps, stopAt int

	values     map[*syntax.Node]*set[Value]
	properties map[slot]*set[Value]
	keys       map[*syntax.Node]*set[string]
	places     map[*syntax.Node]*set[place]
	reads      map[slot]*set[place]
	callers    map[*syntax.Node]*set[place]
	writes     map[*syntax.Node]*set[write]
	links      map[*syntax.Module]*set[place]
	computed   map[struct{}]*set[request]
}

// slot is one key of an object, array or function that the project makes.
type slot struct {
	container *syntax.Node
	key       string
}

// NewSolver returns a solver that stops when ctx ends. Without withTests it acts as if there were no test files.
func NewSolver(ctx context.Context, program *Program, withTests bool) *Solver {
	if !program.linked {
		program.linked = true
		program.framework.Link(newSolver(ctx, program))
	}
	s := newSolver(ctx, program)
	s.withTests = withTests
	return s
}

func newSolver(ctx context.Context, program *Program) *Solver {
	return &Solver{
		Program: program, ctx: ctx,
		values: map[*syntax.Node]*set[Value]{}, properties: map[slot]*set[Value]{}, keys: map[*syntax.Node]*set[string]{},
		places: map[*syntax.Node]*set[place]{}, reads: map[slot]*set[place]{}, callers: map[*syntax.Node]*set[place]{},
		writes: map[*syntax.Node]*set[write]{}, links: map[*syntax.Module]*set[place]{}, computed: map[struct{}]*set[request]{},
	}
}

// Exhausted reports whether the solver gave up. Its answers are then incomplete, and must not be trusted.
func (s *Solver) Exhausted() bool { return s.steps > MaxSteps }

func (s *Solver) run() {
	if len(s.queue) == 0 {
		return
	}
	// Questions that took few steps each do not count against the next: a large project has many.
	start := s.steps
	if s.stopAt = start + stepsPerQuestion; s.costlySteps > generousSteps {
		s.stopAt = start + stepsWhenSpent
	}
	defer func() { s.costlySteps += max(s.steps-start-stepsWhenSpent, 0) }()
	for len(s.queue)+len(s.atRest) > 0 && !s.Exhausted() {
		if s.ctx.Err() != nil {
			s.steps = MaxSteps + 1
		}
		batch := s.queue
		if s.queue = nil; len(batch) == 0 {
			batch, s.atRest = s.atRest, nil
		}
		for _, work := range batch {
			work()
		}
	}
}

// set is a growing answer. Each watcher is shown each item once.
type set[T comparable] struct {
	solver   *Solver
	items    []T
	index    map[T]struct{}
	watchers []watcher[T]
	queued   bool
	// limit is the most items; past it, rest stands for all that are left out.
	limit int
	rest  T
}

type watcher[T any] struct {
	see   func(T)
	shown int
}

// answer returns the set for a question, and has define fill it if it is asked for the first time.
// Rest is the item that stands for whatever a limit leaves out.
func answer[K, T comparable](s *Solver, known map[K]*set[T], question K, rest T, define func(*set[T])) *set[T] {
	out := known[question]
	if out == nil {
		out = &set[T]{solver: s, limit: maxPlaces, rest: rest}
		if _, isValue := any(rest).(Value); isValue {
			out.limit = maxValues
		}
		known[question] = out
		s.steps += 2
		s.queue = append(s.queue, func() {
			if s.steps > s.stopAt {
				out.add(rest)
			} else {
				define(out)
			}
		})
	}
	return out
}

func (c *set[T]) add(item T) {
	const searchedUpTo = 12
	if len(c.items) >= c.limit {
		item = c.rest
	}
	if c.index != nil {
		if _, ok := c.index[item]; ok {
			return
		}
		c.index[item] = struct{}{}
	} else {
		for _, have := range c.items {
			if have == item {
				return
			}
		}
	}
	if c.items = append(c.items, item); c.index == nil && len(c.items) > searchedUpTo {
		c.index = map[T]struct{}{}
		for _, have := range c.items {
			c.index[have] = struct{}{}
		}
	}
	c.wake()
}

func (c *set[T]) each(see func(T)) {
	c.solver.steps++
	c.watchers = append(c.watchers, watcher[T]{see: see})
	c.wake()
}

func (c *set[T]) wake() {
	if c.queued || len(c.items) == 0 || len(c.watchers) == 0 {
		return
	}
	c.queued = true
	c.solver.queue = append(c.solver.queue, func() {
		c.queued = false
		for i := 0; i < len(c.watchers); i++ {
			for c.watchers[i].shown < len(c.items) && !c.solver.Exhausted() {
				c.solver.steps++
				item := c.items[c.watchers[i].shown]
				c.watchers[i].shown++
				if c.solver.steps > c.solver.stopAt+stepsPerQuestion {
					// Answers that were under way at the limit may still feed each other for long.
					item, c.watchers[i].shown = c.rest, len(c.items)
				}
				c.watchers[i].see(item)
			}
		}
	})
}

// once returns a function that calls do the first time only.
func once(do func()) func() {
	done := false
	return func() {
		if !done {
			done = true
			do()
		}
	}
}
