package manager

import (
	"context"
	"testing"

	"github.com/fscan-dev/fscan/internal/fix/refusal"
)

// lockedRegistry refuses every question for want of credentials.
type lockedRegistry struct {
	Manager
	questions int
}

func (r *lockedRegistry) View(_ context.Context, name, _ string) ([]Release, error) {
	r.questions++
	return nil, &runError{command: "npm view", output: "401 Unauthorized - GET " + name}
}

func TestBadCredentialsAreToldOfOnceAScope(t *testing.T) {
	locked := &lockedRegistry{}
	r, reasons := NewRegistry(locked), map[string]bool{}
	for _, name := range []string{"a", "b", "@s/a", "@s/b"} {
		_, err := r.Versions(context.Background(), name)
		reasons[refusal.Of(err).Reason] = true
	}
	if locked.questions != 2 || len(reasons) != 2 {
		t.Errorf("%d questions gave %v", locked.questions, reasons)
	}
}

func TestDecodeReleasesLoosely(t *testing.T) {
	releases, err := decodeReleases([]byte("[WARN] A setting is ignored\n" +
		`[{"version":"1.0.0","deprecated":false,"dependencies":[]},{"version":"1.0.1","deprecated":true,"peerDependencies":{"a":"1"}}]`))
	if err != nil || len(releases) != 2 || releases[0].Deprecated.Value != "" || releases[1].Deprecated.Value == "" {
		t.Fatalf("got %+v, %v", releases, err)
	}
	if spec, peer, _ := releases[1].Request("a"); spec != "1" || !peer {
		t.Errorf("got %q, %v", spec, peer)
	}
}

func TestOnlyPlainNamesReachAManager(t *testing.T) {
	for name, want := range map[string]bool{"a": true, "@s/a.js": true, "-a": true, "../a": false, "a/b": false, "a&b": false, "git:a": false, "": false} {
		if IsPlainName(name) != want {
			t.Errorf("%q: want %v", name, want)
		}
	}
}
