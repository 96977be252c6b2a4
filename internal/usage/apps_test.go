package usage_test

import (
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/facts"
)

func (a app) status() facts.UsageStatus {
	status, _, _ := strings.Cut(a.label, ":")
	return facts.UsageStatus(status)
}

func TestSmallApps(t *testing.T) {
	for _, a := range readApps(t, "testdata/apps/*.txtar") {
		t.Run(a.name(), func(t *testing.T) { a.expect(t, a.status()) })
	}
}

func TestFilesAsWindowsSavesThemGiveTheSameLines(t *testing.T) {
	for _, a := range readApps(t, "testdata/apps/shapes.txtar") {
		for name, text := range a.files {
			a.files[name] = "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
		}
		t.Run(a.name(), func(t *testing.T) { a.expect(t, a.status()) })
	}
}
