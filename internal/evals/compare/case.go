package compare

import (
	"slices"

	"evolve/internal/evals"
	"evolve/internal/text/plain"
	"evolve/trials"
	"evolve/trials/stats"
)

// A CaseStatus is how one case came out, or why it has none.
type CaseStatus string

// The outcomes.
const (
	Win           CaseStatus = "win"
	Loss          CaseStatus = "loss"
	Tie           CaseStatus = "tie"
	BaselineOnly  CaseStatus = "baseline-only"
	CandidateOnly CaseStatus = "candidate-only"
	Unscored      CaseStatus = "unscored" // the baseline has no score, or the candidate's runs were all lost
	Changed       CaseStatus = "changed"  // the arms ran different content under its name, or share no check
)

// votes are the outcomes of a gain below, at and above 0.
var votes = []CaseStatus{Loss, Tie, Win}

// A Case is one case of a comparison.
type Case struct {
	Name    string // the user's own text
	Outcome CaseStatus

	// Only what was measured: a run with no score is not here, whatever it counted as.
	Baseline, Candidate         []float64
	BaselineMean, CandidateMean float64 // 0 for an arm with no scores
	Failed                      int     // the candidate's runs that have no score, and counted as 0

	Flaky         bool     // an arm both passed and failed it
	Broken        bool     // its fall is clear, alone or with others
	Suspect       bool     // it fell far, but more runs are needed to tell
	LeftOutChecks []string // those that not every run has
}

// Measured reports whether both arms have a score.
func (c Case) Measured() bool { return len(c.Baseline) > 0 && len(c.Candidate) > 0 }

// Mean returns both arms' means, rid of rounding errors.
func (c Case) Mean() trials.Pair { return pairOf(c.BaselineMean, c.CandidateMean) }

func pairOf(baseline, candidate float64) trials.Pair {
	return trials.Pair{Baseline: stats.FromFloat(baseline), Candidate: stats.FromFloat(candidate)}
}

func newCase(m evals.Matched, r readings, mark evals.PassMark) Case {
	c := Case{Name: plain.Redact(m.Label), Flaky: flaky(m.Baseline.Rows, mark) || flaky(m.Candidate.Rows, mark)}
	for _, check := range m.LeftOut {
		c.LeftOutChecks = append(c.LeftOutChecks, plain.Redact(check))
	}
	for i, s := range r.measured {
		c.Baseline, c.Candidate = append(c.Baseline, s.baseline...), append(c.Candidate, s.candidate...)
		c.Failed += len(r.even[i].candidate) - len(s.candidate)
	}
	from, to, ok := r.measured.means()
	if !ok {
		from, to = mean(c.Baseline), mean(c.Candidate)
	}
	c.BaselineMean, c.CandidateMean = from, to
	gain, votable := r.wary.gain()
	switch {
	case m.Changed:
		c.Outcome = Changed
	case !m.Candidate.Reported():
		c.Outcome = BaselineOnly
	case !m.Baseline.Reported():
		c.Outcome = CandidateOnly
	case !votable || len(c.Baseline) == 0:
		c.Outcome = Unscored
	default:
		c.Outcome = votes[sign(gain)+1]
	}
	return c
}

// flaky reports whether some of an arm's runs of a case passed and some failed.
// A lost run did neither.
func flaky(rows []evals.Row, mark evals.PassMark) bool {
	var passed, failed bool
	for _, r := range rows {
		if len(rows) > 1 && !r.Lost() {
			passes := r.Passes(mark)
			passed, failed = passed || passes, failed || !passes
		}
	}
	return passed && failed
}

func (c Comparison) names(wanted func(Case) bool) (names []string) {
	for _, one := range c.PerCase {
		if wanted(one) {
			names = append(names, one.Name)
		}
	}
	return names
}

// Named returns the names of the cases with any of the outcomes.
func (c Comparison) Named(outcomes ...CaseStatus) []string {
	return c.names(func(one Case) bool { return slices.Contains(outcomes, one.Outcome) })
}

// Flaky returns the names of the cases that an arm both passed and failed.
func (c Comparison) Flaky() []string { return c.names(func(one Case) bool { return one.Flaky }) }

// Broken returns the names of the cases whose fall is clear.
func (c Comparison) Broken() []string { return c.names(func(one Case) bool { return one.Broken }) }

// Suspects returns the names of the cases that are worth running again.
func (c Comparison) Suspects() []string { return c.names(func(one Case) bool { return one.Suspect }) }

// ChecksChanged returns the names of the cases whose runs do not all have the same checks.
func (c Comparison) ChecksChanged() []string {
	return c.names(func(one Case) bool { return len(one.LeftOutChecks) > 0 })
}
