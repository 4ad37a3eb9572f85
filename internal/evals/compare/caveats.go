package compare

import (
	"slices"

	"evolve/internal/evals"
	"evolve/trials"
)

// Caveats are what a reader should know before believing a comparison.
type Caveats struct {
	Baseline, Candidate RunCounts

	Pairs        int // over the cases, the runs that count on the arm that has fewer
	MissingPairs int // over the cases, the lost runs of the arm that has more
	SpareRows    int // on a model or runtime that the other arm did not use for the case
	Charged      int // lost runs of the candidate's that BETTER must survive as zeros

	Models, Runtimes Mismatch
}

// RunCounts say what became of one arm's runs.
type RunCounts struct {
	Scored   int
	Failed   int // without a score, by a fault that the skill can cause
	Lost     int // never reached their task, or are absent
	Absent   int // of the lost, those that have no row
	Cached   int // rows from a cache, which count unless they are replays
	Replayed int // rows that only repeat a run, and are in no other count
}

func (n *RunCounts) add(runs evals.Runs) {
	n.Replayed += runs.Replays
	for _, row := range runs.Rows {
		switch {
		case row.Scored:
			n.Scored++
		case row.Lost():
			n.Lost++
		default:
			n.Failed++
		}
		if row.Error == trials.Absent {
			n.Absent++
		}
		if row.Cached {
			n.Cached++
		}
	}
}

// A Mismatch counts the pairs whose sides differ in something, and gives the first.
type Mismatch struct {
	Pairs     int    `json:"pairs"`
	Baseline  string `json:"baseline"`
	Candidate string `json:"candidate"`
}

func (m *Mismatch) note(baseline, candidate string) {
	if baseline == "" || candidate == "" || baseline == candidate {
		return
	}
	if m.Pairs == 0 {
		m.Baseline, m.Candidate = baseline, candidate
	}
	m.Pairs++
}

func (c *Caveats) count(m evals.Matched, groups []evals.Group) {
	if m.Changed {
		return
	}
	c.Baseline.add(m.Baseline)
	c.Candidate.add(m.Candidate)
	c.SpareRows += len(m.Baseline.Rows) + len(m.Candidate.Rows)
	for _, g := range groups {
		from, to := notLost(g.Baseline), notLost(g.Candidate)
		c.SpareRows -= len(g.Baseline) + len(g.Candidate)
		c.MissingPairs += max(len(g.Baseline)-len(from), len(g.Candidate)-len(to))
		for i := range min(len(from), len(to)) {
			c.Pairs++
			c.Models.note(from[i].Model, to[i].Model)
			c.Runtimes.note(from[i].Runtime, to[i].Runtime)
		}
	}
}

func notLost(rows []evals.Row) []evals.Row {
	if !slices.ContainsFunc(rows, evals.Row.Lost) {
		return rows
	}
	return slices.DeleteFunc(slices.Clone(rows), evals.Row.Lost)
}

// addUsage adds what each arm spent on a case, as if both had made as many runs as the one with fewer.
func addUsage(u *trials.Usage, groups []evals.Group) {
	for _, g := range groups {
		addSpend(&u.Tokens, g, func(r *evals.Row) *float64 { return r.Tokens })
		addSpend(&u.Cost, g, func(r *evals.Row) *float64 { return r.Cost })
		addSpend(&u.Seconds, g, func(r *evals.Row) *float64 { return r.Seconds })
	}
}

func addSpend(totals *trials.Totals, g evals.Group, of func(*evals.Row) *float64) {
	spent := func(rows []evals.Row) (sum float64, runs int) {
		amounts := make([]float64, 0, 16)
		for i := range rows {
			if r := &rows[i]; of(r) != nil && !r.Cached && !r.Lost() {
				amounts = append(amounts, *of(r))
			}
		}
		slices.Sort(amounts) // so that the order of rows cannot change the rounding
		for _, amount := range amounts {
			sum += amount
		}
		return sum, len(amounts)
	}
	from, runsFrom := spent(g.Baseline)
	to, runsTo := spent(g.Candidate)
	if pairs := min(runsFrom, runsTo); pairs > 0 {
		totals.Pairs += pairs
		totals.Baseline += from * (float64(pairs) / float64(runsFrom))
		totals.Candidate += to * (float64(pairs) / float64(runsTo))
	}
}
