package fixed

import (
	"maps"
	"math/rand/v2"
	"testing"
	"time"

	"evolve/contracts"
	"evolve/trials"
	"evolve/trials/stats"
)

func TestStatedResults(t *testing.T) {
	for name, c := range map[string]struct {
		script
		want string
	}{
		"ten wins":                           {script{"t": "01", "c": "01"}, accepted},
		"the fewest wins that pass":          {script{"t1": "01", "c1": "01", "c2": "01", "c3": "01"}, accepted},
		"one win, the rest fail on both":     {script{"t1": "01", "t": "00", "c": "00"}, inconclusive},
		"one win, the rest blocked":          {script{"t1": "01", "t": "BB", "c": "BB"}, incomplete},
		"one win, unattributable losses":     {script{"t1": "01", "t": "10?", "c": "10?"}, noBetter},
		"wins on targeted cases only":        {script{"t": "01"}, inconclusive},
		"wins on confirmation cases only":    {script{"c": "01"}, inconclusive},
		"unattributable wins are ties":       {script{"t": "01?", "c": "01?"}, noBetter},
		"an attributable fall":               {script{"t": "01", "c": "01", "c5": "10"}, regressed},
		"an unattributable fall is one loss": {script{"t": "01", "c": "01", "t5": "10?"}, accepted},
		"a blocked candidate scores 0":       {script{"t": "01", "c": "01", "c5": "1B"}, regressed},
		"a blocked baseline makes a tie":     {script{"t": "B1", "c": "B1"}, noBetter},
		"a failed preservation test":         {script{"t": "01", "c": "01", "p2": "00"}, notPreserved},
		"a blocked preservation test":        {script{"t": "01", "c": "01", "p2": "1B?"}, notPreserved},
		"behaviour not preserved":            {script{"t": "01", "c": "01", "p2": "11!"}, notPreserved},
	} {
		t.Run(name, func(t *testing.T) {
			b := start(t, 1)
			b.state(trials.InitialPhase, c.script)
			b.state(trials.ConfirmationPhase, c.script)
			if a := b.expect(c.want); a.Provenance != trials.Asserted {
				t.Errorf("provenance is %q", a.Provenance)
			}
		})
	}
}

func TestARegressionRejectsBeforeTheSecondPhase(t *testing.T) {
	b := start(t, 1)
	b.state(trials.InitialPhase, script{"t": "01", "t3": "10"})
	b.expect(regressed)
}

func TestBlockedTestsAreRerunTwiceAndThenTie(t *testing.T) {
	b, s := start(t, 1), script{"t1": "01", "t": "BB", "c": "BB"}
	for range maxTries {
		b.expect(incomplete)
		b.state(trials.InitialPhase, s)
		b.state(trials.ConfirmationPhase, s)
	}
	if a := b.expect(inconclusive); a.Vote != (stats.Vote{Wins: 1, Ties: 9}) {
		t.Errorf("the vote is %+v", a.Vote)
	}
	expectCode(t, b.takeStatement(b.stated(trials.InitialPhase, script{"t": "01"})), "duplicate-phase")
}

func TestARerunCannotReplaceAScore(t *testing.T) {
	b := start(t, 1)
	b.state(trials.InitialPhase, script{"t1": "BB", "t": "00"})
	b.state(trials.InitialPhase, script{"t": "01"})
	if a := b.expect(incomplete); a.Vote != (stats.Vote{Wins: 1, Ties: 4}) {
		t.Errorf("the vote is %+v", a.Vote)
	}
}

func TestStatedResultsThatAreRefused(t *testing.T) {
	for code, spoil := range map[string]func(r *Statement){
		"phase-order":        func(r *Statement) { r.Phase = trials.ConfirmationPhase },
		"incomplete-result":  func(r *Statement) { r.Observations = r.Observations[1:] },
		"duplicate-test":     func(r *Statement) { r.Observations = append(r.Observations, r.Observations[0]) },
		"condition-mismatch": func(r *Statement) { r.Observations[2].CandidateCondition = oldSkill },
	} {
		b := start(t, 1)
		r := b.stated(trials.InitialPhase, nil)
		spoil(&r)
		expectCode(t, b.takeStatement(r), code)
	}
}

func TestAnUnplannedTestIsRefused(t *testing.T) {
	b := start(t, 1)
	r := b.stated(trials.InitialPhase, nil)
	r.Observations[0].TestID = "unplanned"
	expectCode(t, b.takeStatement(r), "incomplete-result")
}

func TestStatedRepeatsAreNumbered(t *testing.T) {
	b := start(t, 2)
	for _, phase := range phases {
		r := b.stated(phase, script{"t": "01", "c": "01"})
		for r.Repeat = 1; r.Repeat <= 2; r.Repeat++ {
			b.expect(incomplete)
			if err := b.takeStatement(r); err != nil {
				t.Fatal(err)
			}
			expectCode(t, b.takeStatement(r), "duplicate-phase")
		}
	}
	b.expect(accepted)
}

func TestMeasuredResults(t *testing.T) {
	for name, c := range map[string]struct {
		script
		repeats       int
		planned, want string // before and after the reruns
	}{
		"ten wins":                            {nil, 3, accepted, accepted},
		"one flaky preservation run":          {script{"p1": "10 11"}, 3, accepted, accepted},
		"preservation falls by a third":       {script{"p1": "10 11 11 10 11"}, 3, notPreserved, notPreserved},
		"preservation falls a little, always": {script{"p1": "19"}, 3, notPreserved, notPreserved},
		"a preservation fall is rerun":        {script{"p1": "10 11"}, 1, suspected, accepted},
		"and vetoes if it reproduces":         {script{"p1": "10 11 10 11"}, 1, suspected, notPreserved},
		"a fall of a third elsewhere":         {script{"t1": "10 11"}, 3, accepted, accepted},
		"a large fall that goes away":         {script{"t1": "10 10 11"}, 3, suspected, accepted},
		"a large fall that reproduces":        {script{"t1": "10 10 11 10 11"}, 3, suspected, regressed},
		"a candidate's timeout scores 0":      {script{"t1": "1T"}, 3, suspected, regressed},
		"a baseline's timeout makes a tie":    {script{"t": "T1", "c": "T1"}, 3, noBetter, noBetter},
		"a rate limit is rerun":               {script{"c": "1R 01"}, 1, incomplete, accepted},
		"until it is a tie":                   {script{"c": "0R"}, 1, incomplete, inconclusive},
		"the vote passes, but the mean falls": {script{"t": "91", "c": "91", "t1": "10 11 11 11", "t2": "10 11", "p": "10 11"}, 3, inconclusive, inconclusive},
	} {
		t.Run(name, func(t *testing.T) {
			s := script{"t": "01", "c": "01"}
			maps.Copy(s, c.script)
			b := start(t, c.repeats)
			b.measure(s, trials.WhyPlanned)
			b.expect(c.planned)
			b.measure(s, everything...)
			if a := b.expect(c.want); a.Provenance != trials.Checked || len(a.Owed) > 0 {
				t.Errorf("provenance is %q, and %v is owed", a.Provenance, a.Owed)
			}
		})
	}
}

func TestExtraPairsNeverVote(t *testing.T) {
	b := start(t, 1)
	b.measure(script{"t": "01", "c": "01", "t1": "10 01"}, everything...)
	if a := b.expect(accepted); a.Vote != (stats.Vote{Wins: 9, Losses: 1}) || len(a.Groups[4].Cases[0].Pairs) != reproducePairs-1 {
		t.Errorf("the vote is %+v, with %d extra pairs", a.Vote, len(a.Groups[4].Cases[0].Pairs))
	}
}

func TestAVetoCannotBeDiluted(t *testing.T) {
	b := start(t, 6)
	b.measure(script{"t": "01", "c": "01", "p1": "10 10 11"}, everything...)
	b.expect(notPreserved)
}

func TestRetriesAreCharged(t *testing.T) {
	for attempt, want := range map[int]string{1: accepted, 2: inconclusive} {
		b := start(t, 1)
		b.Plan.Attempt = attempt
		b.measure(script{"t1": "01", "c1": "01", "c2": "01", "c3": "01"}, everything...)
		b.expect(want)
	}
}

func TestWhatComesFromOutside(t *testing.T) {
	b := start(t, 1)
	lab := trials.Outside{Vetoes: []trials.Veto{{Reason: trials.LabVeto, Subject: "SAFE-001"}}}
	if a := trials.Unplanned("", lab); a.Reasons[0] != trials.PlanIncomplete {
		t.Errorf("with no plan: %v", a.Reasons)
	}
	if a := b.Assess(lab); a.Verdict != trials.Rejected {
		t.Errorf("with a veto and no results: %v", a.Verdict)
	}
	b.measure(script{"t": "01", "c": "01"}, everything...)
	if a := b.Assess(trials.Outside{UnresolvedTrials: []string{"trial"}}); a.Reasons[0] != trials.TrialUnresolved {
		t.Errorf("with an open bench: %v", a.Reasons)
	}
}

func TestRowsThatAreRefused(t *testing.T) {
	other := contracts.Sum([]byte("other"))
	for name, c := range map[string]struct {
		code  string
		spoil func(*bench, *trials.MeasuredPair)
	}{
		"chose the cases": {"rows-chose-cases", func(b *bench, p *trials.MeasuredPair) { b.rules.Chose = onlyRow(p.Baseline.ID) }},
		"used before":     {"rows-reused", func(b *bench, p *trials.MeasuredPair) { b.rules.Used = onlyRow(p.Candidate.ID) }},
		"on both arms":    {"rows-reused", func(_ *bench, p *trials.MeasuredPair) { p.Candidate.ID = p.Baseline.ID }},
		"cached":          {"rows-cached", func(_ *bench, p *trials.MeasuredPair) { p.Candidate.Cached = true }},
		"before the plan": {"rows-predate-plan", func(_ *bench, p *trials.MeasuredPair) { p.Baseline.Time = planTime.Add(-time.Second) }},
		"a date before": {"rows-predate-plan", func(_ *bench, p *trials.MeasuredPair) {
			p.Baseline.Time = planTime.Truncate(24*time.Hour).AddDate(0, 0, -2)
		}},
		"another skill":       {"skill-mismatch", func(_ *bench, p *trials.MeasuredPair) { p.Candidate.Skill = other }},
		"swapped arms":        {"skill-mismatch", func(_ *bench, p *trials.MeasuredPair) { p.Baseline, p.Candidate = p.Candidate, p.Baseline }},
		"different content":   {"condition-mismatch", func(_ *bench, p *trials.MeasuredPair) { p.Baseline.Case, p.Candidate.Case = other, oldSkill }},
		"different models":    {"condition-mismatch", func(_ *bench, p *trials.MeasuredPair) { p.Baseline.Model, p.Candidate.Model = "m1-a", "m1-b" }},
		"different runtimes":  {"condition-mismatch", func(_ *bench, p *trials.MeasuredPair) { p.Baseline.Runtime, p.Candidate.Runtime = "r1-a", "r1-b" }},
		"an unplanned model":  {"condition-mismatch", func(_ *bench, p *trials.MeasuredPair) { p.Baseline.ModelFamily, p.Candidate.ModelFamily = "m2", "m2" }},
		"a score above 1":     {"schema-value", func(_ *bench, p *trials.MeasuredPair) { p.Candidate.Value = new(stats.NewRatio(3, 2)) }},
		"a case out of phase": {"duplicate-phase", func(_ *bench, p *trials.MeasuredPair) { p.TestID = "c1" }},
	} {
		t.Run(name, func(t *testing.T) {
			b := start(t, 1)
			pair := b.pair("t1", "01")
			c.spoil(b, &pair)
			expectCode(t, b.takePairs(trials.InitialPhase, pair), c.code)
		})
	}
}

func TestCoarseTimesAreNotBeforeThePlan(t *testing.T) {
	for unit, provenance := range map[time.Duration]trials.Provenance{time.Second: trials.Checked, 24 * time.Hour: trials.Asserted} {
		b := start(t, 1)
		pair := b.pair("t1", "01")
		pair.Baseline.Time = planTime.Truncate(unit)
		if err := b.takePairs(trials.InitialPhase, pair); err != nil {
			t.Fatal(err)
		}
		if a := b.expect(incomplete); a.Provenance != provenance {
			t.Errorf("to the %v: provenance is %s, want %s", unit, a.Provenance, provenance)
		}
	}
}

func TestHavingNoScoreNeverHelps(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 1000 {
		b, c := stats.NewRatio(random.Int64N(11), 10), stats.NewRatio(random.Int64N(11), 10)
		lostCandidate := newTry(trials.Score{Value: &b}, trials.Score{Error: trials.Timeout}).counts
		lostBaseline := newTry(trials.Score{Error: trials.Crash}, trials.Score{Value: &c}).counts
		if lostCandidate.Gain().Cmp(c.Sub(b)) > 0 || lostBaseline.Gain().Sign() != 0 {
			t.Fatalf("baseline %s, candidate %s: gains of %s and %s", b, c, lostCandidate.Gain(), lostBaseline.Gain())
		}
	}
}
