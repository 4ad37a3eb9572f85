package compare

import (
	"evolve/internal/evals"
	"evolve/internal/evals/compare/ranks"
	"evolve/trials"
	"evolve/trials/stats"
)

// A sample is the scores of runs that differ only in their arm.
type sample struct{ baseline, candidate []stats.Ratio }

// A reading is one way to score a case's runs: a sample for each of its groups.
type reading []sample

// readings differ in what they make of a run that failed without a score. None
// of them has the lost runs.
type readings struct {
	measured reading // leaves it out; this is what is shown
	even     reading // counts it as 0 on both arms; bad verdicts rest on this
	// wary counts the candidate's as 0, and the baseline's only as far as the
	// candidate has as many. Good verdicts rest on this, so none is won by default.
	wary reading

	lostBaseline, lostCandidate []int // by group
}

func read(groups []evals.Group) (r readings) {
	for _, g := range groups {
		from, failedFrom, lostFrom := sortOut(g.Baseline)
		to, failedTo, lostTo := sortOut(g.Candidate)
		r.measured = append(r.measured, sample{from, to})
		r.even = append(r.even, sample{withZeros(from, failedFrom), withZeros(to, failedTo)})
		r.wary = append(r.wary, sample{withZeros(from, min(failedFrom, failedTo)), withZeros(to, failedTo)})
		r.lostBaseline, r.lostCandidate = append(r.lostBaseline, lostFrom), append(r.lostCandidate, lostTo)
	}
	return r
}

func sortOut(rows []evals.Row) (scores []stats.Ratio, failed, lost int) {
	scores = make([]stats.Ratio, 0, len(rows))
	for _, row := range rows {
		switch {
		case row.Scored:
			scores = append(scores, row.Score)
		case row.Lost():
			lost++
		default:
			failed++
		}
	}
	return scores, failed, lost
}

func withZeros(scores []stats.Ratio, zeros int) []stats.Ratio {
	return append(scores[:len(scores):len(scores)], make([]stats.Ratio, zeros)...)
}

func (s sample) comparable() bool { return len(s.baseline) > 0 && len(s.candidate) > 0 }

func (s sample) mean() trials.Pair {
	return trials.Pair{Baseline: stats.Mean(s.baseline), Candidate: stats.Mean(s.candidate)}
}

// mean weighs the groups alike, so that an arm gains nothing by more runs on the stronger model.
func (r reading) mean() (mean trials.Pair, ok bool) {
	var means []trials.Pair
	for _, s := range r {
		if s.comparable() {
			means = append(means, s.mean())
		}
	}
	if len(means) == 0 {
		return trials.Pair{}, false
	}
	return trials.MeanPair(means), true
}

func (r reading) ranked() []ranks.Case {
	cases := make([]ranks.Case, len(r))
	for i, s := range r {
		cases[i] = ranks.Rank(s.baseline, s.candidate)
	}
	return cases
}
