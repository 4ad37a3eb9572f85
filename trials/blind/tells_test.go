package blind_test

import (
	"fmt"
	"slices"
	"testing"

	"evolve/trials/blind"
	"evolve/trials/blind/blindtest"
)

func TestEven(t *testing.T) {
	for text, want := range map[string]string{"": "", " ": "", "\ufeff\na b\n": "a b", "a\n \t\n b \r\nc\nd\t": "a\n\n b\nc\nd"} {
		if got := blind.Even(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestTellsOfPathsAndSaving(t *testing.T) {
	for _, c := range []struct {
		prompt, baseline, candidate string
		want                        []string
	}{
		{"Go.", "In run/without_skill/a.md", `In run\With_Skill\a.md`, []string{"candidate with_skill", "baseline without_skill"}},
		{"Use old-skill/ or new-skill/.", "In old-skill/.", "Done.", []string{"baseline old-skill"}},
		{"Go.", "In /work/v1/out/a.md", "In /work/v2/out/a.md", []string{"baseline v1/", "candidate v2/"}},
		{"Fix src/a.go.", "Done.", "Fixed src/a.go.", nil},
		{"Go.", "a \nb", "a\nc", []string{"baseline spaces at the end of a line"}},
		{"Go.", "a\nb", "a\r\nc\r\n", []string{"candidate carriage returns", "candidate a final line break"}},
		{"Go.", "café", "cafe\u0301!", []string{"candidate accents written as separate characters"}},
		{"Go.", "a \n", "b \n", nil},
	} {
		spec := blindtest.Spec(2)
		for i := range spec.Cases {
			spec.Cases[i].Prompt, spec.Cases[i].BaselineAnswer, spec.Cases[i].CandidateAnswer = c.prompt, c.baseline, c.candidate
		}
		var got []string
		for _, tell := range spec.Tells() {
			got = append(got, fmt.Sprint(tell.Arm, " ", tell.Word, tell.Trait))
		}
		if !slices.Equal(got, slices.Concat(c.want, c.want)) {
			t.Errorf("%q against %q: got %q", c.baseline, c.candidate, got)
		}
	}
}
