package report

import (
	"slices"

	"evolve/contracts"
	"evolve/internal/evals/compare"
	"evolve/trials"
	"evolve/trials/stats"
)

// ComparisonJSON is a comparison for scripts.
type ComparisonJSON struct {
	Document  string          `json:"document"`
	Status    string          `json:"status"`
	Verdict   compare.Verdict `json:"verdict"`
	Baseline  string          `json:"baseline"`
	Candidate string          `json:"candidate"`
	stats.Vote
	P             float64         `json:"p_value"`
	PWorse        float64         `json:"p_value_worse"`
	Alpha         float64         `json:"max_false_accept"`
	BaselineMean  float64         `json:"baseline_mean"`
	CandidateMean float64         `json:"candidate_mean"`
	MeanGain      float64         `json:"mean_gain"`
	Interval      *stats.Interval `json:"interval"`
	MoreRepeats   int             `json:"more_repeats,omitzero"`
	MoreCases     int             `json:"more_cases,omitzero"`
	Broken        []string        `json:"broken"`
	Suspects      []string        `json:"suspects"`
	Regressed     []string        `json:"regressed"`
	Flaky         []string        `json:"flaky"`
	Unpaired      []string        `json:"unpaired"`
	ChecksChanged []string        `json:"checks_changed"`
	Usage         trials.Usage    `json:"usage"`
	runsJSON
	Warnings         []string              `json:"warnings"`
	PerCase          []comparedCaseJSON    `json:"per_case"`
	ReleaseAuthority contracts.NoAuthority `json:"release_authority"`
}

// runsJSON says what became of the runs.
type runsJSON struct {
	Scored   byArm `json:"scored"`
	Lost     byArm `json:"lost"`
	Absent   byArm `json:"absent"`
	Replayed byArm `json:"replayed"`

	Pairs             int `json:"pairs"`
	SpareRows         int `json:"spare_rows"`
	MissingPairs      int `json:"missing_pairs"`
	UnscoredBaseline  int `json:"unscored_baseline"`
	UnscoredCandidate int `json:"unscored_candidate"`
	CachedBaseline    int `json:"cached_baseline"`
	CachedCandidate   int `json:"cached_candidate"`

	Models   compare.Mismatch `json:"model_mismatch,omitzero"`
	Runtimes compare.Mismatch `json:"runtime_mismatch,omitzero"`
}

type byArm struct {
	Baseline  int `json:"baseline"`
	Candidate int `json:"candidate"`
}

type comparedCaseJSON struct {
	Name          string             `json:"case"`
	Outcome       compare.CaseStatus `json:"outcome"`
	Pairs         int                `json:"pairs"`
	Baseline      *float64           `json:"baseline"`
	Candidate     *float64           `json:"candidate"`
	LeftOutChecks []string           `json:"checks_left_out,omitempty"`
}

// NewComparisonJSON returns the JSON form of c. Its warnings start with those
// that came from reading the results.
func NewComparisonJSON(c compare.Comparison, baseline, candidate string, warnings []string) ComparisonJSON {
	j := ComparisonJSON{
		Document: Mark, Status: "COMPARED", Verdict: c.Verdict, Baseline: baseline, Candidate: candidate, Vote: c.Vote,
		P: c.P, PWorse: c.PWorse, Alpha: c.Alpha.Float(), MoreRepeats: c.MoreRepeats, MoreCases: c.MoreCases,
		BaselineMean: c.Mean.Baseline.Float(), CandidateMean: c.Mean.Candidate.Float(), MeanGain: c.Mean.Gain().Float(), Interval: c.Interval,
		Broken: c.Broken(), Suspects: c.Suspects(), Regressed: c.Named(compare.Loss), Flaky: c.Flaky(), ChecksChanged: c.ChecksChanged(),
		Unpaired: c.Named(compare.BaselineOnly, compare.CandidateOnly, compare.Unscored, compare.Changed),
		Usage:    c.Usage, runsJSON: newRunsJSON(c.Caveats), Warnings: slices.Clone(warnings),
	}
	for _, caveat := range caveats(c) {
		j.Warnings = append(j.Warnings, caveat.text.String())
	}
	for _, one := range c.PerCase {
		row := comparedCaseJSON{
			Name: one.Name, Outcome: one.Outcome, Pairs: min(len(one.Baseline), len(one.Candidate)), LeftOutChecks: one.LeftOutChecks,
		}
		if len(one.Baseline) > 0 {
			row.Baseline = new(one.Mean().Baseline.Float())
		}
		if len(one.Candidate) > 0 {
			row.Candidate = new(one.Mean().Candidate.Float())
		}
		j.PerCase = append(j.PerCase, row)
	}
	return j
}

func newRunsJSON(c compare.Caveats) runsJSON {
	from, to := c.Baseline, c.Candidate
	return runsJSON{
		Scored: byArm{from.Scored, to.Scored}, Lost: byArm{from.Lost, to.Lost},
		Absent: byArm{from.Absent, to.Absent}, Replayed: byArm{from.Replayed, to.Replayed},
		Pairs: c.Pairs, SpareRows: c.SpareRows, MissingPairs: c.MissingPairs,
		UnscoredBaseline: from.Failed + from.Lost, UnscoredCandidate: to.Failed + to.Lost,
		CachedBaseline: from.Cached, CachedCandidate: to.Cached, Models: c.Models, Runtimes: c.Runtimes,
	}
}
