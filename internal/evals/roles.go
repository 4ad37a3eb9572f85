package evals

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"evolve/internal/evals/scalar"
	"evolve/trials"
)

// Unnamed is what to call the arm of a source that names none.
const Unnamed = "unnamed"

// A meaning is what a well-known name says of an arm.
type meaning struct {
	role    trials.Arm
	noSkill bool
	anyAge  bool   // it has the skill, in a version that may be the old one
	rest    string // the other words, such as the agent in claude_with_skill
}

var wellKnown = map[string]meaning{
	"baseline":      {role: trials.BaselineArm},
	"control":       {role: trials.BaselineArm},
	"before":        {role: trials.BaselineArm},
	"old":           {role: trials.BaselineArm},
	"old skill":     {role: trials.BaselineArm},
	"without":       {role: trials.BaselineArm, noSkill: true},
	"without skill": {role: trials.BaselineArm, noSkill: true},
	"no skill":      {role: trials.BaselineArm, noSkill: true},

	"candidate":  {role: trials.CandidateArm},
	"treatment":  {role: trials.CandidateArm},
	"after":      {role: trials.CandidateArm},
	"new":        {role: trials.CandidateArm},
	"new skill":  {role: trials.CandidateArm},
	"with":       {role: trials.CandidateArm, anyAge: true},
	"with skill": {role: trials.CandidateArm, anyAge: true},
}

func wordsOf(name string) []string {
	return strings.FieldsFunc(scalar.Keyword(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func lookUp(words []string) meaning {
	return wellKnown[strings.TrimSuffix(strings.Join(words, " "), "s")]
}

// meaningOf reads an arm's name. Only the names that end in "skill" are
// recognised among other words: new-user-signup is no arm.
func meaningOf(name string) meaning {
	words := wordsOf(name)
	for i := range len(words) - 1 {
		if m := lookUp(words[i : i+2]); m.role != "" {
			m.rest = strings.Join(slices.Concat(words[:i], words[i+2:]), " ")
			return m
		}
	}
	return lookUp(words)
}

// RoleOf returns the arm that a well-known name implies, in any case and with - or _, or "".
func RoleOf(arm string) trials.Arm { return meaningOf(arm).role }

// OldAndNew reports whether two arms' names say that the first is the old version and the second the new.
func OldAndNew(first, second string) bool {
	return RoleOf(first) == trials.BaselineArm && RoleOf(second) == trials.CandidateArm
}

// NoSkill reports whether an arm's name says that it ran without the skill.
func NoSkill(arm string) bool { return meaningOf(arm).noSkill }

// pathMeanings reads two paths by the words in which they differ, as in
// results-old.json and results-new.json.
func pathMeanings(a, b string) (meaning, meaning) {
	x, y := strings.Split(filepath.ToSlash(a), "/"), strings.Split(filepath.ToSlash(b), "/")
	n := min(len(x), len(y)) // what one has above the other is only where it is kept
	return meaningAgainst(x[len(x)-n:], y[len(y)-n:]), meaningAgainst(y[len(y)-n:], x[len(x)-n:])
}

func meaningAgainst(path, other []string) meaning {
	for i, part := range slices.Backward(path) {
		if part == other[i] {
			continue
		}
		if m := meaningOf(part); m.role != "" {
			return m
		}
		shared := wordsOf(other[i])
		stem := wordsOf(strings.TrimSuffix(part, filepath.Ext(part)))
		if m := lookUp(stem); m.role != "" {
			return m
		}
		if m := lookUp(slices.DeleteFunc(stem, func(word string) bool { return slices.Contains(shared, word) })); m.role != "" {
			return m
		}
	}
	return meaning{}
}

// reversed reports whether the names of a baseline and a candidate say that they
// are the wrong way round.
func reversed(baseline, candidate meaning) bool {
	if baseline.role == "" {
		return candidate.role == trials.BaselineArm
	}
	return baseline.role == trials.CandidateArm && (candidate.role == trials.BaselineArm || candidate.role == "" && !baseline.anyAge)
}
