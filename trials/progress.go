package trials

import (
	"slices"

	"evolve/contracts/fault"
	"evolve/trials/stats"
)

const (
	// maxTries is a first try and two reruns. A pair still missing then is a tie.
	maxTries = 3
	// reproducePairs is how many pairs it takes to settle a suspected regression.
	reproducePairs = 6
)

// Progress is a READY plan with the results recorded against it so far.
// After any of its methods returns an error it must be discarded.
type Progress struct {
	Plan     Plan
	cases    []*caseLog
	byID     map[string]*caseLog
	vetoes   []Veto
	asserted bool // some result had no date or no skill digest to check
	usage    Usage
}

// A caseLog holds one slot for each pair that a case is owed.
type caseLog struct {
	Test
	planned   map[Phase][]slot
	extra     []slot // serve the regression check alone, never the vote
	tries     int
	stated    map[statement]bool
	measured  bool
	suspected bool
}

type slot struct {
	tries  int
	closed bool
	pair   Pair
}

// NewProgress starts a plan with no results.
func NewProgress(plan Plan) *Progress {
	p := &Progress{Plan: plan, byID: map[string]*caseLog{}}
	for _, t := range plan.Tests {
		c := &caseLog{Test: t, planned: map[Phase][]slot{}, stated: map[statement]bool{}}
		for _, phase := range phases {
			if t.Kind.RunsIn(phase) {
				c.planned[phase] = make([]slot, plan.Repeats)
			}
		}
		c.extra = make([]slot, max(0, reproducePairs-len(c.planned)*plan.Repeats))
		p.cases, p.byID[t.ID] = append(p.cases, c), c
	}
	return p
}

var phases = [...]Phase{InitialPhase, ConfirmationPhase}

// Wants reports whether the test can use another pair in the phase.
func (p *Progress) Wants(testID string, phase Phase) bool {
	c := p.byID[testID]
	return c != nil && c.next(phase) != nil
}

// CheckOrder refuses confirmation results until the initial phase has been run.
func (p *Progress) CheckOrder(phase Phase) error {
	for _, c := range p.cases {
		if phase == ConfirmationPhase && slices.ContainsFunc(c.planned[InitialPhase], func(s slot) bool { return s.tries == 0 }) {
			return fault.Refuse("phase-order", "the initial phase comes first, and case %s has not had all its runs", c.ID).
				WithHint("`evolve plan --todo` lists the runs still owed")
		}
	}
	return nil
}

// next returns the slot that the case's next pair in the phase would fill.
// Every slot is tried once before any is tried again.
func (c *caseLog) next(phase Phase) (next *slot) {
	slots := c.planned[phase]
	if slots != nil && full(slots) && c.suspected {
		slots = c.extra
	}
	for i := range slots {
		if s := &slots[i]; !s.closed && (next == nil || s.tries < next.tries) {
			next = s
		}
	}
	return next
}

// take puts a pair, or a try that gave none, in the case's next slot.
func (c *caseLog) take(phase Phase, pair Pair, present bool) {
	s := c.next(phase)
	s.tries++
	c.tries++
	s.pair, s.closed = pair, present || s.tries == maxTries
}

// voting returns the planned pairs so far.
func (c *caseLog) voting() []Pair {
	return closedPairs(c.planned[InitialPhase], c.planned[ConfirmationPhase])
}

func closedPairs(blocks ...[]slot) (pairs []Pair) {
	for _, slots := range blocks {
		for _, s := range slots {
			if s.closed {
				pairs = append(pairs, s.pair)
			}
		}
	}
	return pairs
}

func full(slots []slot) bool {
	return !slices.ContainsFunc(slots, func(s slot) bool { return !s.closed })
}

// veto latches: results recorded later cannot dilute it.
func (p *Progress) veto(reason string, c *caseLog) {
	if v := (Veto{Reason: reason, Subject: c.ID}); !slices.Contains(p.vetoes, v) {
		p.vetoes = append(p.vetoes, v)
	}
}

// checkRegression applies the rule for results that come with no reviewer's
// statement: a fall is suspected first, and vetoes only if it reproduces.
func (p *Progress) checkRegression(c *caseLog, phase Phase) {
	if !c.measured || !full(c.planned[phase]) {
		return
	}
	reason, limit := AttributableRegression, stats.NewRatio(-1, 2)
	gain := MeanPair(c.voting()).Gain()
	fell := gain.Cmp(limit) <= 0
	if c.Kind == Preservation {
		reason, limit, fell = PreservationRegression, stats.NewRatio(-1, 3), gain.Sign() < 0
	}
	c.suspected = c.suspected || fell
	all := append(c.voting(), closedPairs(c.extra)...)
	if !c.suspected || len(all) < reproducePairs {
		return
	}
	c.suspected = false
	someHeld := slices.ContainsFunc(all, func(p Pair) bool { return p.Gain().Sign() >= 0 })
	if !someHeld || MeanPair(all).Gain().Cmp(limit) <= 0 {
		p.veto(reason, c)
	}
}

// Why a pair is owed.
const (
	WhyPlanned   = "planned"
	WhyRerun     = "rerun"     // an earlier try gave no score
	WhySuspected = "suspected" // to see whether a fall reproduces
)

// An Owed is one pair that the plan still lacks: a run of the case on each arm.
type Owed struct {
	Phase  Phase  `json:"phase"`
	TestID string `json:"case"`
	Repeat int    `json:"repeat"` // counts on through all the case's runs
	Why    string `json:"why"`
}

// Owed lists the pairs still to run, phase by phase.
func (p *Progress) Owed() (owed []Owed) {
	for _, phase := range phases {
		for _, c := range p.cases {
			for _, o := range c.owed() {
				if o.Phase == phase {
					owed = append(owed, o)
				}
			}
		}
	}
	return owed
}

func (c *caseLog) owed() (owed []Owed) {
	add := func(phase Phase, slots []slot, why string) {
		for _, s := range slots {
			if !s.closed {
				o := Owed{phase, c.ID, c.tries + len(owed) + 1, why}
				if s.tries > 0 {
					o.Why = WhyRerun
				}
				owed = append(owed, o)
			}
		}
	}
	add(InitialPhase, c.planned[InitialPhase], WhyPlanned)
	add(ConfirmationPhase, c.planned[ConfirmationPhase], WhyPlanned)
	if c.suspected && c.Kind == Targeted {
		add(InitialPhase, c.extra, WhySuspected)
	} else if c.suspected {
		add(ConfirmationPhase, c.extra, WhySuspected)
	}
	return owed
}
