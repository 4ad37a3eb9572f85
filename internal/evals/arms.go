package evals

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/evals/scalar"
	"evolve/trials"
)

// A Role is the side of a comparison that an arm's name implies.
type Role string

// The roles. An arm whose name implies neither has the empty Role.
const (
	Baseline  Role = "baseline"
	Candidate Role = "candidate"
)

// RoleOf returns the role of a well-known arm name, in any case and with - or _.
func RoleOf(arm string) Role {
	switch strings.TrimSuffix(strings.NewReplacer("-", "_", " ", "_").Replace(scalar.Keyword(arm)), "s") {
	case "baseline", "without_skill", "old_skill", "no_skill", "without", "control", "before", "old":
		return Baseline
	case "candidate", "with_skill", "new_skill", "with", "treatment", "after", "new":
		return Candidate
	}
	return ""
}

// Unnamed is what to call the arm of a source that names none.
const Unnamed = "unnamed"

// A Choice picks rows from a Set.
type Choice struct {
	Arm   string // "" to go by the known names
	Where []Filter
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
	return Choice{Where: append(slices.Clip(c.Where), Filter{Column: sourceColumn, text: name, values: []string{name}})}
}

// An arm is one of the arms that a slice of a Set holds.
type arm struct {
	name, stated, about string
	rows                int
}

// A slice is the part of a Set that some filters keep.
type slice struct {
	set  *Set
	keep func(*Row) bool
	arms []arm
}

func (s *Set) slice(where []Filter) (*slice, error) {
	keep, err := s.keeper(where)
	if err != nil {
		return nil, err
	}
	part, at := &slice{set: s, keep: keep}, map[string]int{}
	for r := range s.All() {
		if !keep(&r) {
			continue
		}
		if _, ok := at[r.Arm]; !ok {
			at[r.Arm] = len(part.arms)
			part.arms = append(part.arms, arm{name: r.Arm, stated: r.stated.Arm, about: r.stated.About})
		}
		part.arms[at[r.Arm]].rows++
	}
	slices.SortFunc(part.arms, func(a, b arm) int { return strings.Compare(a.name, b.name) })
	return part, nil
}

// find returns the arm that the user named, or the only one, or the only one
// whose name implies role. It never guesses.
func (p *slice) find(name string, role Role, flag string) (arm, error) {
	wanted := func(a arm) bool { return len(p.arms) == 1 || RoleOf(a.name) == role }
	if name = scalar.Keyword(name); name != "" {
		wanted = func(a arm) bool { return cmp.Or(a.name, Unnamed) == name }
		if !slices.ContainsFunc(p.arms, wanted) {
			wanted = func(a arm) bool { return a.stated == name }
		}
	}
	found := slices.DeleteFunc(slices.Clone(p.arms), func(a arm) bool { return !wanted(a) })
	switch {
	case len(found) == 1:
		return found[0], nil
	case name != "":
		return arm{}, p.choose(fault.Refuse("unknown-arm", "has no arm %q", name), flag)
	}
	return arm{}, p.choose(fault.Refuse("arm-needed", "holds %d arms, and their names do not say which is the %s", len(p.arms), role), flag)
}

// choose adds the place and the choices to a refusal.
func (p *slice) choose(refusal *fault.Error, flags string) error {
	var choices []string
	for _, a := range p.arms {
		choice := cmp.Or(a.name, Unnamed)
		if a.about != "" {
			choice += " (" + a.about + ")"
		}
		choices = append(choices, choice)
	}
	refusal.Message += "; the choices are " + Choices(choices)
	return refusal.At(p.set.Name, 0).WithHint("choose with %s", flags)
}

func (p *slice) rows(a arm) (Rows, error) {
	rows, graded := &selection{unpacker{set: p.set}, make([]place, 0, a.rows)}, false
	var models []string
	for at, r := range p.set.placed(0, len(p.set.sheets)) {
		if r.Arm != a.name || !p.keep(&r) {
			continue
		}
		rows.places, graded = append(rows.places, at), graded || r.Scored || r.Error != trials.Ungraded
		models = including(models, r.Model)
	}
	if !graded {
		return nil, fault.Refuse("no-results", "none of the %d rows of the %s arm has a score", rows.Len(), cmp.Or(a.name, Unnamed)).
			At(p.set.Name, 0).WithHint("grade the runs first, and point at the graded results")
	}
	if len(models) > 1 {
		p.set.warn("the %s arm mixes models (%s); --where model=NAME keeps one", cmp.Or(a.name, Unnamed), Choices(models))
	}
	return rows, nil
}

// One returns the rows of one arm: the one chosen, else the only one, else the baseline.
func (s *Set) One(c Choice) (Rows, error) {
	c = s.resolve(c)
	part, err := s.slice(c.Where)
	if err != nil {
		return nil, err
	}
	chosen, err := part.find(c.Arm, Baseline, "--arm NAME")
	if err != nil {
		return nil, err
	}
	if c.Arm == "" && len(part.arms) > 1 {
		s.warn("using the baseline arm, %s; --arm chooses another", chosen.name)
	}
	return part.rows(chosen)
}

// Pair returns the rows of two arms. from and to are the same Set if one source
// holds both. What is worth a warning is added to their Warnings.
func Pair(from, to *Set, b, c Choice) (baseline, candidate Rows, err error) {
	b, c = from.resolve(b), to.resolve(c)
	left, err := from.slice(b.Where)
	if err != nil {
		return nil, nil, err
	}
	right, err := to.slice(c.Where)
	if err != nil {
		return nil, nil, err
	}
	first, second, err := pairArms(left, right, b.Arm, c.Arm)
	if err != nil {
		return nil, nil, err
	}
	sameSlice := slices.EqualFunc(b.Where, c.Where, func(x, y Filter) bool { return x.text == y.text })
	if from == to && first.name == second.name && sameSlice {
		return nil, nil, from.needsSecond(first)
	}
	if RoleOf(first.name) == Candidate && RoleOf(second.name) == Baseline {
		from.warn("%s is the baseline and %s the candidate; are they the wrong way round?", first.name, second.name)
	}
	if from == to && b.Arm == "" && c.Arm == "" {
		for _, a := range left.arms {
			if a.name != first.name && a.name != second.name {
				from.warn("left out the arm %s (%d of the rows)", cmp.Or(a.name, Unnamed), a.rows)
			}
		}
	}
	if baseline, err = left.rows(first); err != nil {
		return nil, nil, err
	}
	if candidate, err = right.rows(second); err != nil {
		return nil, nil, err
	}
	if n := shared(baseline, candidate); n > 0 {
		to.warn("%d of the candidate's rows are the baseline's own, and show nothing about a change", n)
	}
	return baseline, candidate, nil
}

func (s *Set) needsSecond(only arm) error {
	refusal := fault.Refuse("arm-needed", "gives one arm (%s), and a comparison needs two", cmp.Or(only.name, Unnamed)).At(s.Name, 0)
	var sources []string
	for _, sheet := range s.sheets {
		sources = including(sources, sheet.Settings[0].Source)
	}
	if len(sources) > 1 {
		return refusal.WithHint("say which of its runs is which, with --baseline-arm NAME and --candidate-arm NAME; the choices are %s", Choices(sources))
	}
	return refusal.WithHint("give the other arm's results as a second path, or take two slices with --baseline-where and --candidate-where")
}

func pairArms(left, right *slice, baseline, candidate string) (first, second arm, err error) {
	const flags = "--baseline-arm NAME and --candidate-arm NAME"
	oneSource := left.set == right.set
	if !oneSource && baseline == "" && len(left.arms) > 1 {
		// The baseline of a two-arm source may be its skill as it then was, or no skill at all.
		if left.set.Format != "plugin-eval" {
			return first, second, left.choose(fault.Refuse("arm-needed", "holds %d arms, and any of them could be the baseline", len(left.arms)), flags)
		}
		baseline = "with"
		left.set.warn("its with arm is the baseline, as the plugin's older version; --baseline-arm chooses another")
	}
	first, errFirst := left.find(baseline, Baseline, flags)
	second, errSecond := right.find(candidate, Candidate, flags)
	if oneSource && len(left.arms) == 2 && len(right.arms) == 2 { // to name one of two is to name both
		other := func(p *slice, a arm) arm {
			return p.arms[slices.IndexFunc(p.arms, func(b arm) bool { return b.name != a.name })]
		}
		if baseline != "" && candidate == "" && errSecond != nil {
			second, errSecond = other(right, first), nil
		} else if candidate != "" && baseline == "" && errFirst != nil {
			first, errFirst = other(left, second), nil
		}
	}
	return first, second, cmp.Or(errFirst, errSecond)
}

// shared counts the rows that are on both sides.
func shared(baseline, candidate Rows) (n int) {
	series := func(r Row) [2]string { return [2]string{r.Run, r.stated.Arm} }
	used := map[[2]string]bool{}
	for r := range baseline.All() {
		used[series(r)] = true
	}
	ids := map[[16]byte]bool{}
	for r := range candidate.All() {
		if used[series(r)] { // usually none is, and no row needs a hash
			ids[keyOf(string(r.ID()))] = true
		}
	}
	for i := 0; i < baseline.Len() && len(ids) > 0; i++ {
		if ids[keyOf(string(baseline.At(i).ID()))] {
			n++
		}
	}
	return n
}

func (s *Set) warn(format string, args ...any) {
	if warning := s.Name + ": " + fmt.Sprintf(format, args...); !slices.Contains(s.Warnings, warning) {
		s.Warnings = append(s.Warnings, warning)
	}
}
