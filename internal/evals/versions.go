package evals

import (
	"cmp"
	"slices"
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/evals/scalar"
	"evolve/trials"
)

// A Version is the runs of one version of a skill.
type Version struct {
	Name    string // the user's own text
	Runs    Arm
	Without Rows // the same cases with no skill; nil if there are no such runs

	Skills []string // that its source says the runs are of
}

// RanWithoutSkill reports whether the version's own runs are named as having no skill.
func (v Version) RanWithoutSkill() bool { return v.Runs.noSkill }

// A VersionChoice picks the versions in a Set, and each one's arms.
type VersionChoice struct {
	Choice         // its Arm is the skill's
	Column  string // that names each row's version; "" if the Set is one version
	Without string // the arm with no skill; "" to go by the known names
}

// VersionColumns are those that name a row's version, unless the user names another.
func VersionColumns() []string { return []string{"version", "iteration"} }

// SkillColumns are those in which a table may name each row's skill.
func SkillColumns() []string { return []string{"skill", "skill_name"} }

// VersionColumn returns the column that tells the versions in a lone source apart, or
// "". Failing VersionColumns, that is arms that all have a skill, or a table's repeats.
func (s *Set) VersionColumn(c VersionChoice) string {
	for _, column := range VersionColumns() {
		if slices.Contains(s.columns(), column) {
			return column
		}
	}
	part, err := s.slice(c.Choice)
	if err != nil {
		return "" // Versions says what is wrong
	}
	switch {
	case c.Arm == "" && c.Without == "" && areVersions(part.arms):
		return "arm"
	case slices.Contains(s.sheets[0].Columns, "repeat"):
		return "repeat"
	}
	return ""
}

// Repeats returns how many different repeats the rows have.
func (s *Set) Repeats() int {
	seen := map[int]bool{}
	for _, row := range s.placed(0, len(s.sheets)) {
		seen[row.Repeat] = true
	}
	return len(seen)
}

// areVersions reports whether arms have names that imply no role, or are an old version and a new one.
func areVersions(arms []arm) bool {
	switch {
	case len(arms) < 2 || slices.ContainsFunc(arms, func(a arm) bool { return NoSkill(a.name) }):
		return false
	case len(arms) == 2 && (OldAndNew(arms[0].name, arms[1].name) || OldAndNew(arms[1].name, arms[0].name)):
		return true
	}
	return !slices.ContainsFunc(arms, func(a arm) bool { return RoleOf(a.name) != "" })
}

// Versions returns the versions that the Set holds, in the order of their first
// lines, but for an old one that is named so. One that lacks the chosen arm is left out, with a warning.
func (s *Set) Versions(c VersionChoice) (versions []Version, err error) {
	if c.Column != "" && !slices.Contains(s.columns(), c.Column) {
		return nil, fault.Refuse("unknown-column", "has no column %q to tell versions by", c.Column).At(s.Name, 0).
			WithHint("it has %s", Choices(s.columns()))
	}
	c.Choice = s.resolve(c.Choice)
	keep, err := s.keeper(c.Where)
	if err != nil {
		return nil, err
	}
	for _, part := range s.split(c.Column, keep) {
		version, lacks := part.version(c)
		if lacks != nil {
			err = cmp.Or(err, lacks)
			s.warn("left out %s, which %s", part.name, fault.From(lacks).Message)
			continue
		}
		versions = append(versions, version)
	}
	if len(versions) > 0 {
		return versions, nil
	}
	return nil, err
}

// A versionSlice is the rows of every arm that have one value in a column.
type versionSlice struct {
	slice
	name  string
	first [2]int // the sheet and line of its first row
}

func (s *Set) split(column string, keep func(*Row) bool) (parts []*versionSlice) {
	named := map[string]*versionSlice{}
	var at place
	var r Row // one for all, since keep takes its address
	for at, r = range s.placed(0, len(s.sheets)) {
		if !keep(&r) {
			continue
		}
		name, where := "", [2]int{int(at.sheet), r.Line}
		if column != "" {
			name = cmp.Or(strings.TrimSpace(s.spellings(&r, column)[0]), Unnamed)
		}
		part := named[name]
		if part == nil {
			part = &versionSlice{slice: slice{set: s}, name: name, first: where}
			named[name], parts = part, append(parts, part)
		}
		if slices.Compare(where[:], part.first[:]) < 0 {
			part.first = where
		}
		part.add(at, r.stated)
	}
	slices.SortStableFunc(parts, func(a, b *versionSlice) int { return slices.Compare(a.first[:], b.first[:]) })
	if len(parts) == 2 && OldAndNew(parts[1].name, parts[0].name) {
		slices.Reverse(parts)
	}
	return parts
}

func (p *versionSlice) version(c VersionChoice) (Version, error) {
	var without Rows
	if c.Without != "" && len(p.arms) > 1 {
		named, err := p.find(c.Without, trials.BaselineArm, "--baseline-arm NAME")
		if err != nil {
			return Version{}, err
		}
		without, p.arms = p.rowsOf(named), slices.DeleteFunc(p.arms, func(a arm) bool { return a == named })
	}
	chosen, err := p.find(c.Arm, trials.CandidateArm, "--arm NAME")
	if err != nil {
		return Version{}, err
	}
	bare := slices.IndexFunc(p.arms, func(a arm) bool { return NoSkill(a.name) && a != chosen })
	if without == nil && bare >= 0 {
		without = p.rowsOf(p.arms[bare])
	}
	runs := Arm{Rows: p.rowsOf(chosen), Name: chosen.shown(), noSkill: NoSkill(chosen.name)}
	return Version{Name: p.name, Runs: runs, Without: without, Skills: p.set.skillsOf(runs, c.Column)}, nil
}

// skillsOf returns the skills that some rows are said to be of, by the source or in any column but that of the versions.
func (s *Set) skillsOf(rows Rows, versionColumn string) []string {
	skills := slices.Clone(s.Skills)
	for _, column := range SkillColumns() {
		if column == versionColumn || !slices.Contains(s.columns(), column) {
			continue
		}
		for row := range rows.All() {
			if name := s.spellings(&row, column)[0]; !scalar.Blank(name) {
				skills = including(skills, name)
			}
		}
	}
	return skills
}
