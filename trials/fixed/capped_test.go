package fixed

import (
	"maps"
	"slices"
	"testing"

	"evolve/trials"
	"evolve/trials/stats"
)

var rules2 = Past{Capped: true, Scope: func([]trials.Test) trials.Scope { return trials.Seen }}

func TestRules2CapWhatLostRunsCanGain(t *testing.T) {
	for name, c := range map[string]struct {
		script
		released, capped string
		unmet            string
	}{
		"no lost run":                      {nil, accepted, accepted, ""},
		"failures that pose as limits":     {script{"t": "1R 1R 01", "c": "1R 1R 01"}, accepted, inconclusive, "lost-runs"},
		"as many lost on either arm":       {script{"c1": "1R 01", "c2": "1R 01", "c3": "R1 01", "c4": "R1 01"}, accepted, accepted, ""},
		"the baseline's job was limited":   {script{"t": "R1", "c": "R1"}, noBetter, inconclusive, "vote"},
		"a preserved case is never run":    {script{"p1": "1R"}, accepted, inconclusive, "cases-scored"},
		"a targeted case always times out": {script{"t1": "0T"}, accepted, inconclusive, "cases-scored"},
	} {
		t.Run(name, func(t *testing.T) {
			s := script{"t": "01", "c": "01"}
			maps.Copy(s, c.script)
			released, capped := start(t, 1), startAfter(t, 1, rules2)
			released.measure(s, everything...)
			released.expect(c.released)
			capped.measure(s, everything...)
			a := capped.expect(c.capped)
			if c.unmet != "" && !slices.ContainsFunc(a.Conditions, func(k trials.Condition) bool { return k.Key == c.unmet && !k.Holds }) {
				t.Errorf("%s holds", c.unmet)
			}
			if a.Provenance != trials.Asserted || a.Finding.Good() != (c.capped == accepted) {
				t.Errorf("the provenance is %s, and the finding %s", a.Provenance, a.Finding)
			}
		})
	}
}

func TestTwoOutagesAreVoid(t *testing.T) {
	for outages, want := range map[int]string{2: accepted, 3: inconclusive} {
		b := startAfter(t, 1, rules2)
		for range outages {
			var batch []trials.MeasuredPair
			for _, id := range b.Plan.Targeted {
				batch = append(batch, b.pair(id, "1R"))
			}
			if err := b.takePairs(trials.InitialPhase, batch...); err != nil {
				t.Fatal(err)
			}
		}
		b.measure(script{"t": "01", "c": "01"}, everything...)
		if a := b.expect(want); a.Lost != (trials.Lost{Candidate: 5 * outages}) || a.VoidRounds != 2 {
			t.Errorf("after %d outages, %+v are lost and %d rounds void", outages, a.Lost, a.VoidRounds)
		}
	}
}

func TestRules2ChargeBothVotesFromTheSecondAttempt(t *testing.T) {
	for attempts, want := range []struct{ vote, confirmation, cases int }{{16, 8, 5}, {96, 48, 6}, {192, 96, 7}} {
		past := rules2
		past.Attempts = attempts
		p := plan(t, PlanRequest{Catalog: catalog(9, 3, 9)}, past)
		if !p.VoteBar().Equal(stats.NewRatio(1, int64(want.vote))) || !p.ConfirmationBar().Equal(stats.NewRatio(1, int64(want.confirmation))) || p.Cases != want.cases {
			t.Errorf("attempt %d has the bars %s and %s, and %d cases", p.Attempt, p.VoteBar(), p.ConfirmationBar(), p.Cases)
		}
	}
	_, err := NewPlan(contract, candidate, PlanRequest{Baseline: baseline("s", 3, 10)}, rules2)
	expectCode(t, err, "schema-keys")
}

func TestOnlyMeasurementsAreShown(t *testing.T) {
	b := start(t, 1)
	b.measure(script{"t1": "T1", "t2": "0T"}, trials.WhyPlanned)
	for _, c := range b.Assess(trials.Outside{}).Cases[:2] {
		if len(c.Pairs) > 0 || c.Unscored != 1 {
			t.Errorf("%s shows %v", c.ID, c.Pairs)
		}
	}
}

func TestTryingABatchChangesNothing(t *testing.T) {
	b := start(t, 1)
	m := trials.Measurement{Phase: trials.InitialPhase}
	for range reproducePairs + 1 {
		m.Pairs = append(m.Pairs, b.pair("t1", "10"))
	}
	usable, err := b.Usable(m)
	if err != nil || slices.Index(usable, false) != reproducePairs {
		t.Errorf("a fall makes %v usable, %v", usable, err)
	}
	if a := b.expect(incomplete); a.Runs > 0 || a.Cases[0].Suspected || len(a.Owed) != 16 {
		t.Errorf("it left %d runs, and %d pairs owed", a.Runs, len(a.Owed))
	}
}

func TestZeroValuesAnswer(t *testing.T) {
	var p Plan
	if p.Summary().Ready() || p.VoteBar().Sign() != 0 || p.Runs() != 0 || p.DetectableGain() < 0 {
		t.Errorf("the zero plan is %+v", p.Summary())
	}
	if a := new(Progress).Assess(trials.Outside{}); a.Verdict == trials.ShadowAccepted {
		t.Error("no results at all are accepted")
	}
	_, err := NewPlan(contract, trials.Candidate{}, PlanRequest{}, Past{})
	expectCode(t, err, "schema-keys")
}
