package fixed

import (
	"maps"
	"slices"

	"evolve/contracts/fault"
	"evolve/trials"
	"evolve/trials/stats"
)

const (
	// maxTries is a first try and two reruns. A pair still missing then is a tie.
	maxTries = 3
	// reproducePairs is how many pairs it takes to settle a suspected regression.
	reproducePairs = 6
)

// Progress is a READY plan with the results recorded against it so far.
type Progress struct {
	Plan     Plan
	rows     trials.RowRules // for their dates and digests, which give rules 1 their provenance
	cases    []*caseLog
	byID     map[string]*caseLog
	untried  int // pairs of the initial phase
	vetoes   []trials.Veto
	asserted bool // some result rests on the reviewer's word
	runs     int
	usage    trials.Usage
	excuses  excuses
}

// A caseLog holds one slot for each pair that a case is owed.
type caseLog struct {
	trials.Test
	planned   map[trials.Phase][]slot
	extra     []slot // serve the regression check alone, never the vote
	tries     int
	stated    map[pairNumber]bool
	measured  bool
	suspected bool
}

type slot struct {
	tries  []try
	closed bool
}

// NewProgress starts a plan with no results.
func NewProgress(plan Plan, rows trials.RowRules) *Progress {
	p := &Progress{Plan: plan, rows: rows, byID: map[string]*caseLog{}}
	for _, t := range plan.Tests {
		c := &caseLog{Test: t, planned: map[trials.Phase][]slot{}, stated: map[pairNumber]bool{}}
		for _, phase := range phases {
			if RunsIn(t, phase) {
				c.planned[phase] = make([]slot, plan.Repeats)
			}
		}
		c.extra = make([]slot, max(0, reproducePairs-len(c.planned)*plan.Repeats))
		p.untried += len(c.planned[trials.InitialPhase])
		p.cases, p.byID[t.ID] = append(p.cases, c), c
	}
	return p
}

// clone returns a copy to try measured pairs on.
func (c *caseLog) clone() *caseLog {
	copied := *c
	copied.planned, copied.extra = maps.Clone(c.planned), slices.Clone(c.extra)
	for phase, slots := range c.planned {
		copied.planned[phase] = slices.Clone(slots)
	}
	return &copied
}

// checkOrder refuses confirmation results until the initial phase has been run.
func (p *Progress) checkOrder(phase trials.Phase) error {
	if phase != trials.ConfirmationPhase || p.untried == 0 {
		return nil
	}
	first := slices.IndexFunc(p.cases, func(c *caseLog) bool {
		return slices.ContainsFunc(c.planned[trials.InitialPhase], func(s slot) bool { return len(s.tries) == 0 })
	})
	return fault.Refuse("phase-order", "the initial phase comes first, and case %s has not had all its runs", p.cases[first].ID)
}

// next returns the slot that the case's next pair in the phase would fill.
// Every slot is tried once before any is tried again.
func (c *caseLog) next(phase trials.Phase) (next *slot) {
	slots := c.planned[phase]
	if slots != nil && full(slots) && c.suspected {
		slots = c.extra
	}
	for i := range slots {
		if s := &slots[i]; !s.closed && (next == nil || len(s.tries) < len(next.tries)) {
			next = s
		}
	}
	return next
}

// take puts a try in the case's next slot, and vetoes a fall that it reproduces.
func (p *Progress) take(c *caseLog, phase trials.Phase, t try) {
	if phase == trials.InitialPhase && !full(c.planned[phase]) && len(c.next(phase).tries) == 0 {
		p.untried--
	}
	if reason, broken := c.take(phase, t); broken {
		p.veto(reason, c)
	}
}

func (c *caseLog) take(phase trials.Phase, t try) (reason string, broken bool) {
	s := c.next(phase)
	s.tries = append(slices.Clip(s.tries), t) // a clone shares no room with its original
	s.closed = t.present || len(s.tries) == maxTries
	c.tries++
	return c.checkRegression(phase)
}

// voting returns the planned pairs so far.
func (c *caseLog) voting() []trials.Pair {
	return closedPairs(c.planned[trials.InitialPhase], c.planned[trials.ConfirmationPhase])
}

func closedPairs(blocks ...[]slot) (pairs []trials.Pair) {
	for _, s := range slices.Concat(blocks...) {
		if s.closed {
			pairs = append(pairs, s.tries[len(s.tries)-1].counts)
		}
	}
	return pairs
}

func full(slots []slot) bool {
	return !slices.ContainsFunc(slots, func(s slot) bool { return !s.closed })
}

// veto latches: results recorded later cannot dilute it.
func (p *Progress) veto(reason string, c *caseLog) {
	if v := (trials.Veto{Reason: reason, Subject: c.ID}); !slices.Contains(p.vetoes, v) {
		p.vetoes = append(p.vetoes, v)
	}
}

// checkRegression applies the rule for results that come with no reviewer's
// statement: a fall is suspected first, and vetoes only if it reproduces.
func (c *caseLog) checkRegression(phase trials.Phase) (reason string, broken bool) {
	if !c.measured || !full(c.planned[phase]) {
		return "", false
	}
	reason, limit := trials.AttributableRegression, stats.NewRatio(-1, 2)
	gain := trials.MeanPair(c.voting()).Gain()
	fell := gain.Cmp(limit) <= 0
	if c.Kind == Preservation {
		reason, limit, fell = trials.PreservationRegression, stats.NewRatio(-1, 3), gain.Sign() < 0
	}
	c.suspected = c.suspected || fell
	all := append(c.voting(), closedPairs(c.extra)...)
	if !c.suspected || len(all) < reproducePairs {
		return "", false
	}
	c.suspected = false
	someHeld := slices.ContainsFunc(all, func(p trials.Pair) bool { return p.Gain().Sign() >= 0 })
	return reason, !someHeld || trials.MeanPair(all).Gain().Cmp(limit) <= 0
}
