package evals_test

import (
	"fmt"
	"strings"
	"testing"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/dev/testenv"
	"evolve/internal/evals"
	"evolve/internal/evals/formats"
)

// table reads a plain table.
func table(t testing.TB, text string) *evals.Set {
	return testenv.Must(formats.Load(t.Context(), []string{"-"}, formats.Options{Stdin: strings.NewReader(text)}))
}

func TestChoiceOfArms(t *testing.T) {
	withArms := func(arms string) *evals.Set {
		text := "case,arm,repeat,score\n"
		for arm := range strings.SplitSeq(arms, " ") {
			text += fmt.Sprintf("a,%s,1,0\na,%[1]s,2,1\n", arm)
		}
		return table(t, text)
	}
	repeat := func(n string) []evals.Filter { return []evals.Filter{testenv.Must(evals.ParseFilter("repeat=" + n))} }
	for _, c := range []struct {
		from, to string
		b, c     evals.Choice
		want     string
	}{
		{from: "with_skill old_skill", want: "old_skill/2 with_skill/2"},
		{from: "New-Skill no_skill", want: "no_skill/2 new-skill/2"},
		{from: "x y", want: "the choices are x, y"},
		{from: "x y", b: evals.Choice{Arm: "Y"}, want: "y/2 x/2"},
		{from: "x y", b: evals.Choice{Arm: "z"}, want: `has no arm "z"`},
		{from: "old_skill without_skill new_skill", want: "do not say which is the baseline"},
		{from: "x", want: "a comparison needs two"},
		{from: "x", b: evals.Choice{Where: repeat("1")}, c: evals.Choice{Where: repeat("2..")}, want: "x/1 x/1"},
		{from: "with without", b: evals.Choice{Arm: "without", Where: repeat("1")}, c: evals.Choice{Arm: "without", Where: repeat("2")}, want: "without/1 without/1"},
		{from: "claude_with_skill claude_without_skill", want: "claude_without_skill/2 claude_with_skill/2"},
		{from: "claude_with_skill gemini_with_skill without_skill", want: "do not say which is the candidate"},
		{from: "claude_with_skill gemini_without_skill", want: "differ in more than the skill"},
		{from: "old new", b: evals.Choice{Arm: "new"}, want: "new/2 old/2"},
		{from: "new", to: "old", want: "the baseline comes first"},
		{from: "with_skill", to: "v2", want: "with_skill/2 v2/2"},
		{from: "x", to: "y", want: "x/2 y/2"},
		{from: "x", to: "baseline candidate", want: "x/2 candidate/2"},
		{from: "with_skill without_skill", to: "with_skill", want: "any of them could be the baseline"},
	} {
		from := withArms(c.from)
		to := from
		if c.to != "" {
			to = withArms(c.to)
		}
		baseline, candidate, err := evals.Pair(from, to, c.b, c.c)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%s/%d %s/%d", baseline.At(0).Arm, baseline.Len(), candidate.At(0).Arm, candidate.Len())
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%q against %q: %s, want %s", c.from, c.to, got, c.want)
		}
	}
	if rows := testenv.Must(withArms("new_skill old_skill").One(evals.Choice{})); rows.At(0).Arm != "old_skill" {
		t.Errorf("the one arm is %s", rows.At(0).Arm)
	}
	if _, err := table(t, "case,score\na,\n").One(evals.Choice{}); !fault.Is(err, "no-results") {
		t.Errorf("an arm that was never graded: %v", err)
	}
}

func TestPathsSayWhichArmIsWhich(t *testing.T) {
	for paths, want := range map[[2]string]string{
		{"old.csv", "new.csv"}:                        "",
		{"a.csv", "b.csv"}:                            "",
		{"new-ui/a.csv", "new-ui/b.csv"}:              "",
		{"/home/new/runs.csv", "more.csv"}:            "",
		{"with_skill.csv", "edited.csv"}:              "",
		{"new.csv", "old.csv"}:                        "arms-reversed",
		{"results-After.json", "results-Before.json"}: "arms-reversed",
		{"new/out/runs.csv", "old/out/runs.csv"}:      "arms-reversed",
		{"candidate.csv", "main.csv"}:                 "arms-reversed",
		{"attempt.csv", "baseline.csv"}:               "arms-reversed",
		{"jobs/with-skills", "jobs/no-skills"}:        "arms-reversed",
		{"run1-without_skill.csv", "run1-edited.csv"}: "arm-mismatch",
	} {
		from, to := table(t, "case,score\na,0\n"), table(t, "case,score\na,1\n")
		from.Name, to.Name = paths[0], paths[1]
		baseline, _, err := evals.Pair(from, to, evals.Choice{}, evals.Choice{})
		if err == nil {
			err = baseline.CheckBaseline(contracts.Sum([]byte("a skill")))
		}
		if want == "" && err != nil || want != "" && !fault.Is(err, want) {
			t.Errorf("%v: %v, want %q", paths, err, want)
		}
	}
}
