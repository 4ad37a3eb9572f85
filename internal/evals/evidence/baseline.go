package evidence

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"

	"evolve/contracts"
	"evolve/internal/evals"
	"evolve/trials"
	"evolve/trials/sequential"
	"evolve/trials/stats"
)

// MostCases is how many cases one test may have.
const MostCases = 10_000

// A Survey is what earlier runs say about the cases.
type Survey struct {
	Cases   []trials.BaselineCase
	LeftOut int // cases beyond MostCases, left out by their digests, which have nothing to do with their scores
	// Noise is the standard deviation of one run's score about its case's mean. If no
	// case was run twice it is that of a coin, and NoiseSeen is false.
	Noise     float64
	NoiseSeen bool
}

// Unsurveyed returns the survey of cases that have never been run.
func Unsurveyed() Survey { return Survey{Noise: sequential.PassFailNoise} }

// SurveyBaseline sums up runs of the baseline, whose digest may be unknown.
func SurveyBaseline(arm evals.Arm, baseline contracts.Digest) (Survey, error) {
	if err := checkVersion(arm, baseline); err != nil {
		return Survey{}, err
	}
	s := survey(arm.All(), func(row evals.Row) trials.Test {
		return trials.Test{ID: row.Case, Case: row.CaseDigest, ModelFamily: evals.Family(row.Model), Runtime: evals.RuntimeFamily(row.Runtime)}
	})
	if arm.CheckBaseline(baseline) != nil { // it names the cases, and says nothing of how the baseline does
		s.forgetScores()
	}
	return s, nil
}

// SurveyCases lists the cases in results of any version, arm and model. A case
// keeps its content's digest if all its rows agree on that.
func SurveyCases(rows iter.Seq[evals.Row]) Survey {
	content := map[string]contracts.Digest{}
	for row := range rows {
		if earlier, seen := content[row.Case]; seen && earlier != row.CaseDigest {
			row.CaseDigest = ""
		}
		content[row.Case] = row.CaseDigest
	}
	s := survey(rows, func(row evals.Row) trials.Test {
		return trials.Test{ID: row.Case, Case: content[row.Case], ModelFamily: trials.Unknown, Runtime: trials.Unknown}
	})
	s.forgetScores()
	return s
}

func (s Survey) forgetScores() {
	for i := range s.Cases {
		s.Cases[i].Mean, s.Cases[i].Runs = stats.Ratio{}, 0
	}
}

// caseRuns are the rows of one test.
type caseRuns struct {
	ids    []string
	marks  []string
	scores map[string][]stats.Ratio // by arm
}

func survey(rows iter.Seq[evals.Row], testOf func(evals.Row) trials.Test) Survey {
	byTest, marked, spent := map[trials.Test]*caseRuns{}, 0, spending{}
	for row := range rows {
		t := testOf(row)
		if byTest[t] == nil {
			byTest[t] = &caseRuns{scores: map[string][]stats.Ratio{}}
		}
		runs := byTest[t]
		runs.ids = append(runs.ids, rowID(row))
		if needsMark(row) && marked < mostMarked {
			runs.marks, marked = append(runs.marks, markOf(row.Case, row.Result(), row.Spend())), marked+1
			spent.add(row.Arm, row.Case, row.Spend())
		}
		if row.Scored {
			runs.scores[row.Arm] = append(runs.scores[row.Arm], row.Score)
		}
	}
	s, marksTell := Unsurveyed(), spent.tellsRunsApart()
	var noise spread
	for t, runs := range byTest {
		arms := slices.Collect(maps.Values(runs.scores))
		for _, scores := range arms {
			noise.add(scores)
		}
		all := slices.Concat(arms...)
		if marksTell {
			runs.ids = append(runs.ids, runs.marks...)
		}
		slices.Sort(runs.ids)
		s.Cases = append(s.Cases, trials.BaselineCase{
			Test: trials.NewTest(t.ID, t.Case, t.ModelFamily, t.Runtime), Mean: stats.Mean(all), Runs: len(all), Rows: slices.Compact(runs.ids),
		})
	}
	if noise.freedom > 0 {
		s.Noise, s.NoiseSeen = math.Sqrt(noise.squares/float64(noise.freedom)), true
	}
	slices.SortFunc(s.Cases, func(a, b trials.BaselineCase) int { return cmp.Compare(a.Condition, b.Condition) })
	s.LeftOut = max(0, len(s.Cases)-MostCases)
	s.Cases = slices.Clone(s.Cases[:len(s.Cases)-s.LeftOut])
	return s
}

// A spread pools the deviations of scores from their own case's mean.
type spread struct {
	squares float64
	freedom int
}

func (s *spread) add(scores []stats.Ratio) {
	mean := stats.Mean(scores)
	for _, score := range scores {
		deviation := score.Sub(mean).Float()
		s.squares += deviation * deviation
	}
	s.freedom += len(scores) - 1
}
