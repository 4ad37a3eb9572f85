package evals

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"evolve/internal/evals/scalar"
	"evolve/trials"
)

// A Choice picks rows from a Set.
type Choice struct {
	Arm   string // "" to go by the known names
	Where []Filter
	// Deliberate says that a flag put this source on its side, and not only the order of arguments.
	Deliberate bool
}

// resolve lets a Choice name, in place of an arm, one of the files or jobs in a
// folder: most tools write one for each arm, and name the arm nowhere else.
func (s *Set) resolve(c Choice) Choice {
	name, isSource := scalar.Keyword(c.Arm), false
	if name == "" {
		return c
	}
	for _, sheet := range s.sheets {
		for _, set := range sheet.Settings {
			if slices.Contains([]string{set.Arm, set.ArmName, sheet.ArmName}, name) {
				return c
			}
			isSource = isSource || set.Source == name || strings.TrimSuffix(set.Source, filepath.Ext(set.Source)) == name
		}
	}
	if !isSource {
		return c
	}
	c.Arm, c.Where = "", append(slices.Clip(c.Where), Filter{Column: sourceColumn, text: name, values: []string{name}})
	return c
}

// Kept yields the rows that the filters keep, of every arm.
func (s *Set) Kept(where []Filter) (iter.Seq[Row], error) {
	keep, err := s.keeper(where)
	return func(yield func(Row) bool) {
		for row := range s.All() {
			if keep(&row) && !yield(row) {
				return
			}
		}
	}, err
}

// WithSkill returns the name of the only arm that had the skill, if the others had
// none. It is empty otherwise.
func (s *Set) WithSkill(c Choice) string {
	part, err := s.slice(c)
	if err != nil {
		return ""
	}
	with := slices.DeleteFunc(slices.Clone(part.arms), func(a arm) bool { return NoSkill(a.name) })
	if len(with) != 1 || len(part.arms) == 1 {
		return ""
	}
	return with[0].shown()
}

// One returns one arm: the one chosen, else the only one, else the baseline.
func (s *Set) One(c Choice) (Arm, error) {
	part, err := s.slice(c)
	if err != nil {
		return Arm{}, err
	}
	chosen, err := part.find(part.choice.Arm, trials.BaselineArm, "--arm NAME")
	if err != nil {
		return Arm{}, err
	}
	if part.choice.Arm == "" && len(part.arms) > 1 {
		s.warn("using the baseline arm, %s; --arm chooses another", chosen.name)
	}
	one, err := part.rows(chosen)
	if chosen.name == "" {
		one.noSkill = NoSkill(filepath.Base(part.path()))
	}
	return one, err
}
