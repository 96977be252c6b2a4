package usage_test

import (
	"fmt"
	"maps"
	"testing"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/usage"
)

// Late workspaces are looked at in groups, which must neither hide what one does nor join what two do.
func TestOneWorkspaceAmongManyDecides(t *testing.T) {
	const (
		server  = "require('fastify')()"
		http2   = "require('fastify')({ http2: true })\n"
		trailer = "require('fastify')().get('/', (_, reply) => reply.trailer('a'))"
	)
	trailers := usage.Query{Package: "fastify", Version: "4.17.20", IDs: []string{"CVE-2026-92081"}}
	for name, c := range map[string]struct {
		query usage.Query
		usual string
		// odd replaces the files of some workspaces.
		odd   map[string]string
		want  facts.UsageStatus
		first string
	}{
		"none":          {template(), usesGet, nil, facts.NotInUse, "w100/a.js"},
		"a hit":         {template(), usesGet, map[string]string{"w171/a.js": usesTemplate}, facts.InUse, "w171/a.js"},
		"a test":        {template(), usesGet, map[string]string{"w171/a.test.js": usesTemplate}, facts.InUse, "w171/a.test.js"},
		"a doubt":       {template(), usesGet, map[string]string{"w171/a.js": usesGet + "\n_[key]()"}, facts.UsageUnknown, "w171/a.js"},
		"the only use":  {template(), "", map[string]string{"w171/a.js": usesGet}, facts.NotInUse, "w171/a.js"},
		"no rule":       {usage.Query{Package: "lodash", Version: "4.17.20"}, "", map[string]string{"w171/a.js": usesGet}, facts.UsageUnknown, "w171/a.js"},
		"halves apart":  {trailers, server, map[string]string{"w171/a.js": http2, "w172/a.js": trailer}, facts.NotInUse, "w100/a.js"},
		"halves as one": {trailers, server, map[string]string{"w171/a.js": http2 + trailer}, facts.InUse, "w171/a.js"},
	} {
		t.Run(name, func(t *testing.T) {
			entries := map[string]entry{"": {Workspaces: []string{"w*"}}, "node_modules/" + c.query.Package: {Version: "4.17.20"}}
			files := map[string]string{}
			for i := range 80 {
				dir := fmt.Sprintf("w%d", 100+i)
				entries[dir] = entry{Name: dir, Dependencies: needs(c.query.Package)}
				files[dir+"/a.js"] = c.usual
			}
			maps.Copy(files, c.odd)
			fsys, graph := locked(t, entries, files)
			got, err := usage.ForLockfile(fsys, graph, usage.BuiltinRules()).Judge(t.Context(), []usage.Query{c.query})
			if err != nil || got[0].Status != c.want || len(got[0].Evidence) == 0 || got[0].Evidence[0].Path != c.first {
				t.Errorf("got %+v, %v", got, err)
			}
		})
	}
}
