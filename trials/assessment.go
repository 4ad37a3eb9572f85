package trials

import "evolve/trials/stats"

// An Assessment is a Decision with all that it takes to explain it, as data.
type Assessment struct {
	Decision
	Found                 // under rules 1 it has no Finding
	Plan             Plan // zero without a READY plan
	Cases            []CaseScores
	Groups           []Group // the same pairs, as they are best charted
	Conditions       []Condition
	Owed             []Owed
	UnresolvedTrials []string
	Interval         *stats.Interval // of the measured mean gain; nil if too little is known
	Usage            Usage
	VoidRounds       int // that an outage made void

	// Of a fixed plan that was inconclusive: how many cases a phase of the next
	// one needs, or 0 if no plan of a sensible size is likely to pass.
	NextCases int

	// Of a sequential test:
	RunsToGo int     // about how many more it needs; 0 at a finding, or if there is no telling
	Carrier  string  // the one case, of several, that gave nearly all the gain
	Trace    []Look  // the evidence as it grew
	HarmBar  float64 // what the evidence of harm must reach for Worse
}

// Unplanned returns the assessment of a candidate that has no READY plan.
func Unplanned(candidateID string, outside Outside) Assessment {
	d := Decision{CandidateID: candidateID, Verdict: NeedsEvidence, Reasons: []string{PlanIncomplete}, Vetoes: outside.Vetoes}
	d.P = d.Vote.P()
	return Assessment{Decision: d, UnresolvedTrials: outside.UnresolvedTrials}
}

// CaseScores are what was measured of one planned case. A value that a rule puts
// in the place of a missing score is never among them.
type CaseScores struct {
	ID        string
	Pairs     []Pair // in which both arms have a score
	Unscored  int    // pairs in which one has none, or both
	Suspected bool   // it fell, and more pairs must tell noise from a regression
	Broken    bool
}

// Add counts one pair.
func (c *CaseScores) Add(baseline, candidate Score) {
	if baseline.Value == nil || candidate.Value == nil {
		c.Unscored++
		return
	}
	c.Pairs = append(c.Pairs, Pair{Baseline: *baseline.Value, Candidate: *candidate.Value})
}

// CaseMeans returns each arm's mean on each case that has a measured pair.
func CaseMeans(cases []CaseScores) (means []Pair) {
	for _, c := range cases {
		if len(c.Pairs) > 0 {
			means = append(means, MeanPair(c.Pairs))
		}
	}
	return means
}

// A Group is some of a plan's cases, with the pairs that they ran in one part of it.
type Group struct {
	Title string
	Cases []CaseScores
}

// A Condition is one thing that a good finding needs.
type Condition struct {
	Key   string // for scripts
	Words string // what must hold, for people
	Holds bool

	Vote  *stats.Vote  // if it is about a vote
	Limit *stats.Ratio // on that vote's p-value, if there is one

	Evidence, Bar float64 // if it is about evidence that must reach a bar

	Cases []string // that keep it from holding
}

// AllScored is the condition that no case is among those given: the ones that the
// baseline has a score on, and the candidate none.
func AllScored(unscored []string) Condition {
	return Condition{
		Key: allScored, Words: "the candidate has a score on every case that the baseline has one on",
		Holds: len(unscored) == 0, Cases: unscored,
	}
}

// Tried reports whether this is a sequential test whose runs the lab made.
func (a Assessment) Tried() bool { return a.Provenance == Checked && a.Plan.Sequential }

// Unscored returns the cases that the baseline has a score on, and the candidate none.
func (a Assessment) Unscored() []string {
	for _, c := range a.Conditions {
		if c.Key == allScored {
			return c.Cases
		}
	}
	return nil
}

const allScored = "cases-scored"

// A Look is the evidence after some number of pairs.
type Look struct {
	Pairs    int     `json:"pairs"`
	Evidence float64 `json:"evidence"` // for the goal
	Harm     float64 `json:"harm"`     // against the change
}
