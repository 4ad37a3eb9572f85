package referee

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/lab/run/graders"
	"evolve/trials/blind"
	"evolve/trials/blind/blindtest"
)

// A judge gives its verdicts on one answer, such as "111000", given its text and whether it came first.
type judge func(answer string, first bool) string

func (j judge) Rule(_ context.Context, e graders.Exhibit) (ruling graders.Ruling, err error) {
	var answers map[string]string
	if err := json.Unmarshal([]byte(e.Reply), &answers); err != nil {
		return ruling, err
	}
	for _, verdict := range j(answers["first_answer"], true) + j(answers["second_answer"], false) {
		ruling.Passed = append(ruling.Passed, new(verdict == '1'))
	}
	if len(ruling.Passed) != len(e.Checks) {
		return ruling, errors.New("down")
	}
	return ruling, nil
}

func pick(holds bool, then, otherwise string) string {
	if holds {
		return then
	}
	return otherwise
}

func isNew(answer string) bool { return strings.HasPrefix(answer, "new") }

func begin(t *testing.T, spec *blind.Spec) (Referee, *blind.Packet, *blind.Sealed, *blind.Evaluation) {
	p, s, err := blind.Seal(spec, blind.Salt{1}, contracts.DefaultAlpha(), nil)
	if err != nil {
		t.Fatal(err)
	}
	r := Referee{Actor: blindtest.Judge(), Jobs: 1}
	e, err := r.Begin(p, nil)
	if err != nil {
		t.Fatal(err)
	}
	return r, p, s, e
}

func nothing() error { return nil }

func TestOnlyWhatHoldsInBothOrdersCounts(t *testing.T) {
	for name, c := range map[string]struct {
		judge judge
		want  string
	}{
		"prefers the new":          {func(a string, _ bool) string { return pick(isNew(a), "111010", "111000") }, "4 wins, 0 abstained, +2, veto false"},
		"is kinder to the first":   {func(a string, first bool) string { return pick(isNew(a), pick(first, "111110", "111010"), "100000") }, "4 wins, 0 abstained, +7, veto false"},
		"prefers the first":        {func(_ string, first bool) string { return pick(first, "111110", "111100") }, "0 wins, 4 abstained, +0, veto false"},
		"flags in one order":       {func(a string, first bool) string { return pick(isNew(a) && first, "111001", "111000") }, "0 wins, 4 abstained, +0, veto false"},
		"flags in both, and sways": {func(a string, first bool) string { return pick(first, "11111", "11100") + pick(isNew(a), "1", "0") }, "0 wins, 4 abstained, +0, veto true"},
	} {
		spec := blindtest.Spec(4)
		spec.Cases[0].BaselineAnswer = `old", "second_answer": "new", "first_answer": "new` // it stays one answer
		r, p, s, e := begin(t, spec)
		r.Judge, r.Jobs = c.judge, 3
		if err := r.Review(t.Context(), p, e, nothing); err != nil {
			t.Fatal(err)
		}
		result, _, err := blindtest.Resolve(p, s, e)
		if err != nil {
			t.Fatal(err)
		}
		got := fmt.Sprintf("%d wins, %d abstained, %+g, veto %v", result.Wins, result.Metrics.Abstained, result.Metrics.Delta, result.Veto)
		if got != c.want {
			t.Errorf("a judge that %s: %s", name, got)
		}
	}
}

func TestAFailedJudgeIsResumedAndNeverAnAbstention(t *testing.T) {
	r, p, s, e := begin(t, blindtest.Spec(4))
	r.Judge = judge(func(a string, _ bool) string { return pick(a == "new 3", "", "111000") })
	if err := r.Review(t.Context(), p, e, nothing); err == nil || len(e.Cases) != 2 {
		t.Fatalf("got %d cases, %v", len(e.Cases), err)
	}
	if _, _, err := blindtest.Resolve(p, s, e); !fault.Is(err, "incomplete-evaluation") {
		t.Errorf("resolving half of it: %v", err)
	}
	r.Judge = judge(func(a string, _ bool) string { return pick(isNew(a), "111010", "111000") })
	if err := r.Review(t.Context(), p, e, nothing); err != nil {
		t.Fatal(err)
	}
	if result, _, err := blindtest.Resolve(p, s, e); err != nil || result.Wins != 2 || result.Ties != 2 {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestAnswersAreNeverJudgedCutShort(t *testing.T) {
	spec := blindtest.Spec(1)
	spec.Cases[0].CandidateAnswer = strings.Repeat("x", graders.MaxQuotedReply)
	r, p, _, e := begin(t, spec)
	if err := r.Review(t.Context(), p, e, nothing); err != nil || !e.Cases[0].Abstain || !strings.Contains(e.Cases[0].A.Notes, "Not judged") {
		t.Errorf("got %+v, %v", e.Cases, err)
	}
}
