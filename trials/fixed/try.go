package fixed

import "evolve/trials"

// A try is one run of a case on each arm.
type try struct {
	baseline, candidate trials.Score // as they were reported
	counts              trials.Pair  // what the rule makes of them
	present             bool         // false if it makes nothing of them
}

// newTry pairs two runs so that having no score never helps the candidate: an
// unscored candidate scores 0, and an unscored baseline makes a tie. The pair is
// missing if neither has a score, or either was lost.
func newTry(baseline, candidate trials.Score) try {
	t := try{baseline: baseline, candidate: candidate, present: true}
	switch {
	case baseline.Value == nil && candidate.Value == nil, baseline.Lost(), candidate.Lost():
		t.present = false
	case candidate.Value == nil:
		t.counts = trials.Pair{Baseline: *baseline.Value}
	case baseline.Value == nil:
		t.counts = trials.Pair{Baseline: *candidate.Value, Candidate: *candidate.Value}
	default:
		t.counts = trials.Pair{Baseline: *baseline.Value, Candidate: *candidate.Value}
	}
	return t
}
