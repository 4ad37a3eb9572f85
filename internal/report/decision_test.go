package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"evolve/internal/cli"
	"evolve/trials"
	"evolve/trials/fixed"
	"evolve/trials/stats"
)

// assess judges a 5/3/5 plan that is run once. Each of its cases t1..t5, p1..p3
// and c1..c5 wins (w), loses (l), ties (=), has no score (x), has none on the baseline (t) or is not run (-).
func assess(t testing.TB, attempt int, outcomes string, outside trials.Outside) trials.Assessment {
	t.Helper()
	plan := fixed.Plan{Cases: 5, Repeats: 1, Alpha: stats.NewRatio(1, 16), Attempt: attempt}
	plan.ID, plan.CandidateID = "verification-one", "candidate-one"
	kinds := []trials.Kind{fixed.Targeted, fixed.Preservation, fixed.Confirmation}
	outcome := map[string]rune{}
	for i, group := range strings.Fields(outcomes) {
		for j, letter := range group {
			id := fmt.Sprintf("%c%d", kinds[i][0], j+1)
			plan.Tests, outcome[id] = append(plan.Tests, trials.Test{ID: id, Kind: kinds[i]}), letter
		}
	}
	pass, fail := trials.Score{Value: new(stats.NewRatio(1, 1))}, trials.Score{Value: new(stats.Ratio)}
	sides := map[rune][2]trials.Score{
		'w': {fail, pass}, 'l': {{Value: new(stats.NewRatio(1, 4))}, fail}, 'L': {pass, fail}, '=': {pass, pass}, 'x': {},
		't': {{Error: trials.Timeout}, pass},
	}
	progress := fixed.NewProgress(plan, trials.RowRules{})
	for _, phase := range []trials.Phase{trials.InitialPhase, trials.ConfirmationPhase} {
		for _, test := range plan.Tests {
			side, run := sides[outcome[test.ID]]
			if !run || !fixed.RunsIn(test, phase) {
				continue
			}
			row := test.ID + string(phase)
			progress.Add(trials.Measurement{Phase: phase, Pairs: []trials.MeasuredPair{{
				TestID:    test.ID,
				Baseline:  trials.Row{ID: "b" + row, Score: side[0], Spend: trials.Spend{Tokens: new(1000.0)}},
				Candidate: trials.Row{ID: "c" + row, Score: side[1], Spend: trials.Spend{Tokens: new(1250.0)}},
			}}})
		}
	}
	return progress.Assess(outside)
}

func mustContain(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func TestDecision(t *testing.T) {
	none := trials.Outside{}
	for title, tc := range map[string]struct {
		a    trials.Assessment
		want []string
	}{
		"accepted": {assess(t, 1, "wwww= === wwwww", none), []string{
			"SHADOW_ACCEPTED", "won 9 of 10 cases, lost none; chance does that once in 512", "+69.2 points (95% interval +40.2 to +98.3)",
			"+25%: 1,000 → 1,250 a run", "asserted",
		}},
		"no plan": {trials.Unplanned("candidate-one", none), []string{"NEEDS_EVIDENCE", "no READY plan"}},
		"no lead": {assess(t, 1, "wl=== === =====", none), []string{"REJECTED", "no more wins than losses"}},
		"overfit": {assess(t, 2, "wwwww === ww===", none), []string{
			"Inconclusive", "✓ the whole vote", "✗ fresh cases alone: won 2 of 5 cases, lost none; chance does that once in 4, and the most allowed is once in 8",
			"once in 32 instead of once in 16", "The next plan needs about",
		}},
		"unfinished": {assess(t, 1, "wwwLx === -----", trials.Outside{UnresolvedTrials: []string{"trial-a"}}), []string{
			"So far the candidate won 3 of 4 cases, lost 1", "case t4 fell (1.00 → 0.00 over 1 pair)", "initial phase: 5 pairs to check that fall, of t4",
			"initial phase: 1 pair that gave no score, of t5", "confirmation phase: 5 pairs, of c1, c2, c3, c4, c5", "trial-a is sealed",
		}},
		"vetoed": {assess(t, 1, "wwwww === wwwww", trials.Outside{Vetoes: []trials.Veto{
			{Reason: trials.PreservationRegression, Subject: "p2"}, {Reason: trials.TrialCriticalVeto, Subject: "trial-\x1b[2J"},
		}}), []string{"REJECTED", "The candidate broke p2.", "p2 had to keep working", `trial-\x1b[2J found a critical failure`}},
	} {
		t.Run(title, func(t *testing.T) {
			var out strings.Builder
			Decision(&cli.Env{Stdout: &out}, tc.a)
			t.Log("\n" + out.String())
			mustContain(t, out.String(), append(tc.want, "release_authority=false")...)
		})
	}
}

func TestDecisionJSON(t *testing.T) {
	extended := struct {
		DecisionJSON
		Head string `json:"head"`
	}{NewDecisionJSON(assess(t, 1, "wwwww === ww===", trials.Outside{})), "abc"}
	text, err := json.Marshal(extended)
	if err != nil {
		t.Fatal(err)
	}
	mustContain(t, string(text), `"decision":"NEEDS_EVIDENCE"`, `"release_authority":false`, `"wins":7`, `"p_value":0.0078125`, `"p_value_exact":"1/128"`,
		`"mean_gain":0.538`, `"mean_gain_exact":"7/13"`, `"interval":{"low":`, `"tokens":{"pairs":16`, `"unmet_conditions":["confirmation"]`, `"head":"abc"`)
}

func TestChance(t *testing.T) {
	for vote, want := range map[stats.Vote]string{
		{}: "100% of the time", {Wins: 1}: "50% of the time", {Wins: 4}: "once in 16", {Wins: 12}: "once in 4,096",
		{Wins: 6, Losses: 1}: "once in 16", {Wins: 8, Losses: 2}: "about once in 18", {Wins: 5000}: "less than once in a million",
	} {
		if got := Chance(vote.P()); got != "chance does that "+want {
			t.Errorf("%+v: %s, want %s", vote, got, want)
		}
	}
}

func TestANumberedCaseIsNotTakenForACount(t *testing.T) {
	for want, broken := range map[string][]string{
		"broke case 4.": {"4"}, "broke cases 2 dates, 4 totals.": {"2 dates", "4 totals"}, "broke dates.": {"dates"},
	} {
		a := breaking()
		a.Broken = broken
		mustContain(t, findingSummary(a).String(), want)
	}
}
