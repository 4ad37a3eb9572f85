// Package sequential is a paired test that takes any number of cases, may be
// looked at after every batch, and stops when it knows. It is pure and exact:
// the same batches give the same finding on every processor.
//
// Picture a table with a column for each case and a row for each round. A case's
// r-th pair always goes in row r, whenever it was run and for whatever reason.
// The table is read row by row up to the first empty cell, and a bettor stakes
// on each gain in turn. If nothing changed, every bet is fair, so the bettor's
// money reaches B at most once in B tests (Ville's inequality). The order of the
// bets is fixed in advance, so neither when one looks nor which cells one fills
// first can change that.
//
// Read it in order: terms.go, test.go, bet.go, rounds.go, cases.go, next.go.
package sequential

import (
	"evolve/contracts"
	"evolve/trials"
	"evolve/trials/stats"
)

// DefaultMargin is the margin of a plan that asks for no other.
var DefaultMargin = stats.NewRatio(1, 10)

// Terms are what a plan freezes before any run.
type Terms struct {
	Goal    trials.Goal // anything but GoalNoWorse is GoalBetter
	Margin  stats.Ratio // the loss of mean score that a good finding rules out
	Alpha   stats.Ratio // how often all attempts together may pass a useless change; 0 is the default
	Attempt int         // from 1
	Cases   []Case      // in the drawn order
}

// A Case is one column of the test.
type Case struct {
	ID          string
	MustKeep    bool // it is a guard, and any move of its score counts
	BrokeBefore bool // an earlier attempt broke it, so it is a guard
	Known       Known
}

// Known is how the baseline did on a case before the plan. It only helps to choose
// the guards, and is never evidence for the change. The zero value knows nothing.
type Known struct {
	Runs int         `json:"runs"`
	Mean stats.Ratio `json:"mean"`
}

// With returns what is known from both sets of runs.
func (k Known) With(other Known) Known {
	runs := k.Runs + other.Runs
	total := k.Mean.Scale(k.Runs, 1).Add(other.Mean.Scale(other.Runs, 1))
	return Known{runs, total.Scale(1, max(1, runs))}
}

// Bar returns the evidence that a good finding needs: k(k+1)/α at attempt k.
// The chances 1/bar of all attempts add up to α.
func (t Terms) Bar() stats.Ratio {
	k := t.attempt()
	return t.overAlpha(k * (k + 1))
}

// HarmBar returns the evidence of harm that makes a test WORSE. Half of α goes
// to the whole suite, and the other half is shared among the cases.
func (t Terms) HarmBar() stats.Ratio { return t.overAlpha(2) }

func (t Terms) breakBar() stats.Ratio { return t.overAlpha(2 * len(t.Cases)) }

func (t Terms) overAlpha(n int) stats.Ratio {
	if t.Alpha.Sign() <= 0 {
		t.Alpha = contracts.DefaultAlpha()
	}
	return t.Alpha.Inverse().Scale(n, 1)
}

func (t Terms) attempt() int { return max(1, t.Attempt) }

// A Run is one arm's try at a case. One with no score that is not lost failed in
// a way that the skill can cause, such as a timeout.
type Run struct {
	Score *stats.Ratio // from 0 to 1
	Lost  bool         // it never reached the task, or was never reported; its Score is ignored
}

func (r Run) measured() bool { return !r.Lost && r.Score != nil }

func (r Run) failed() bool { return !r.Lost && r.Score == nil }

// worth is the score of a run that is not lost. A failure is worth 0.
func (r Run) worth() stats.Ratio {
	if r.Score == nil {
		return stats.Ratio{}
	}
	return *r.Score
}

// A Pair is one run of a case on each arm.
type Pair struct {
	Case                string
	Baseline, Candidate Run
}

func (p Pair) lost() bool { return p.Baseline.Lost || p.Candidate.Lost }

// gain is the candidate's worth less the baseline's, in a pair that is not lost.
func (p Pair) gain() stats.Ratio { return p.Candidate.worth().Sub(p.Baseline.worth()) }

var (
	one      = stats.NewRatio(1, 1)
	minusOne = stats.NewRatio(-1, 1)
)

func whole(n int) stats.Ratio { return stats.NewRatio(int64(n), 1) }
