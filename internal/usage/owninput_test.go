package usage_test

import (
	"testing"

	"github.com/fscan-dev/fscan/internal/facts"
)

func TestOwnInputHidesNeitherOutsideInputNorADoubt(t *testing.T) {
	const server = "import Fastify from 'fastify'\nconst app = Fastify()\n"
	for name, c := range map[string]struct {
		code     string
		status   facts.UsageStatus
		ownInput bool
	}{
		"only schemas":     {"app.get('/', { schema: { query: { format: 'uri' } } }, () => {})", facts.InUse, true},
		"a direct call":    {"import uri from 'fast-uri'\napp.get('/', (request) => uri.parse(request.url))", facts.InUse, false},
		"a built schema":   {"app.post('/', (request) => request.compileValidationSchema(request.body))", facts.UsageUnknown, false},
		"a schema for Ajv": {"import Ajv from 'ajv'\napp.post('/', (request) => new Ajv().compile(request.body))", facts.UsageUnknown, false},
	} {
		got := app{pkg: "fast-uri", id: "CVE-2026-18446", files: map[string]string{"app.js": server + c.code}}.judge(t)
		if got.Status != c.status || got.OwnInput != c.ownInput {
			t.Errorf("%s: got %s with own input %t: %s", name, got.Status, got.OwnInput, got.Reason)
		}
	}
}
