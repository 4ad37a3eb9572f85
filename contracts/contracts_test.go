package contracts

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

func TestParseActor(t *testing.T) {
	if a, err := ParseActor(" Me@Laptop "); err != nil || a != (Actor{"me", "laptop"}) {
		t.Errorf("got %v, %v", a, err)
	}
	for _, bad := range []string{"", "me", "me@", "m@ci", "a b@ci", "me@ci@x", "sk-proj-abcdef@ci"} {
		if _, err := ParseActor(bad); err == nil || len(bad) > 3 && strings.Contains(err.Error(), bad) {
			t.Errorf("%q: %v; want a refusal that does not echo it", bad, err)
		}
	}
}

func TestIndependenceNeedsBothToDiffer(t *testing.T) {
	for other, want := range map[Actor]bool{{"you", "ci"}: true, {"me", "ci"}: false, {"you", "laptop"}: false, {"ME", "ci"}: false} {
		if got := (Actor{"me", "laptop"}).IndependentOf(other); got != want {
			t.Errorf("%v: %t, want %t", other, got, want)
		}
	}
}

func TestAuthorityIsNeverTrue(t *testing.T) {
	var record struct{ A NoAuthority }
	if text, _ := json.Marshal(record); string(text) != `{"A":false}` {
		t.Errorf("wrote %s", text)
	}
	for _, value := range []string{"true", "1", `"false"`} {
		if json.Unmarshal([]byte(`{"A":`+value+`}`), &record) == nil {
			t.Errorf("read %s", value)
		}
	}
}
