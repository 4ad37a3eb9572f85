package scenarios

import (
	"math"

	"evolve/contracts"
	"evolve/trials/stats"
)

// Fail is the verdict on a live run that is not a Pass.
const Fail = "FAIL"

// A Summary is a live run's compliance rates. "Treated" is the skill under
// test, and "control" the other arm, also when that is an older version. A rate
// is nil where no trial was scored.
type Summary struct {
	Mode      string           `json:"mode"`
	RunID     string           `json:"run_id"`
	Skill     string           `json:"skill"`
	Digest    contracts.Digest `json:"skill_sha256"`
	Source    string           `json:"scenario_source"`
	Harness   string           `json:"harness"`
	Evaluated int              `json:"scenarios_evaluated"`
	Trials    int              `json:"trials_per_scenario"` // the most that any had, on each arm
	Invalid   int              `json:"total_infrastructure_failures"`
	Control   *float64         `json:"overall_control_compliance"`
	Treated   *float64         `json:"overall_treated_compliance"`
	Uplift    *float64         `json:"overall_uplift"`
	Verdict   string           `json:"verdict"`
	Reasons   []string         `json:"reasons"` // for a Fail

	Scenarios []*Tested             `json:"scenarios"`
	Authority contracts.NoAuthority `json:"release_authority"`
}

// Tested is the Summary of one scenario.
type Tested struct {
	ID           string   `json:"scenario_id"`
	Name         string   `json:"scenario_name"`
	Trials       int      `json:"trials"`
	ValidControl int      `json:"valid_control_trials"`
	ValidTreated int      `json:"valid_treated_trials"`
	Control      *float64 `json:"control_compliance_rate"`
	Treated      *float64 `json:"treated_compliance_rate"`
	Uplift       *float64 `json:"uplift"`
	MeanSeconds  float64  `json:"mean_latency_sec"` // of the scored treated trials
	StdSeconds   float64  `json:"std_latency_sec"`
	ControlRuns  []Row    `json:"control_runs"`
	TreatedRuns  []Row    `json:"treated_runs"`
}

// Summary passes a skill that complies at least 80% of the time, does no worse
// than the other arm, and had every trial scored.
func (r *Execution) Summary() Summary {
	tested := r.Arms[len(r.Arms)-1]
	s := Summary{
		Mode: "live_trial_benchmark", RunID: r.ID, Skill: r.Title, Digest: tested.Digest(),
		Source: r.Suite.Source, Harness: r.Agent.Name, Verdict: Pass,
	}
	byID := map[string]*Tested{}
	for _, record := range r.Records() {
		o := rowOf(record)
		t := byID[o.Scenario]
		if t == nil {
			t = &Tested{ID: o.Scenario, Name: r.Agent.Blank(r.Suite.Case(o.Scenario).Scenario.Name)}
			byID[o.Scenario], s.Scenarios = t, append(s.Scenarios, t)
		}
		if o.Arm == tested.Name {
			t.TreatedRuns = append(t.TreatedRuns, o)
		} else {
			t.ControlRuns = append(t.ControlRuns, o)
		}
		if o.Status == Invalid {
			s.Invalid++
		}
	}
	var all rates
	for _, t := range s.Scenarios {
		own := t.measure()
		all = rates{append(all.control, own.control...), append(all.treated, own.treated...), append(all.uplift, own.uplift...)}
		s.Trials = max(s.Trials, t.Trials)
	}
	s.Evaluated = len(s.Scenarios)
	s.Control, s.Treated, s.Uplift = mean(all.control), mean(all.treated), mean(all.uplift)
	s.failIf(s.Treated != nil && stats.Mean(all.treated).Cmp(stats.NewRatio(4, 5)) < 0, "compliance is below 80%")
	s.failIf(s.Uplift != nil && stats.Mean(all.uplift).Sign() < 0, "the "+r.Arms[0].Name+" arm did better")
	s.failIf(s.Invalid > 0, "some trials have no score")
	return s
}

func (s *Summary) failIf(failed bool, reason string) {
	if failed {
		s.Verdict, s.Reasons = Fail, append(s.Reasons, reason)
	}
}

// rates holds one exact rate for each scenario that has one. An uplift needs
// both arms: an arm that only crashed must not pass for one that failed.
type rates struct{ control, treated, uplift []stats.Ratio }

func (t *Tested) measure() (own rates) {
	own.control, t.ValidControl = rate(t.ControlRuns)
	own.treated, t.ValidTreated = rate(t.TreatedRuns)
	if own.control != nil && own.treated != nil {
		own.uplift = []stats.Ratio{own.treated[0].Sub(own.control[0])}
	}
	t.Trials, t.Control, t.Treated, t.Uplift = len(t.TreatedRuns), mean(own.control), mean(own.treated), mean(own.uplift)

	var sum, squares float64
	for _, o := range t.TreatedRuns {
		if o.Status == Valid {
			sum, squares = sum+o.Seconds, squares+o.Seconds*o.Seconds
		}
	}
	n := float64(t.ValidTreated)
	t.MeanSeconds = rounded(sum / max(n, 1))
	t.StdSeconds = rounded(math.Sqrt(max(0, squares-sum*sum/max(n, 1)) / max(n-1, 1)))
	return own
}

// rate returns the share of scored trials that comply, if any were scored.
func rate(runs []Row) (share []stats.Ratio, scored int) {
	var complied int64
	for _, o := range runs {
		if o.Status == Valid {
			scored++
		}
		if o.Compliant {
			complied++
		}
	}
	if scored == 0 {
		return nil, 0
	}
	return []stats.Ratio{stats.NewRatio(complied, int64(scored))}, scored
}

func mean(values []stats.Ratio) *float64 {
	if len(values) == 0 {
		return nil
	}
	return new(rounded(stats.Mean(values).Float()))
}

func rounded(x float64) float64 { return math.Round(x*1e4) / 1e4 }
