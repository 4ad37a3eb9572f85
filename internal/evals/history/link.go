package history

import (
	"slices"

	"evolve/internal/evals"
	"evolve/trials"
)

// A caseList lays cases out as the rows of one arm, and finds them again after matching.
type caseList[C any] struct {
	rows  evals.List
	cases map[caseKey]*C
}

func newCaseList[C any](size int) *caseList[C] {
	return &caseList[C]{make(evals.List, 0, size), make(map[caseKey]*C, size)}
}

func (l *caseList[C]) add(c *C, rows []evals.Row) {
	l.rows = append(l.rows, rows...)
	for i := range rows {
		l.cases[keyOf(&rows[i])] = c
	}
}

// find returns the case that matched runs are of, or nil if the arm has none.
func (l *caseList[C]) find(runs evals.Runs) *C {
	for i := range runs.Rows {
		if runs.Rows[i].Error != trials.Absent {
			return l.cases[keyOf(&runs.Rows[i])]
		}
	}
	return nil
}

func listOf(cases []caseRuns) *caseList[caseRuns] {
	list := newCaseList[caseRuns](len(cases))
	for i := range cases {
		list.add(&cases[i], cases[i].Rows)
	}
	return list
}

// known lists the tracks that a version's cases may continue: those of the version
// before, and older ones whose ids come back.
func (t *timeline) known(cases []caseRuns) *caseList[track] {
	list := newCaseList[track](len(t.current))
	for _, k := range t.current {
		list.add(k, k.rows)
	}
	for _, c := range cases {
		k := t.byID[c.Rows[0].Case]
		if k != nil && list.cases[keyOf(&k.rows[0])] == nil {
			list.add(k, k.rows)
		}
	}
	return list
}

// link finds the track that each case continues, and says how the version differs from the last.
func (t *timeline) link(v *Version, cases []caseRuns) {
	if t.latest < 0 {
		return
	}
	known, own := t.known(cases), listOf(cases)
	var gains, variances average
	for m := range evals.Match(known.rows, own.rows).Cases() {
		k, c := known.find(m.Baseline), own.find(m.Candidate)
		v.Suite.count(m, k != nil && k.last() == t.latest)
		if k == nil || c == nil || m.Changed {
			continue
		}
		c.track = k
		if gain, variance, ok := sharedGain(m); ok {
			k.shift += gain - (c.scores.mean() - k.mean)
			gains.add(gain)
			variances.add(variance)
		}
	}
	v.SuiteChanged = v.Suite != SuiteChange{}
	v.copied = !v.SuiteChanged && gains.squares == 0 && v.spentAs(t.versions[t.latest])
	if !slices.Contains(t.eras, len(t.versions)) {
		v.Shared, v.Change = int(gains.n), gains.known()
		if !v.copied {
			t.noise.neighbours.add(gains, variances.mean())
		}
	}
}

func (s *SuiteChange) count(m evals.Matched, inLastVersion bool) {
	switch {
	case !m.Candidate.Reported():
		if inLastVersion {
			s.Removed++
		}
	case !inLastVersion:
		s.Added++
	case m.Changed:
		s.Rewritten++
	case len(m.LeftOut) > 0:
		s.Rechecked++
	}
}

// sharedGain returns how far a case moved on the checks and models that both
// versions have, and that gain's variance as a multiple of a single run's.
func sharedGain(m evals.Matched) (gain, variance float64, ok bool) {
	var gains, variances average
	for _, group := range m.Alike() {
		from, to := scoresOf(group.Baseline), scoresOf(group.Candidate)
		if from.n > 0 && to.n > 0 {
			gains.add(to.mean() - from.mean())
			variances.add(1/from.n + 1/to.n)
		}
	}
	return gains.mean(), variances.mean() / max(gains.n, 1), gains.n > 0
}
