package report

import (
	"testing"

	"evolve/trials"
)

func TestOnlyAClaimedGainIsSaidToRestOnOneCase(t *testing.T) {
	for finding, want := range map[trials.Finding]int{trials.Better: 1, trials.NoWorse: 0} {
		a := assess(t, 1, "w==== === =====", trials.Outside{})
		a.Verdict, a.Finding = trials.NeedsEvidence, finding
		a.Plan.Sequential, a.Carrier = true, "t1"
		if got := grounds(a); len(got) != want {
			t.Errorf("%s has the caveats %v, want %d", finding, got, want)
		}
	}
}
