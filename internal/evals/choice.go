package evals

import (
	"cmp"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"evolve/contracts/fault"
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
