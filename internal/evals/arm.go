package evals

import (
	"fmt"
	"maps"
	"slices"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/trials"
)

// An Arm is the rows of one side of a comparison.
type Arm struct {
	Rows
	// Name tells the arm from the other: its own name, else its file's, else its
	// slice. It is the user's text.
	Name string

	skills  []string // that its source says that it tested
	noSkill bool     // its name says so, and the other arm's does not
}

// StoredName returns the arm's name as the ledger may keep it.
func (a Arm) StoredName() string { return Slug("arm", a.Name) }

// CheckBaseline refuses an arm whose name says that it ran without the skill, where
// the baseline is a version of it. The baseline's digest may be unknown.
func (a Arm) CheckBaseline(baseline contracts.Digest) error {
	if !a.noSkill || baseline == "" || baseline == contracts.NoSkill {
		return nil
	}
	return fault.Refuse("arm-mismatch", "the arm %s ran without the skill, so it says nothing of the version that is the baseline here", a.Name).
		WithHint("run the baseline's version, as an arm named old_skill; to test against no skill, begin with `evolve start --baseline none`")
}

// Allow takes the user's word that the skill which the source calls name is the right one.
func (a *Arm) Allow(name string) {
	a.skills = slices.DeleteFunc(slices.Clone(a.skills), func(other string) bool { return skill.Slug(other) == skill.Slug(name) })
}

// CheckSkill refuses an arm whose source says that it tested another skill than a contract's.
func (a Arm) CheckSkill(c contracts.Contract) error {
	for _, name := range a.skills {
		if slug := skill.Slug(name); !slices.Contains([]string{"", c.Skill, c.DeclaredName}, slug) {
			return fault.Refuse("skill-mismatch", "these are results of the skill %s, and %s is about %s", slug, c.RunID, c.Skill).
				At(a.At(0).File, 0).WithHint("give results of %s; if it is the same skill under another name, add --name %s", c.Skill, slug)
		}
	}
	return nil
}

// CheckAlive refuses an arm whose every run has an error. That is how a broken
// harness looks, and whatever numbers it wrote measure nothing.
func CheckAlive(rows Rows, role trials.Arm) error {
	counts, scored := map[trials.ErrorClass]int{}, false
	for row := range rows.All() {
		if row.Error == "" {
			return nil
		}
		counts[row.Error]++
		scored = scored || row.Scored
	}
	var errors []string
	for _, class := range slices.Sorted(maps.Keys(counts)) {
		errors = append(errors, fmt.Sprint(counts[class], " ", class))
	}
	if len(errors) == 0 {
		return nil
	}
	problem := "every run of the %s has an error (%s)"
	if !scored {
		problem = "the %s has no score: every one of its runs has an error (%s)"
	}
	return fault.Refuse("dead-arm", problem, role, Choices(errors)).At(rows.At(0).File, 0).
		WithHint("your eval tool's own log has the errors; mend their cause, and run the %s again", role)
}
