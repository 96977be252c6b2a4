package scan

import (
	"cmp"
	"context"
	"path/filepath"
	"sync"

	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/js/registry"
	"github.com/fscan-dev/fscan/internal/review"
	"github.com/fscan-dev/fscan/internal/scan/inputs"
)

// openRegistry returns nil for a scan that asks no registry.
func (s *Scanner) openRegistry() *registry.Client {
	if s.options.Since == "" || s.options.Offline {
		return nil
	}
	config, _ := s.options.Feeds() // Opening the advisories has checked it.
	if config.Path == record.Builtin {
		return nil
	}
	return registry.New(registry.Options{
		Getenv: s.options.Getenv, Scanned: s.selection.Repositories(), CacheFolder: config.Path + ".registry",
		UserAgent: "fscan/" + cmp.Or(s.options.Version, "dev"), Now: s.advisories.now,
	})
}

// inquiry returns the way to ask about the new versions of in. If the database
// fails meanwhile, failed is set.
func (s *Scanner) inquiry(ctx context.Context, in *inputs.Input, cleared []facts.Finding, failed *error) *review.Inquiry {
	if s.registry == nil {
		// Nobody is asked, so each new version counts as not verified.
		return &review.Inquiry{MayAsk: func(_, _ string) bool { return false }}
	}
	router := sync.OnceValue(func() *registry.Router { return s.registry.For(filepath.Dir(in.File())) })
	return &review.Inquiry{
		Now: s.advisories.now, MinAge: in.Policy.MinAge(), Cleared: cleared,
		MayAsk: func(name, host string) bool { return router().MayAsk(name, host) },
		Ask:    func(questions []registry.Question) []registry.Answer { return router().Ask(ctx, questions) },
		HasMalware: func(name string) bool {
			isReported, err := s.advisories.hasMalware(name)
			*failed = cmp.Or(*failed, err)
			return isReported
		},
	}
}
