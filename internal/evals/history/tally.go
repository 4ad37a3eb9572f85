package history

import (
	"cmp"
	"slices"

	"evolve/internal/evals"
)

// A tally follows one check of a case, or the case as a whole.
type tally struct {
	words         string
	with, without Failures
	missed        average // the share of the case's score that it cost each run
	last          int     // the latest version that ran it

	// The latest runs that all came out alike.
	streak       average // what they missed
	streakFailed bool
	streakFrom   int  // the version of the first
	streakClean  bool // which has no earlier run
}

func (c *tally) add(version int, failed bool, missed float64) {
	if c.with.Runs == 0 || failed != c.streakFailed {
		c.streak, c.streakFailed, c.streakFrom = average{}, failed, version
		c.streakClean = c.with.Runs == 0 || c.last < version
	}
	c.last = version
	c.with.add(failed)
	c.missed.add(missed)
	c.streak.add(missed)
}

// tallies are those of one case.
type tallies struct {
	whole  tally
	checks []*tally // in the order in which they were met
	byKey  map[evals.CheckKey]*tally

	// To key checks is slow, and nearly every run has the same as the last.
	lastChecks []evals.Check
	lastFound  []*tally
}

// find returns the tally of each of a run's checks, or nil for one that was not graded.
func (s *tallies) find(checks []evals.Check) []*tally {
	if evals.SameChecks(checks, s.lastChecks) {
		return s.lastFound
	}
	if s.byKey == nil {
		s.byKey = map[evals.CheckKey]*tally{}
	}
	s.lastChecks, s.lastFound = checks, make([]*tally, len(checks))
	for i, key := range evals.Keyed(checks) {
		if s.byKey[key] == nil {
			s.byKey[key] = &tally{}
			s.checks = append(s.checks, s.byKey[key])
		}
		s.lastFound[i] = s.byKey[key]
	}
	return s.lastFound
}

// outcome returns the share of a check that a run earned, and whether it failed.
func outcome(c evals.Check) (earned float64, failed bool) {
	score := cmp.Or(c.Score, c.Verdict.Score())
	earned = score.Part / float64(score.Whole)
	return earned, c.Verdict == evals.Fail || c.Verdict == evals.NoVerdict && earned < 1
}

func (s *tallies) add(version int, row *evals.Row, passAt evals.PassMark) {
	s.whole.add(version, !row.Passes(passAt), 1-row.Score.Float())
	found, weights := s.find(row.Checks), 0.0
	for i, c := range row.Checks {
		if found[i] != nil {
			weights += cmp.Or(c.Weight, 1)
		}
	}
	for i, c := range row.Checks {
		if found[i] != nil {
			earned, failed := outcome(c)
			found[i].words = c.Name
			found[i].add(version, failed, (1-earned)*cmp.Or(c.Weight, 1)/weights)
		}
	}
}

func (s *tallies) addWithout(row *evals.Row, passAt evals.PassMark) {
	s.whole.without.add(!row.Passes(passAt))
	for i, c := range s.find(row.Checks) {
		if c != nil {
			_, failed := outcome(row.Checks[i])
			c.without.add(failed)
		}
	}
}

// tally counts the checks of the latest version. A lost run neither passed nor failed.
func (t *timeline) tally(cases, without []caseRuns) {
	if t.latest < t.checksFrom {
		return
	}
	each := func(rows []evals.Row, count func(*evals.Row)) {
		for i := range rows {
			if !rows[i].Lost() {
				count(&rows[i])
			}
		}
	}
	for _, c := range cases {
		each(c.Rows, func(row *evals.Row) { c.track.add(t.latest, row, t.passAt) })
	}
	if len(without) == 0 {
		return
	}
	bare, own := listOf(without), listOf(cases)
	for m := range evals.Match(bare.rows, own.rows).Cases() {
		b, c := bare.find(m.Baseline), own.find(m.Candidate)
		if b != nil && c != nil && !m.Changed {
			each(b.Rows, func(row *evals.Row) { c.track.addWithout(row, t.passAt) })
		}
	}
}

// listed returns the tallies of the case's checks, or its own if it has none.
func (s *tallies) listed() []*tally {
	unrun := func(c *tally) bool { return c.with.Runs == 0 }
	if checks := slices.DeleteFunc(slices.Clone(s.checks), unrun); len(checks) > 0 {
		return checks
	}
	return slices.DeleteFunc([]*tally{&s.whole}, unrun)
}
