package scan

import (
	"slices"
	"strings"
	"sync"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/lockfile"
)

// lookupCache lets many lockfiles share one reading of each package's advisories.
type lookupCache struct {
	mu     sync.RWMutex
	byName map[string][]advisories.Advisory
}

// advisoriesFor returns the advisories of every registry package of g that has any.
func (s *scanner) advisoriesFor(g *lockfile.Graph) (map[string][]advisories.Advisory, error) {
	known := map[string][]advisories.Advisory{}
	for i := range g.Packages {
		p := &g.Packages[i]
		if p.Source != lockfile.Registry || known[p.Name] != nil {
			continue
		}
		list, err := s.lookUp(p.Name)
		if err != nil {
			return nil, err
		}
		if len(list) > 0 {
			known[p.Name] = list
		}
	}
	return known, nil
}

func (s *scanner) lookUp(name string) ([]advisories.Advisory, error) {
	s.cache.mu.RLock()
	list, cached := s.cache.byName[name]
	s.cache.mu.RUnlock()
	if cached {
		return list, nil
	}
	list, err := s.options.Database.Lookup(name)
	if err != nil || len(list) == 0 {
		return nil, err
	}
	list = slices.DeleteFunc(slices.Clone(list), func(a advisories.Advisory) bool {
		tooNew := !s.options.AsOf.IsZero() && !a.Published.Before(s.options.AsOf.AddDate(0, 0, 1))
		unwanted := tooNew || a.Unconfirmed && s.options.EarlyWarnings == ""
		if unwanted {
			for _, p := range s.policies {
				p.Spare(name, Describe(a, s.hasOSV))
			}
		}
		return unwanted
	})
	s.cache.mu.Lock()
	defer s.cache.mu.Unlock()
	if s.cache.byName == nil {
		s.cache.byName = map[string][]advisories.Advisory{}
	}
	s.cache.byName[strings.Clone(name)] = list
	return list, nil
}

// confirmed leaves out what anyone could have published, which must not steer upgrades.
func confirmed(list []advisories.Advisory) []advisories.Advisory {
	unconfirmed := func(a advisories.Advisory) bool { return a.Unconfirmed }
	if !slices.ContainsFunc(list, unconfirmed) {
		return list
	}
	return slices.DeleteFunc(slices.Clone(list), unconfirmed)
}
