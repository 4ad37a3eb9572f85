package try

import (
	"fmt"
	"strings"
	"testing"
)

// Each check is spelled as its passes on the baseline, its passes on the candidate, and the runs of each.
func TestSlightMovesDoNotCrowdOutClearOnes(t *testing.T) {
	for checks, want := range map[string]string{
		"6>4/6 2>0/6 1>6/6 0>7/7": "0>7/7 1>6/6",
		"2>1/2 11>1/11 1>0/1":     "11>1/11",
		"0>6/6 6>3/6":             "6>3/6 0>6/6",
		"0>9/9 2>0/2":             "2>0/2 0>9/9",
		"2>1/2 0>2/2":             "0>2/2",
		"0>1/1 1>0/1 1>1/1":       "1>0/1 0>1/1",
		"20>17/20":                "",
	} {
		var tallies []CheckTally
		for check := range strings.FieldsSeq(checks) {
			var before, after, runs int
			if _, err := fmt.Sscanf(check, "%d>%d/%d", &before, &after, &runs); err != nil {
				t.Fatal(err)
			}
			tallies = append(tallies, CheckTally{Check: check, Tallies: Tallies{Tally{before, runs}, Tally{after, runs}}})
		}
		var shown []string
		for _, moved := range movedChecks(tallies) {
			shown = append(shown, moved.Check)
		}
		if got := strings.Join(shown, " "); got != want {
			t.Errorf("%s: shows %q, want %q", checks, got, want)
		}
	}
}
