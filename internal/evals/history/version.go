package history

import (
	"math"
	"slices"

	"evolve/internal/evals"
	"evolve/trials/stats"
)

// A Version is what was measured of one version.
type Version struct {
	Name  string   `json:"name"`
	Mean  *float64 `json:"mean"`  // of its cases' means; nil if nothing was measured
	Noise *float64 `json:"noise"` // how far from its true mean 19 measurements in 20 lie; nil if unknown
	Cases int      `json:"cases"` // that have a score

	Runs     int `json:"runs"`     // with a score
	Unscored int `json:"unscored"` // runs that failed without one
	Lost     int `json:"lost"`     // runs that never reached the task
	Replays  int `json:"replays"`  // rows that only repeat a run

	// Against the version before, or for a case that it left out, the last to run that.
	SuiteChanged bool        `json:"suite_changed"`
	Suite        SuiteChange `json:"suite_change,omitzero"`
	ModelChanged bool        `json:"model_changed"`
	Shared       int         `json:"shared_cases"`
	Change       *float64    `json:"change"` // on the shared cases and checks; nil if there are none

	Models  []string `json:"models"`
	Without *float64 `json:"mean_without_skill,omitzero"`

	// The mean for one run, where the source says.
	Tokens  *float64 `json:"tokens,omitzero"`
	Cost    *float64 `json:"cost,omitzero"`
	Seconds *float64 `json:"seconds,omitzero"`

	copied   bool    // nothing shows that its runs are not those of the version before
	thinness float64 // the sum, over its cases, of one over their runs
}

// A SuiteChange counts the cases in which a version differs from the one before.
type SuiteChange struct {
	Added     int `json:"added"`
	Removed   int `json:"removed"`
	Rewritten int `json:"rewritten"` // other content under the same name, or no check in common
	Rechecked int `json:"rechecked"` // some checks were added, removed or reworded
}

// scoresOf gathers the runs that have a score.
func scoresOf(rows []evals.Row) (scores average) {
	for i := range rows {
		if rows[i].Scored {
			scores.add(rows[i].Score.Float())
		}
	}
	return scores
}

// A caseRuns is one version's runs of a case, without the replays.
type caseRuns struct {
	evals.Runs
	label  string
	scores average
	track  *track
}

// casesOf sorts an arm's rows into cases.
func casesOf(rows evals.Rows) []caseRuns {
	matching := evals.Alone(rows)
	cases := make([]caseRuns, 0, matching.Len())
	for m := range matching.Cases() {
		cases = append(cases, caseRuns{Runs: m.Candidate, label: m.Label, scores: scoresOf(m.Candidate.Rows)})
	}
	return cases
}

// measure sums up the cases of one arm.
func measure(name string, cases []caseRuns) Version {
	v := Version{Name: name}
	var means, tokens, cost, seconds average
	for _, c := range cases {
		v.Replays += c.Replays
		if c.scores.n > 0 {
			means.add(c.scores.mean())
			v.thinness += 1 / c.scores.n
		}
		for i := range c.Rows {
			row := &c.Rows[i]
			v.count(row)
			if !row.Cached && !row.Lost() {
				tokens.addKnown(row.Tokens)
				cost.addKnown(row.Cost)
				seconds.addKnown(row.Seconds)
			}
		}
	}
	slices.Sort(v.Models)
	v.Mean, v.Cases = means.known(), int(means.n)
	v.Tokens, v.Cost, v.Seconds = tokens.known(), cost.known(), seconds.known()
	return v
}

func (v *Version) count(row *evals.Row) {
	switch {
	case row.Scored:
		v.Runs++
	case row.Lost():
		v.Lost++
	default:
		v.Unscored++
	}
	if row.Scored && row.Model != "" && !slices.Contains(v.Models, row.Model) {
		v.Models = append(v.Models, row.Model)
	}
}

// spentAs reports whether two versions made as many runs, at the same cost as far as that is known.
func (v *Version) spentAs(other Version) bool {
	same := func(a, b *float64) bool { return a == b || a != nil && b != nil && *a == *b }
	return v.Runs == other.Runs && v.Unscored == other.Unscored && v.Lost == other.Lost &&
		same(v.Tokens, other.Tokens) && same(v.Cost, other.Cost) && same(v.Seconds, other.Seconds)
}

func (a *average) addKnown(value *float64) {
	if value != nil {
		a.add(*value)
	}
}

// noise estimates how much single runs of one case vary.
type noise struct {
	repeats spread // within a version
	// neighbours is from one version to the next, beyond what all the cases moved.
	// It takes in an edit's effect on single cases, and so errs on the large side.
	neighbours spread
}

// A spread is a sum of squares with its degrees of freedom.
type spread struct{ squares, freedom float64 }

// add takes values whose variance is the given multiple of a single run's.
func (s *spread) add(values average, multiple float64) {
	if values.n > 1 {
		s.squares += values.scatter() / multiple
		s.freedom += values.n - 1
	}
}

// of returns half the width of the 95% range of a version's mean. Repeats tell it
// best, unless there are only a few.
func (n noise) of(v Version) *float64 {
	best := n.repeats
	if 4*best.freedom < n.neighbours.freedom {
		best = n.neighbours
	}
	if best.freedom == 0 || v.Mean == nil {
		return nil
	}
	deviation := math.Sqrt(best.squares/best.freedom*v.thinness) / float64(v.Cases)
	return new(rounded(min(1, stats.Student975(int(best.freedom))*deviation)))
}
