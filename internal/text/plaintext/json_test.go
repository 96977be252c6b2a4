package plaintext

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func TestLargeJSONIsEscapedAcrossThePiecesThatItIsWrittenIn(t *testing.T) {
	var texts []string
	for i := range 3000 {
		texts = append(texts, strings.Repeat("x", i%17)+strings.Repeat("##[error]\u202e", 1+i%200))
	}
	var out strings.Builder
	if err := WriteJSON(&out, texts); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(out.String(), "##[") || strings.Contains(out.String(), "\u202e") {
		t.Error("something that a CI log or a terminal would act on is left")
	}
	var got []string
	if err := json.Unmarshal([]byte(out.String()), &got); err != nil || !slices.Equal(got, texts) {
		t.Errorf("the values changed: %v", err)
	}
}
