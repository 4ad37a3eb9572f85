package state

import (
	"slices"

	"evolve/contracts"
	"evolve/trials"
)

// An attemptLog is what a skill's attempts mean for its next plan. It is gathered once,
// and after that only from the candidates that have new entries, so that a replay does
// not look at every attempt for each plan.
type attemptLog struct {
	changed map[Target]bool // since it was brought up to date
	known   map[int64]bool  // the attempts, by their entries

	series  map[seriesKey]*series
	broken  trials.CaseSet // a veto of a plan's own never lifts, so this only grows
	planned plannedCases
}

// A seriesKey names the attempts that are counted together: those at "better" for the
// skill, and those at "no-worse" for each version. Reviewers' are apart from authors' own.
type seriesKey struct {
	goal        trials.Goal
	independent bool
	version     contracts.Digest
}

// A series is the entries of its attempts since the last that showed a gain.
type series struct {
	lastSuccess int64
	since       []int64
}

func (l *attemptLog) seriesOf(c Candidate, goal trials.Goal, independent bool) *series {
	key := seriesKey{goal: goal, independent: independent}
	if goal != trials.GoalBetter {
		key.version = c.Digest
	}
	if l.series[key] == nil {
		l.series[key] = new(series)
	}
	return l.series[key]
}

// chargedFor counts the earlier attempts that a new plan for c pays for.
func (l *attemptLog) chargedFor(c Candidate, goal trials.Goal, independent bool) int {
	return len(l.seriesOf(c, goal, independent).since)
}

// attemptLogOf returns a skill's log, up to date.
func (s *State) attemptLogOf(skill string) *attemptLog {
	l := s.attempts[skill]
	if l == nil {
		l = &attemptLog{changed: map[Target]bool{}, known: map[int64]bool{}, series: map[seriesKey]*series{}}
		for _, a := range s.Attempts(skill) {
			s.logAttempt(l, a)
		}
		if len(l.known) > 0 {
			s.attempts[skill] = l
		}
	}
	for t := range l.changed {
		c, _ := s.Candidate(t.Run, t.Candidate)
		for _, p := range c.Plans {
			if p.Ready() {
				s.logAttempt(l, Attempt{p, c})
			}
		}
	}
	clear(l.changed)
	return l
}

// logAttempt takes in an attempt, or what has become of it. The order of calls makes no difference.
func (s *State) logAttempt(l *attemptLog, a Attempt) {
	own := l.seriesOf(a.Candidate, a.Goal, a.Independent)
	if !l.known[a.Entry.Seq] {
		l.known[a.Entry.Seq] = true
		l.planned.add(a)
		if a.Entry.Seq > own.lastSuccess {
			own.since = append(own.since, a.Entry.Seq)
		}
	}
	if success := s.provedBetterAt(a); success > own.lastSuccess {
		own.lastSuccess = success
		own.since = slices.DeleteFunc(own.since, func(seq int64) bool { return seq <= success })
	}
	if a.Sequential && s.FindingOf(a.Candidate, a.Plan) != trials.Worse {
		return
	}
	f := s.foldOf(a.Candidate, a.Plan)
	for _, veto := range f.progress.Decide(trials.Outside{}).Vetoes {
		if t, isCase := f.tests[veto.Subject]; isCase {
			l.broken.Add(t)
		}
	}
}

// noteAttempt tells the skill's log, if it has one, of an entry about one of its candidates.
func (s *State) noteAttempt(record any) {
	var t Target
	switch r := record.(type) {
	case FixedPlanRecord:
		t = Target{r.Run, r.Request.CandidateID}
	case SequentialPlanRecord:
		t = Target{r.Run, r.Request.CandidateID}
	case StatementRecord:
		t = Target{r.Run, r.Request.CandidateID}
	case MeasurementRecord:
		t = Target{r.Run, r.Request.CandidateID}
	case DecisionRecord:
		t = Target{r.Run, r.Request.CandidateID}
	default:
		return
	}
	if l := s.attempts[s.skillOf(t.Run)]; l != nil {
		l.changed[t] = true
	}
}

// provedBetterAt returns the entry in which an attempt showed a gain, or 0. A
// sequential test does so with its last batch, and a fixed plan when it is accepted.
func (s *State) provedBetterAt(a Attempt) int64 {
	switch {
	case a.Sequential && s.FindingOf(a.Candidate, a.Plan) == trials.Better:
		return s.lastActive(a.Plan)
	case !a.Sequential && a.Decision.Outcome.Verdict == trials.ShadowAccepted:
		return a.Decision.Seq
	}
	return 0
}
