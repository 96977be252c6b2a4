package report

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

func TestTheManualNamesEveryJSONField(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", "reference.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "\n## JSON\n")
	section, _, _ = strings.Cut(section, "\n## ")
	var check func(reflect.Type)
	check = func(typ reflect.Type) {
		if kind := typ.Kind(); kind == reflect.Pointer || kind == reflect.Slice {
			check(typ.Elem())
		} else if kind == reflect.Struct && typ.PkgPath() == reflect.TypeFor[Report]().PkgPath() {
			for field := range typ.Fields() {
				if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "-" {
					if !regexp.MustCompile("[`.]" + name + "[`.?[]").MatchString(section) {
						t.Errorf("docs/reference.md lacks %s.%s", typ.Name(), name)
					}
					check(field.Type)
				}
			}
		}
	}
	check(reflect.TypeFor[Report]())
}
