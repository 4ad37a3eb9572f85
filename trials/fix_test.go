package trials

import (
	"strings"
	"testing"

	"evolve/patterns"
	"evolve/trials/stats"
)

func TestFixesSayWhatWasMeasured(t *testing.T) {
	score := Score{Value: new(stats.NewRatio(1, 2))}
	runs := map[byte]Row{
		'p': {Score: score, Checks: map[string]bool{"x": true}},
		'f': {Score: score, Checks: map[string]bool{"x": false}},
		'd': {Score: score}, // the check was deleted
		'c': {Score: Score{Error: Crash}},
		'l': {Score: Score{Error: RateLimit}},
	}
	cited := []patterns.Pattern{{Signature: patterns.Signature{Case: "a", Check: "x", Outcome: patterns.Failure}}}
	for pairs, want := range map[string]FixStatus{
		"fp fp fp": Fixed, "fp fp": UnclearFix, "fp fp fp ff": Improved, "ff ff": NotFixed, "fp pf": NotFixed,
		"pp pp": NotReproduced, "fc fc fc": NotFixed, "fd fd fd": NotMeasured, "fl fl fl": NotMeasured, "": NotMeasured,
	} {
		var m Measurement
		for pair := range strings.FieldsSeq(pairs) {
			m.Pairs = append(m.Pairs, MeasuredPair{"a", runs[pair[0]], runs[pair[1]]})
		}
		if got := Fixes("notes", cited, []Measurement{m}); len(got) != 1 || got[0].Status != want {
			t.Errorf("%s: got %+v, want %s", pairs, got, want)
		}
	}
}
