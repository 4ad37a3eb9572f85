package compare

import (
	"cmp"
	"math"
	"slices"

	"evolve/internal/evals"
	"evolve/internal/evals/compare/ranks"
)

// A sample is the scores of runs that differ only in their arm.
type sample struct{ baseline, candidate []float64 }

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

func read(groups []evals.Group) readings {
	n := len(groups)
	samples, lost := make([]sample, 3*n), make([]int, 2*n)
	r := readings{measured: samples[:n], even: samples[n : 2*n], wary: samples[2*n:], lostBaseline: lost[:n], lostCandidate: lost[n:]}
	for i, g := range groups {
		from, failedFrom, lostFrom := sortOut(g.Baseline)
		to, failedTo, lostTo := sortOut(g.Candidate)
		r.measured[i] = sample{from, to}
		r.even[i] = sample{withZeros(from, failedFrom), withZeros(to, failedTo)}
		r.wary[i] = sample{withZeros(from, min(failedFrom, failedTo)), withZeros(to, failedTo)}
		r.lostBaseline[i], r.lostCandidate[i] = lostFrom, lostTo
	}
	return r
}

func sortOut(rows []evals.Row) (scores []float64, failed, lost int) {
	scores = make([]float64, 0, len(rows))
	for _, row := range rows {
		switch {
		case row.Scored:
			scores = append(scores, row.Score.Float())
		case row.Lost():
			lost++
		default:
			failed++
		}
	}
	slices.Sort(scores) // so that the order of rows cannot change how a sum is rounded
	return scores, failed, lost
}

func withZeros(scores []float64, zeros int) []float64 {
	return append(slices.Clip(scores), make([]float64, zeros)...)
}

// means returns each arm's mean, if some group has scores on both. It weighs the
// groups alike, so that an arm gains nothing by more runs on the stronger model.
func (r reading) means() (baseline, candidate float64, ok bool) {
	groups := 0.0
	for _, s := range r {
		if len(s.baseline) > 0 && len(s.candidate) > 0 {
			baseline, candidate, groups = baseline+mean(s.baseline), candidate+mean(s.candidate), groups+1
		}
	}
	return baseline / max(groups, 1), candidate / max(groups, 1), groups > 0
}

// gain returns the candidate's mean less the baseline's.
func (r reading) gain() (gain float64, ok bool) {
	baseline, candidate, ok := r.means()
	return candidate - baseline, ok
}

// mean returns 0 for no values.
func mean(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += value
	}
	return sum / float64(max(len(values), 1))
}

// rounding is more than the error of any mean, and less than any gain that matters.
const rounding = 1e-11

func sign(gain float64) int {
	if math.Abs(gain) < rounding {
		return 0
	}
	return cmp.Compare(gain, 0)
}

func (r reading) ranked(ranker *ranks.Ranker) []ranks.Case {
	cases := make([]ranks.Case, len(r))
	for i, s := range r {
		cases[i] = ranker.Rank(s.baseline, s.candidate)
	}
	return cases
}
