package blind_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/trials/blind"
	"evolve/trials/blind/blindtest"
)

// A panelTrial is sealed for as many reviewers as it has rows of marks.
type panelTrial struct {
	packet      *blind.Packet
	sealed      *blind.Sealed
	evaluations []*blind.Evaluation
}

// newPanelTrial takes a row for each reviewer with a sign for each case: + and -
// for a point's gain or loss, # for a loss of six, = for a tie, ? to abstain, and
// ! for a gain with a critical failure.
func newPanelTrial(t *testing.T, rows ...string) (trial panelTrial) {
	spec := blindtest.Spec(len(rows[0]))
	spec.Panel = blindtest.Panel(len(rows))
	var err error
	trial.packet, trial.sealed, err = blind.Seal(spec, blind.Salt{1}, contracts.DefaultAlpha(), nil)
	if err != nil {
		t.Fatal(err)
	}
	for n, row := range rows {
		e := blindtest.Evaluate(trial.packet, trial.sealed, func(i int, baseline, candidate *blind.Review) {
			candidate.Score = new(map[byte]float64{'+': 7, '!': 7, '=': 6, '-': 5}[row[i]])
			candidate.Critical = row[i] == '!'
			if row[i] == '?' {
				baseline.Score, candidate.Score = nil, nil
			}
		})
		e.Evaluator = spec.Panel[n]
		trial.evaluations = append(trial.evaluations, e)
	}
	return trial
}

func TestPanelGivesEachCaseOneVote(t *testing.T) {
	for want, rows := range map[string][]string{
		"SHADOW_ACCEPTED focused-trial-improvement 4-0-0": {"++++", "+++-", "-+++"},
		"NEEDS_EVIDENCE inconclusive 2-0-0":               {"++", "++", "++", "++"}, // more reviewers are not more cases
		"NEEDS_EVIDENCE inconclusive 4-0-0":               {"++++", "++++", "####"}, // heads win the cases, and the mean must follow
		"REJECTED no-improvement 0-0-4":                   {"++++", "----"},
		"SHADOW_ACCEPTED focused-trial-improvement 4-0-1": {"+?+=?", "?+=+?"},
		"REJECTED critical-failure-veto 4-0-0":            {"++++", "++++", "+++!"},
		"REJECTED candidate-regression 0-3-0":             {"---", "--+", "=--"},
	} {
		trial := newPanelTrial(t, rows...)
		r, _, err := blindtest.Resolve(trial.packet, trial.sealed, trial.evaluations...)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprintf("%s %s %d-%d-%d", r.Decision, r.Reasons[0], r.Wins, r.Losses, r.Ties); got != want {
			t.Errorf("%q: got %s, want %s", rows, got, want)
		}
		slices.Reverse(trial.evaluations)
		if again, _, _ := blindtest.Resolve(trial.packet, trial.sealed, trial.evaluations...); !reflect.DeepEqual(again, r) {
			t.Errorf("%q: the order of the evaluations changes the result", rows)
		}
	}
}

// The candidate is A in half of the cases, so A and B are each chosen half of the time.
func TestAgreement(t *testing.T) {
	for want, rows := range map[string][]string{
		"unanimous in 4 of 4 cases; two reviewers agree 100% of the time (kappa 1.00)": {"++++", "++++"},
		"unanimous in 0 of 4 cases; two reviewers agree 0% of the time (kappa -1.00)":  {"++++", "----"},
		"unanimous in 0 of 4 cases; two reviewers agree 33% of the time (kappa -0.33)": {"++++", "++++", "----"},
		"unanimous in 1 of 1 cases; two reviewers agree 100% of the time":              {"=+", "=?"},
		"no case was scored by two reviewers":                                          {"+?", "?+"},
	} {
		trial := newPanelTrial(t, rows...)
		r, _, err := blindtest.Resolve(trial.packet, trial.sealed, trial.evaluations...)
		if err != nil || r.Panel.Agreement.String() != want {
			t.Errorf("%q: got %v, %v", rows, r.Panel.Agreement, err)
		}
	}
}

func TestPanelCountsEveryEvaluationOrRefuses(t *testing.T) {
	trial := newPanelTrial(t, "++++", "+++!")
	first, second := trial.evaluations[0], trial.evaluations[1]
	as := func(e blind.Evaluation, who contracts.Actor) *blind.Evaluation {
		e.Evaluator = who
		return &e
	}
	for code, given := range map[string][]*blind.Evaluation{
		"panel-waiting":   {first, first},
		"duplicate-marks": {first, second, as(*first, contracts.Actor{ID: "JUDGE-2", Lineage: "vendor-2"})},
		"not-on-panel":    {first, second, as(*first, blindtest.Judge())},
	} {
		if r, _, err := blindtest.Resolve(trial.packet, trial.sealed, given...); r != nil || !fault.Is(err, code) {
			t.Errorf("got %v, want %s", err, code)
		}
	}
	trial.sealed.Panel.Reviewers = blind.Reviewers{first.Evaluator, blindtest.Judge()}
	if _, err := blind.NewCount(trial.packet, trial.sealed); !fault.Is(err, "commitment-mismatch") {
		t.Errorf("a panel that was changed after sealing: %v", err)
	}
}

func TestAbsenceCanRejectButNeverAccept(t *testing.T) {
	for row, want := range map[string]string{
		"++++": "NEEDS_EVIDENCE panel-incomplete false",
		"----": "NEEDS_EVIDENCE panel-incomplete true",
		"+++!": "REJECTED critical-failure-veto false",
	} {
		trial := newPanelTrial(t, row, "++++")
		count, err := blind.NewCount(trial.packet, trial.sealed)
		if err != nil || count.Add(trial.evaluations[0]) != nil {
			t.Fatal("the first evaluation was not counted")
		}
		if _, _, err := count.Resolve(trial.packet.Panel); !fault.Is(err, "not-absent") {
			t.Errorf("leaving out marks that are in: %v", err)
		}
		r, _, err := count.Resolve(trial.packet.Panel[1:])
		if err != nil || fmt.Sprint(r.Decision, " ", r.Reasons[0], " ", r.Regression) != want {
			t.Errorf("%s: got %+v, %v", row, r, err)
		}
	}
}

func TestPanelMustBeIndependentAndDistinct(t *testing.T) {
	judge := blindtest.Judge()
	for _, c := range []struct {
		panel blind.Reviewers
		code  string
	}{
		{blind.Reviewers{judge}, "invalid-panel"},
		{blindtest.Panel(blind.MaxPanel + 1), "invalid-panel"},
		{blind.Reviewers{judge, {ID: "JUDGE", Lineage: judge.Lineage}}, "invalid-panel"},
		{blind.Reviewers{judge, {ID: "friend", Lineage: "laptop"}}, "self-review"},
	} {
		spec := blindtest.Spec(1)
		spec.Panel = c.panel
		if _, _, err := blind.Seal(spec, blind.Salt{}, contracts.DefaultAlpha(), nil); !fault.Is(err, c.code) {
			t.Errorf("%s: got %v, want %s", c.panel, err, c.code)
		}
	}
}
