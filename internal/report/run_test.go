package report

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"evolve/contracts"
	"evolve/internal/state"
	"evolve/trials"
	"evolve/trials/blind"
	"evolve/trials/seqplan"
	"evolve/trials/stats"
)

// tested gives a sequential test some rounds of synthetic runs. scores returns a case's two, out of 100.
func tested(goal trials.Goal, cases, rounds int, outside trials.Outside, scores func(c int) (baseline, candidate int64)) trials.Assessment {
	plan := seqplan.Plan{Goal: goal, Margin: stats.NewRatio(1, 10), Alpha: stats.NewRatio(1, 16), Attempt: 1, Bar: stats.NewRatio(32, 1), Independent: true}
	plan.ID, plan.CandidateID = "verification-one", "candidate-one"
	for c := range cases {
		plan.Tests = append(plan.Tests, trials.Test{ID: fmt.Sprintf("task-%04d", c)})
	}
	progress := seqplan.NewProgress(plan)
	row := func(score int64) trials.Row {
		return trials.Row{Score: trials.Score{Value: new(stats.NewRatio(score, 100))}}
	}
	for round := 0; round < rounds && !progress.Finding().Final(); round++ {
		var batch trials.Measurement
		for c, test := range plan.Tests {
			baseline, candidate := scores(c)
			batch.Pairs = append(batch.Pairs, trials.MeasuredPair{TestID: test.ID, Baseline: row(baseline), Candidate: row(candidate)})
		}
		progress.Add(batch)
	}
	return progress.Assess(outside)
}

func always(baseline, candidate int64) func(int) (int64, int64) {
	return func(int) (int64, int64) { return baseline, candidate }
}

func improved(outside ...trials.Veto) trials.Assessment {
	return tested(trials.GoalBetter, 3, 3, trials.Outside{Vetoes: outside}, always(25, 100))
}

// breaking improves every case but the first, which it zeroes.
func breaking() trials.Assessment {
	return tested(trials.GoalBetter, 20, 20, trials.Outside{}, func(c int) (int64, int64) {
		if c == 0 {
			return 100, 0
		}
		return 25, 100
	})
}

// runOf is a run whose candidates, candidate-1 and on, have these decisions on record.
func runOf(decisions ...trials.Assessment) RunReport {
	r := RunReport{since: map[string]objections{}}
	r.Run.Run, r.Contract.Skill, r.Contract.Baseline, r.Compiled = "run-notes-1", "notes", contracts.Sum([]byte("notes")), true
	for i, a := range decisions {
		c := state.CandidateView{Assessment: a, Recorded: true}
		c.ID, c.Skill, c.Digest = fmt.Sprint("candidate-", i+1), "notes", contracts.Sum([]byte{byte(i)})
		attempt := state.AttemptView{Finding: a.Finding}
		attempt.Candidate, attempt.Plan.Plan, attempt.Entry.Run = c.Candidate, a.Plan, r.Run.Run
		attempt.Decision.Outcome, attempt.Decision.Run = a.Decision, r.Run.Run
		r.Candidates, r.Attempts = append(r.Candidates, c), append(r.Attempts, attempt)
	}
	return r
}

var labVeto = trials.Veto{Reason: trials.LabVeto, Subject: "pipe-to-shell"}

func mustLack(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, word := range unwanted {
		if strings.Contains(text, word) {
			t.Errorf("%q in:\n%s", word, text)
		}
	}
}

func TestFindingsInEveryMedium(t *testing.T) {
	none := trials.Outside{}
	for finding, tc := range map[trials.Finding]struct {
		a    trials.Assessment
		want []string
	}{
		trials.Better:  {improved(), []string{"evidence of a gain", "evidence of harm", "it still includes 0: who is ahead shows sooner"}},
		trials.NoWorse: {tested(trials.GoalNoWorse, 6, 20, none, always(100, 100)), []string{"evidence that it is no worse", "an edit that costs 10 points"}},
		trials.Worse:   {tested(trials.GoalBetter, 12, 2, none, always(75, 25)), []string{"evidence of harm", "do not ship this version"}},
		trials.NoGain:  {tested(trials.GoalBetter, 6, 5, none, always(100, 100)), []string{"already has full marks", "harder cases", "--goal no-worse"}},
		trials.Open:    {tested(trials.GoalBetter, 3, 1, none, always(25, 100)), []string{"Too early", "holds however often one looks", "evolve plan --todo"}},
	} {
		if tc.a.Finding != finding {
			t.Fatalf("the finding is %s, want %s", tc.a.Finding, finding)
		}
		edit := Edit{Skill: "notes", Subject: "your edit against HEAD", Test: tc.a, Decision: tc.a}
		for _, d := range []Document{runOf(tc.a).Document(), edit.Document()} {
			for _, medium := range []string{d.Text(), d.Markdown(), d.HTML()} {
				mustContain(t, medium, append(tc.want, string(finding))...)
				mustLack(t, medium, "%!", "NaN", "Inf")
			}
		}
	}
}

func TestAGainIsNoAnswerToABrokenCase(t *testing.T) {
	text := runOf(breaking()).Document().Text()
	mustContain(t, text, "The candidate broke task-0000", "a broken case is judged on its own runs", "Broken: 1 case")
	mustLack(t, text, "evidence of a gain")
}

func TestOnlyEvidenceThatReachesTheBarBreaksThroughIt(t *testing.T) {
	for now, want := range map[float64]bool{31.9: false, 32: true} {
		rows := curve{path: []float64{1, 0.5, 8, now}, now: now, bar: 32}.rows()
		if got := strings.Contains(rows[1], "█"); got != want {
			t.Errorf("with the evidence %v:\n%s", now, strings.Join(rows, "\n"))
		}
	}
}

var decisionWords = regexp.MustCompile(`SHADOW_ACCEPTED|REJECTED|NEEDS_EVIDENCE|UNDECIDED|OVERTURNED`)

func TestACandidateHasOneVerdict(t *testing.T) {
	open := tested(trials.GoalBetter, 3, 1, trials.Outside{}, always(25, 100))
	stale := runOf(open)
	stale.Candidates[0].Recorded = false

	retried := runOf(improved())
	earlier := runOf(open).Attempts[0]
	earlier.ID = "verification-earlier"
	retried.Attempts = append(retried.Attempts, earlier)

	liked := runOf(breaking())
	trial := state.Trial{Result: &state.TrialResultRecord{Outcome: blind.Verdict{Decision: trials.ShadowAccepted, P: stats.NewRatio(1, 16)}}}
	liked.Candidates[0].Trials = []state.Trial{trial}

	for want, r := range map[string]RunReport{"UNDECIDED": stale, "SHADOW_ACCEPTED": retried, "REJECTED": liked} {
		found := decisionWords.FindAllString(r.Document().HTML(), -1)
		if len(found) == 0 || strings.Join(found, "") != strings.Repeat(want, len(found)) {
			t.Errorf("the page says %v, want only %s", found, want)
		}
	}
}

func TestWhatOverturnsAnAcceptanceLeads(t *testing.T) {
	for want, since := range map[string]objections{
		"a safety check of its files found pipe-to-shell":           {vetoes: []trials.Veto{labVeto}},
		"this very version has failed another test, in run-notes-2": {rejectedIn: []string{"run-notes-2"}},
	} {
		r := runOf(improved())
		r.since["candidate-1"] = since
		mustContain(t, r.Document().Text(), "\n\nOVERTURNED  candidate-1 of notes\nThe acceptance does not stand: since it was recorded, "+want, "Do not ship")
		if !r.JSON().Candidates[0].Overturned {
			t.Errorf("the JSON does not say that it is overturned when %s", want)
		}
	}
}

func TestWhatTheLedgerHoldsAgainstAVersionIsShown(t *testing.T) {
	r := runOf(improved())
	findings := []state.LabFinding{{RuleID: "pipe-to-shell", Count: 2, Blocking: true}}
	r.Candidates[0].Lab = []state.LabRecord{{Request: state.LabReport{Tool: "check", Verdict: "FAIL", Findings: findings}}}
	earlier := runOf(breaking()).Attempts[0]
	earlier.Entry.Run, earlier.Decision.Run = "run-earlier", "run-earlier"
	r.Attempts = append(r.Attempts, earlier)
	mustContain(t, r.Document().Text(), "failed another test, in run-earlier: case-broken", "rejected there", "with 2 findings; blocking: pipe-to-shell")
}

func TestSeveralCandidates(t *testing.T) {
	open := tested(trials.GoalBetter, 3, 1, trials.Outside{}, always(25, 100))
	r := runOf(open, open, open, breaking(), improved())
	for i := range 3 {
		r.Candidates[i].Recorded = false
	}
	overview := regexp.MustCompile(`(?m)^  (candidate-\d) +([A-Z_]+)`).FindAllStringSubmatch(r.Document().Text(), 5)
	var got []string
	for _, row := range overview {
		got = append(got, row[1]+" "+row[2])
	}
	if want := "candidate-5 SHADOW_ACCEPTED, candidate-4 REJECTED, candidate-1 UNDECIDED, candidate-2 UNDECIDED, candidate-3 UNDECIDED"; strings.Join(got, ", ") != want {
		t.Errorf("the overview has %v, want %s", got, want)
	}

	r.Only = "candidate-4"
	j := r.JSON()
	if len(j.Candidates) != 1 || len(j.Decisions) != 1 || j.Counts.Candidates != 5 {
		t.Fatalf("%d candidates and %d decisions are listed, and %d counted", len(j.Candidates), len(j.Decisions), j.Counts.Candidates)
	}
	c := j.Candidates[0]
	if broken := c.PerCase[0]; !broken.Broken || *broken.Baseline != 1 || *broken.Candidate != 0 || len(c.PerCase) != 20 {
		t.Errorf("the first of %d cases is %+v", len(c.PerCase), broken)
	}
	if *c.BaselineMean != 0.2875 || *c.CandidateMean != 0.95 {
		t.Errorf("the means are %v and %v", *c.BaselineMean, *c.CandidateMean)
	}
}

// The fixed rule counts a pair whose baseline has no score as a tie at the candidate's.
func TestNoStandInIsShownAsAScore(t *testing.T) {
	r := runOf(assess(t, 1, "wwwwt === wwwww", trials.Outside{}))
	row := regexp.MustCompile(`(?m)^  t5 .*`).FindString(r.Document().Text())
	if want := "  t5  ·····················  no pair has both scores"; row != want {
		t.Errorf("the case is drawn as %q, want %q", row, want)
	}
	if c := r.JSON().Candidates[0].PerCase[4]; c.Baseline != nil || c.Candidate != nil || c.Unscored == 0 {
		t.Errorf("the JSON has %+v", c)
	}
}

func TestAGoalStaysOnOneLineOfAPage(t *testing.T) {
	a := tested(trials.GoalNoWorse, 6, 20, trials.Outside{}, always(100, 100))
	mustContain(t, runOf(a).Document().HTML(), `data-label="goal"><span><code class="short">no-worse`)
}

func TestAnArmNamedForItsRoleIsNamedOnce(t *testing.T) {
	mustContain(t, Comparison(losing(t, "a", "b"), "old", "candidate").HTML(), "the candidate against <code class=\"short\">old</code> (the baseline).")
}

func TestAFinishedTestAsksForNoReruns(t *testing.T) {
	a := breaking()
	a.Groups[0].Cases[1].Suspected = true
	text := runOf(a).Document().HTML()
	mustContain(t, text, "fell; may be chance")
	mustLack(t, text, "needs reruns")
}
