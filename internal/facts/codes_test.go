package facts

import (
	"os"
	"regexp"
	"testing"
)

func TestEveryCodeIsExplainedOnce(t *testing.T) {
	source, err := os.ReadFile("codes.go")
	if err != nil {
		t.Fatal(err)
	}
	explained := map[NoticeCode]int{}
	for _, row := range Codes {
		explained[row.Code]++
	}
	declared := regexp.MustCompile(`NoticeCode = "(.+)"`).FindAllSubmatch(source, -1)
	if len(declared) != len(Codes) {
		t.Errorf("%d codes are declared, and %d explained", len(declared), len(Codes))
	}
	for _, match := range declared {
		if times := explained[NoticeCode(match[1])]; times != 1 {
			t.Errorf("Codes has %s %d times", match[1], times)
		}
	}
}
