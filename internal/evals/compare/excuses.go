package compare

import (
	"cmp"
	"slices"

	"evolve/internal/evals"
	"evolve/internal/evals/compare/ranks"
)

// Outages strike both arms alike. Where the candidate loses more runs than the
// baseline, its losses may be failures under another name.

// excuses gathers the lost runs, and the cases as they would stand without any excuse.
type excuses struct {
	whole  tally     // the cases in which the candidate lost nothing
	struck []reading // the others
	losses []loss

	baselineLost, baselineRuns, candidateLost, candidateRuns int
}

// A loss is a lost run of the candidate's that could be held against a score of the baseline's.
type loss struct {
	in    *sample
	stake float64 // the baseline's mean there
}

func (e *excuses) add(m evals.Matched, r readings, ranked []ranks.Case) {
	if !m.Baseline.Reported() { // to add a case earns no excuse
		return
	}
	before := len(e.losses)
	for i, s := range r.even {
		e.baselineLost += r.lostBaseline[i]
		e.candidateLost += r.lostCandidate[i]
		e.baselineRuns += r.lostBaseline[i] + len(s.baseline)
		e.candidateRuns += r.lostCandidate[i] + len(s.candidate)
		if scores := r.wary[i].baseline; len(scores) > 0 && r.lostCandidate[i] > 0 {
			e.losses = append(e.losses, slices.Repeat([]loss{{&r.wary[i], mean(scores)}}, r.lostCandidate[i])...)
		}
	}
	if len(e.losses) > before {
		e.struck = append(e.struck, r.wary)
	} else {
		e.whole.add(r.wary, ranked)
	}
}

// charge scores 0 for each lost run of the candidate's beyond the baseline's share,
// where that costs the most. It returns all the cases, and how many runs it charged.
func (e *excuses) charge(ranker *ranks.Ranker) (strict tally, charged int) {
	allowed := e.baselineLost
	if e.baselineRuns > e.candidateRuns {
		allowed = allowed * e.candidateRuns / e.baselineRuns
	}
	charged = max(0, min(e.candidateLost-allowed, len(e.losses)))
	slices.SortStableFunc(e.losses, func(a, b loss) int { return cmp.Compare(b.stake, a.stake) })
	for _, l := range e.losses[:charged] {
		l.in.candidate = append(l.in.candidate, 0)
	}
	strict = e.whole
	for _, r := range e.struck {
		strict.add(r, r.ranked(ranker))
	}
	return strict, charged
}
