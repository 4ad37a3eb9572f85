package evals

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/evals/scalar"
	"evolve/trials"
)

// An arm is one of the arms that a slice of a Set holds.
type arm struct {
	name, stated, about string
}

func (a arm) shown() string { return cmp.Or(a.name, Unnamed) }

// A slice is the part of a Set that some filters keep.
type slice struct {
	set    *Set
	choice Choice
	arms   []arm
	places map[string][]place // by arm
}

func (p *slice) add(at place, set *Setting) {
	name := p.set.sheets[at.sheet].armOf(set)
	if p.places == nil {
		p.places = map[string][]place{}
	}
	if p.places[name] == nil {
		p.arms = append(p.arms, arm{name: name, stated: set.Arm, about: set.About})
	}
	p.places[name] = append(p.places[name], at)
}

func (p *slice) rowsOf(a arm) *selection { return &selection{unpacker{set: p.set}, p.places[a.name]} }

func (s *Set) slice(c Choice) (*slice, error) {
	c = s.resolve(c)
	keep, err := s.keeper(c.Where)
	if err != nil {
		return nil, err
	}
	if len(c.Where) == 0 {
		keep = nil
	}
	part := &slice{set: s, choice: c}
	for at, set := range s.settings(keep) {
		part.add(at, set)
	}
	slices.SortFunc(part.arms, func(a, b arm) int { return strings.Compare(a.name, b.name) })
	return part, nil
}

// path returns the file or folder that the slice is of.
func (p *slice) path() string {
	if at := slices.IndexFunc(p.choice.Where, func(f Filter) bool { return f.Column == sourceColumn }); at >= 0 {
		return filepath.Join(p.set.Name, p.choice.Where[at].text)
	}
	return p.set.Name
}

// filtersBeyond spells the filters that the other slice does not have.
func (p *slice) filtersBeyond(other *slice) string {
	var texts []string
	for _, f := range p.choice.Where {
		if !slices.ContainsFunc(other.choice.Where, func(g Filter) bool { return g.text == f.text }) {
			texts = append(texts, f.text)
		}
	}
	slices.Sort(texts)
	return cmp.Or(strings.Join(texts, " "), "every row")
}

// find returns the arm that the user named, or the only one, or the only one
// whose name implies role. It never guesses.
func (p *slice) find(name string, role trials.Arm, flag string) (arm, error) {
	wanted := func(a arm) bool { return len(p.arms) == 1 || RoleOf(a.name) == role }
	if name = scalar.Keyword(name); name != "" {
		wanted = func(a arm) bool { return a.shown() == name }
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
		choice := a.shown()
		if a.about != "" {
			choice += " (" + a.about + ")"
		}
		choices = append(choices, choice)
	}
	refusal.Message += "; the choices are " + Choices(choices)
	return refusal.At(p.set.Name, 0).WithHint("choose with %s", flags)
}

func (p *slice) rows(a arm) (Arm, error) {
	rows, graded := p.rowsOf(a), false
	var models []string
	for _, at := range rows.places {
		sheet := p.set.sheets[at.sheet]
		r := &sheet.records[at.record]
		graded = graded || r.whole > 0 || classes[r.class] != trials.Ungraded
		models = including(models, cmp.Or(sheet.Settings[r.setting].Model, p.set.given.Model))
	}
	if !graded {
		return Arm{}, fault.Refuse("no-results", "none of the %d rows of the %s arm has a score", rows.Len(), a.shown()).
			At(p.set.Name, 0).WithHint("grade the runs first, and point at the graded results")
	}
	if len(models) > 1 {
		p.set.warn("the %s arm mixes models (%s); --where model=NAME keeps one", a.shown(), Choices(models))
	}
	return Arm{Rows: rows, Name: a.shown(), skills: p.set.Skills, noSkill: NoSkill(a.name)}, nil
}
