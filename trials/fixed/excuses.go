package fixed

import (
	"slices"

	"evolve/trials"
)

// mostOutages is how many batches of one plan may be void.
const mostOutages = 2

// excuses keep count of lost runs. A lost pair is run again, so a harness that
// reported the candidate's failures as lost could rerun them until they pass.
// Under rules 2 the conditions must therefore also hold with the candidate's
// lost runs, beyond the baseline's count in that phase, scored 0.
type excuses struct {
	lost      trials.Lost
	outages   int
	candidate map[trials.Phase][]trials.MeasuredPair // in which only its run was lost
	baseline  map[trials.Phase]int                   // pairs in which only its run was lost
}

func onlyLost(lost, other trials.Row) bool { return lost.Lost() && other.Value != nil }

func (e *excuses) add(phase trials.Phase, pair trials.MeasuredPair) {
	if e.candidate == nil {
		e.candidate, e.baseline = map[trials.Phase][]trials.MeasuredPair{}, map[trials.Phase]int{}
	}
	if onlyLost(pair.Candidate, pair.Baseline) {
		e.candidate[phase] = append(e.candidate[phase], pair)
	} else if onlyLost(pair.Baseline, pair.Candidate) {
		e.baseline[phase]++
	}
}

// void reports whether a batch is an outage, of which nothing counts: the
// candidate lost three more runs than the baseline, and a fifth of them all. A
// batch in which it also fell is never void, or an outage could hide that.
func (e *excuses) void(batch []trials.MeasuredPair) bool {
	excess, gain := 0, 0
	for _, pair := range batch {
		if onlyLost(pair.Candidate, pair.Baseline) {
			excess++
		} else if onlyLost(pair.Baseline, pair.Candidate) {
			excess--
		}
		gain += tryOf(pair).counts.Gain().Sign()
	}
	if e.outages == mostOutages || excess < 3 || 5*excess < len(batch) || gain < 0 {
		return false
	}
	e.outages++
	return true
}

// charged returns, by case, the pairs that stand for lost runs beyond the baseline's count.
func (e *excuses) charged() map[string][]trials.Pair {
	charged := map[string][]trials.Pair{}
	for _, phase := range phases {
		all := e.candidate[phase]
		for _, pair := range all[min(len(all), e.baseline[phase]):] {
			charged[pair.TestID] = append(charged[pair.TestID], trials.Pair{Baseline: *pair.Baseline.Value})
		}
	}
	return charged
}

// neverScored reports whether the baseline has a score on the case, and the candidate none.
func (c *caseLog) neverScored() bool {
	var baseline, candidate bool
	for _, s := range c.slots() {
		for _, t := range s.tries {
			baseline, candidate = baseline || t.baseline.Value != nil, candidate || t.candidate.Value != nil
		}
	}
	return baseline && !candidate
}

func (c *caseLog) slots() []slot {
	return slices.Concat(c.planned[trials.InitialPhase], c.planned[trials.ConfirmationPhase], c.extra)
}

// cappedConditions are the two that rules 2 add.
func (p *Progress) cappedConditions() []trials.Condition {
	var unscored []string
	for _, c := range p.cases {
		if c.neverScored() {
			unscored = append(unscored, c.ID)
		}
	}
	return []trials.Condition{
		{
			Key: "lost-runs", Words: "all this holds with the candidate's lost runs, beyond the baseline's, scored 0",
			Holds: allHold(p.count(p.excuses.charged()).conditions(p.Plan)) || !allHold(p.count(nil).conditions(p.Plan)),
		},
		trials.AllScored(unscored),
	}
}

// votesLost counts the voting cases with a pair that was lost in all its tries. Under
// rules 2 each might have been a win, since an outage must not reject an edit for good.
func (p *Progress) votesLost() (n int) {
	if !p.Plan.Capped {
		return 0
	}
	lost := func(s slot) bool {
		if !s.closed {
			return false
		}
		last := s.tries[len(s.tries)-1]
		return last.baseline.Lost() || last.candidate.Lost()
	}
	for _, c := range p.cases {
		if c.Kind != Preservation && slices.ContainsFunc(c.slots(), lost) {
			n++
		}
	}
	return n
}
