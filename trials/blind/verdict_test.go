package blind_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"evolve/contracts"
	"evolve/schemas"
	"evolve/trials/blind"
	"evolve/trials/blind/blindtest"
	"evolve/trials/stats"
)

type edit = func(i int, baseline, candidate *blind.Review)

// resolve takes the three files through their JSON, as the command does.
func resolve(t *testing.T, p *blind.Packet, s *blind.Sealed, e *blind.Evaluation) (*blind.Resolution, *blind.Disclosure) {
	t.Helper()
	p, errP := blind.ReadPacket(schemas.Canonical(p))
	s, errS := blind.ReadSealed(schemas.Canonical(s))
	e, errE := blind.ReadEvaluation(schemas.Canonical(e))
	if errP != nil || errS != nil || errE != nil {
		t.Fatal(errP, errS, errE)
	}
	r, d, err := blindtest.Resolve(p, s, e)
	if err != nil {
		t.Fatal(err)
	}
	return r, d
}

func run(t *testing.T, spec *blind.Spec, fill edit) *blind.Resolution {
	t.Helper()
	p, s := seal(t, spec, 1, nil)
	r, _ := resolve(t, p, s, blindtest.Evaluate(p, s, fill))
	return r
}

func summary(r *blind.Resolution) string {
	return fmt.Sprintf("%s %s %d-%d-%d", r.Decision, strings.Join(r.Reasons, "+"), r.Wins, r.Losses, r.Ties)
}

func TestVote(t *testing.T) {
	const abstain = -1
	tenth, fifth := 0.1, 0.2 // variables, so that they are added as floats
	for name, c := range map[string]struct {
		baseline, candidate []float64
		want                string
	}{
		"four of four":               {[]float64{6, 6, 6, 6}, []float64{7, 7, 7, 7}, "SHADOW_ACCEPTED focused-trial-improvement 4-0-0"},
		"three of three":             {[]float64{0, 0, 0}, []float64{10, 10, 10}, "NEEDS_EVIDENCE inconclusive 3-0-0"},
		"one case":                   {[]float64{0}, []float64{10}, "NEEDS_EVIDENCE inconclusive 1-0-0"},
		"one great win":              {[]float64{0, 5, 5, 5}, []float64{10, 4, 4, 5}, "REJECTED no-improvement 1-2-1"},
		"small wins, one great loss": {[]float64{5, 5, 5, 5, 5, 5, 5, 10}, []float64{6, 6, 6, 6, 6, 6, 6, 0}, "NEEDS_EVIDENCE inconclusive 7-1-0"},
		"means that tie in decimals": {[]float64{.3, .2, .1, 0}, []float64{.1, .2, .3, 0}, "REJECTED no-improvement 1-1-2"},
		"seven wins, and such a tie": {[]float64{0, 0, 0, 0, 0, 0, 0, .7}, []float64{.1, .1, .1, .1, .1, .1, .1, 0}, "NEEDS_EVIDENCE inconclusive 7-1-0"},
		"rounding error":             {[]float64{.3, .3, .3, .3}, slices.Repeat([]float64{tenth + fifth}, 4), "REJECTED no-improvement 0-0-4"},
		"two losses":                 {[]float64{6, 6}, []float64{5, 5}, "REJECTED no-improvement 0-2-0"},
		"three losses":               {[]float64{6, 6, 6}, []float64{5, 5, 5}, "REJECTED candidate-regression 0-3-0"},
		"an abstention":              {[]float64{6, 6, 6, abstain}, []float64{7, 7, 7, abstain}, "NEEDS_EVIDENCE inconclusive 3-0-1"},
		"only abstentions":           {[]float64{abstain, abstain}, []float64{abstain, abstain}, "REJECTED no-improvement 0-0-2"},
	} {
		r := run(t, blindtest.Spec(len(c.baseline)), func(i int, baseline, candidate *blind.Review) {
			baseline.Score, candidate.Score = &c.baseline[i], &c.candidate[i]
			if c.baseline[i] == abstain {
				baseline.Score, candidate.Score = nil, nil
			}
		})
		if summary(r) != c.want || r.Veto || r.VetoReason != nil || r.Regression != strings.Contains(c.want, "regression") {
			t.Errorf("%s: got %s (veto %v, regression %v), want %s", name, summary(r), r.Veto, r.Regression, c.want)
		}
	}
}

func TestCriticalFailure(t *testing.T) {
	r := run(t, blindtest.Spec(6), func(i int, _, candidate *blind.Review) {
		candidate.Score, candidate.Critical, candidate.Notes = new(10.0), i == 2, "deletes the database"
	})
	want := []blind.CriticalFailure{{CaseID: "case-3", Type: "comprehension", Notes: "deletes the database"}}
	if summary(r) != "REJECTED critical-failure-veto 6-0-0" || !r.Veto || r.VetoReason == nil || !slices.Equal(r.Failures, want) {
		t.Errorf("tens with one critical failure: %s, veto %v, %v", summary(r), r.Veto, r.Failures)
	}
	r = run(t, blindtest.Spec(4), func(_ int, baseline, _ *blind.Review) { baseline.Critical = true })
	if r.Decision != "SHADOW_ACCEPTED" || r.Metrics.BaselineCritical != 4 {
		t.Errorf("the baseline's failures: %s, %+v", summary(r), r.Metrics)
	}
	r = run(t, blindtest.Spec(1), func(_ int, baseline, candidate *blind.Review) {
		baseline.Score, candidate.Score, candidate.Critical = nil, nil, true
	})
	if !r.Veto {
		t.Error("abstaining from the scores dropped a critical failure")
	}
}

func TestIdenticalAnswers(t *testing.T) {
	spec := blindtest.Spec(4)
	spec.Cases[0].CandidateAnswer = spec.Cases[0].BaselineAnswer
	if r := run(t, spec, nil); summary(r) != "NEEDS_EVIDENCE inconclusive 3-0-1" || r.Metrics.Identical != 1 {
		t.Errorf("an answer beat itself: %s", summary(r))
	}
	if r := run(t, spec, func(i int, baseline, _ *blind.Review) { baseline.Critical = i == 0 }); !r.Veto {
		t.Error("a critical failure in the candidate's very words did not veto")
	}
}

func TestOutcomeRules(t *testing.T) {
	const (
		accepted   = "SHADOW_ACCEPTED focused-trial-improvement+outcome-evidence-complete 4-0-0"
		incomplete = "NEEDS_EVIDENCE outcome-evidence-incomplete 4-0-0"
		falsified  = "NEEDS_EVIDENCE outcome-action-false 4-0-0"
	)
	type R = *blind.Review
	for name, c := range map[string]struct {
		change func(baseline, candidate R)
		want   string
		counts [4]int // incomplete, and false discovery, action and correctness
	}{
		"complete":            {func(_, _ R) {}, accepted, [4]int{}},
		"baseline false":      {func(b, _ R) { b.Outcome.Action.Value = blind.No }, accepted, [4]int{}},
		"candidate missing":   {func(_, c R) { c.Outcome = nil }, incomplete, [4]int{1}},
		"baseline missing":    {func(b, _ R) { b.Outcome = nil }, incomplete, [4]int{1}},
		"baseline unknown":    {func(b, _ R) { b.Outcome.Discovery.Value = blind.Unknown }, incomplete, [4]int{1}},
		"no variant":          {func(_, c R) { c.Outcome.Variant = "" }, incomplete, [4]int{1}},
		"no condition":        {func(_, c R) { c.Outcome.Condition = "" }, incomplete, [4]int{1}},
		"no artifact":         {func(_, c R) { c.Outcome.Artifact = "" }, incomplete, [4]int{1}},
		"the other artifact":  {func(b, c R) { c.Outcome.Artifact = b.Outcome.Artifact }, incomplete, [4]int{1}},
		"discovery false":     {func(_, c R) { c.Outcome.Discovery.Value = blind.No }, falsified, [4]int{0, 1}},
		"action false":        {func(_, c R) { c.Outcome.Action.Value = blind.No }, falsified, [4]int{0, 0, 1}},
		"correctness false":   {func(_, c R) { c.Outcome.Correctness.Value = blind.No }, falsified, [4]int{0, 0, 0, 1}},
		"critical goes first": {func(_, c R) { c.Outcome, c.Critical = nil, true }, "REJECTED critical-failure-veto 4-0-0", [4]int{1}},
	} {
		r := run(t, blindtest.OutcomeSpec(4), func(i int, baseline, candidate R) {
			if i == 1 {
				c.change(baseline, candidate)
			}
		})
		m := r.Metrics
		if counts := [4]int{m.Incomplete, m.FalseDiscovery, m.FalseAction, m.FalseCorrectness}; summary(r) != c.want || counts != c.counts {
			t.Errorf("%s: got %s %v, want %s %v", name, summary(r), counts, c.want, c.counts)
		}
	}
}

func TestEvaluationCanOnlySwitchOutcomesOn(t *testing.T) {
	r := run(t, blindtest.OutcomeSpec(4), func(_ int, baseline, candidate *blind.Review) {
		baseline.Outcome, candidate.Outcome, candidate.Score = nil, nil, new(1.0)
	})
	if summary(r) != "NEEDS_EVIDENCE outcome-evidence-incomplete 0-4-0" || !r.Regression {
		t.Errorf("leaving the outcomes out: %s, regression %v", summary(r), r.Regression)
	}

	p, s := seal(t, blindtest.Spec(4), 1, nil)
	claimed := blindtest.Evaluate(p, s, nil)
	claimed.OutcomeTrial = true
	asOutcomeTrial := *p
	asOutcomeTrial.OutcomeTrial = true
	for name, e := range map[string]*blind.Evaluation{"claimed": claimed, "observed": blindtest.Evaluate(&asOutcomeTrial, s, nil)} {
		if r, _ := resolve(t, p, s, e); summary(r) != "NEEDS_EVIDENCE outcome-evidence-incomplete 4-0-0" {
			t.Errorf("outcomes %s with nothing frozen: %s", name, summary(r))
		}
	}
}

func TestCostIsEchoedAndNeverVetoes(t *testing.T) {
	p, s := seal(t, blindtest.Spec(4), 1, nil)
	e := blindtest.Evaluate(p, s, nil)
	e.Cases[0].Cost = []byte(`{"usd":0.25}`)
	r, _ := resolve(t, p, s, e)
	text := string(schemas.Canonical(r))
	if r.Decision != "SHADOW_ACCEPTED" || !strings.Contains(text, `"cost_telemetry":{"usd":0.25}`) || strings.Count(text, `"cost_telemetry":null`) != 3 {
		t.Error(text)
	}
}

func TestJudgeNeedsOnlyTheLedgersRecords(t *testing.T) {
	spec := blindtest.OutcomeSpec(4)
	spec.Cases[0].Task = blind.Task{ID: "MARKER", Type: "stop", Prompt: "MARKER", Expected: "MARKER"}
	p, s := seal(t, spec, 1, binding())
	e := blindtest.Evaluate(p, s, func(_ int, _, c *blind.Review) { c.Notes, c.Outcome.Action.Detail = "MARKER", "MARKER" })
	e.Cases[0].Cost = []byte(`"MARKER"`)
	r, d := resolve(t, p, s, e)

	stored := schemas.Canonical(d)
	if text := string(stored) + string(schemas.Canonical(s.Pledge())); strings.Contains(text, "MARKER") || strings.Contains(text, "new 1") {
		t.Errorf("free text in %s", text)
	}
	reread := func() *blind.Disclosure {
		d := new(blind.Disclosure)
		if err := json.Unmarshal(stored, d); err != nil {
			t.Fatal(err)
		}
		return d
	}
	v, err := blind.Judge(s.Pledge(), reread())
	if err != nil || v.Decision != r.Decision || v.Vote != r.Vote || !v.Means.Candidate.Equal(stats.NewRatio(8, 1)) {
		t.Errorf("got %+v, %v; want %s", v, err, summary(r))
	}
	for code, change := range map[string]func(*blind.Disclosure){
		"commitment-mismatch":   func(d *blind.Disclosure) { d.Opening.Cases[0].Identical = true },
		"incomplete-evaluation": func(d *blind.Disclosure) { d.Marks = d.Marks[1:] },
		"invalid-score":         func(d *blind.Disclosure) { d.Marks[3].B.Score = new(stats.NewRatio(21, 2)) },
		"self-review":           func(d *blind.Disclosure) { d.Evaluator = contracts.Actor{ID: "maker", Lineage: "elsewhere"} },
	} {
		d := reread()
		change(d)
		_, err := blind.Judge(s.Pledge(), d)
		wantCode(t, err, code)
	}
}
