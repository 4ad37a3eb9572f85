package evals

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/text/plain"
	"evolve/trials"
)

const armFlags = "--baseline-arm NAME and --candidate-arm NAME"

// Pair returns two arms. from and to are the same Set if one source holds both.
// What is worth a warning is added to their Warnings.
func Pair(from, to *Set, b, c Choice) (baseline, candidate Arm, err error) {
	left, err := from.slice(b)
	if err != nil {
		return Arm{}, Arm{}, err
	}
	right, err := to.slice(c)
	if err != nil {
		return Arm{}, Arm{}, err
	}
	first, second, err := chooseArms(left, right)
	if err != nil {
		return Arm{}, Arm{}, err
	}
	if from == to && first.name == second.name && left.filtersBeyond(right) == right.filtersBeyond(left) {
		refusal := from.needsSecond(first)
		if len(left.arms) == 1 && RoleOf(first.name) == trials.BaselineArm && c.Arm == "" {
			refusal.Err = ErrNoRows
		}
		return Arm{}, Arm{}, refusal
	}
	if from == to && b.Arm == "" && c.Arm == "" {
		left.warnOfOthers(first, second)
	}
	if baseline, err = left.rows(first); err != nil {
		return Arm{}, Arm{}, err
	}
	if candidate, err = right.rows(second); err != nil {
		return Arm{}, Arm{}, err
	}
	to.setApartFrom(from, left.rowsOf(first), right.rowsOf(second))
	baseline.Name, candidate.Name = tellApart(left, right, first, second)
	was, is, ownNames := meanings(left, right, first, second)
	baseline.noSkill = was.noSkill && !is.noSkill
	if !reversed(was, is) {
		return baseline, candidate, nil
	}
	if b.Deliberate || from == to || ownNames && b.Arm+c.Arm != "" {
		from.warn("%s is the baseline and %s the candidate; are they the wrong way round?", baseline.Name, candidate.Name)
		return baseline, candidate, nil
	}
	return Arm{}, Arm{}, wrongWayRound(from, to, baseline, candidate)
}

// meanings returns what the arms' own names say of them, or else their paths.
func meanings(left, right *slice, first, second arm) (was, is meaning, ownNames bool) {
	was, is = meaningOf(first.name), meaningOf(second.name)
	if first.name != second.name && (was.role != "" || is.role != "") {
		return was, is, true
	}
	fromPath, toPath := pathMeanings(left.path(), right.path())
	if was.noSkill && is.noSkill { // two sources of no-skill runs hold no version of the skill
		fromPath.noSkill, toPath.noSkill = left.set != right.set, false
	}
	return fromPath, toPath, false
}

func wrongWayRound(from, to *Set, baseline, candidate Arm) error {
	refusal := fault.Refuse("arms-reversed", "the baseline comes first, but the names say otherwise: %s would be the baseline, and %s the candidate",
		baseline.Name, candidate.Name)
	first, second := plain.Quote(from.Name), plain.Quote(to.Name)
	return refusal.WithHint("give them as %s %s; or, if this order is meant, as --baseline %[2]s --candidate %[1]s", second, first)
}

// tellApart names each side by the first thing in which they differ. Reports
// get sent around, so a path shows only as much of itself as that takes.
func tellApart(left, right *slice, first, second arm) (baseline, candidate string) {
	tail := func(p *slice, parts int) string {
		all := strings.Split(filepath.ToSlash(filepath.Clean(p.path())), "/")
		return strings.Join(all[max(0, len(all)-parts):], "/")
	}
	for _, names := range [][2]string{
		{first.name, second.name},
		{tail(left, 1), tail(right, 1)},
		{tail(left, 2), tail(right, 2)},
		{left.filtersBeyond(right), right.filtersBeyond(left)},
	} {
		if names[0] != names[1] && names[0] != "" && names[1] != "" {
			return names[0], names[1]
		}
	}
	return string(trials.BaselineArm), string(trials.CandidateArm)
}

func (p *slice) warnOfOthers(used ...arm) {
	for _, a := range p.arms {
		if !slices.ContainsFunc(used, func(u arm) bool { return u.name == a.name }) {
			p.set.warn("left out the arm %s (%d of the rows)", a.shown(), len(p.places[a.name]))
		}
	}
}

func (s *Set) needsSecond(only arm) *fault.Error {
	refusal := fault.Refuse("arm-needed", "gives one arm (%s), and a comparison needs two", only.shown()).At(s.Name, 0)
	var sources []string
	for _, sheet := range s.sheets {
		sources = including(sources, sheet.Settings[0].Source)
	}
	if len(sources) > 1 {
		return refusal.WithHint("say which of its runs is which, with %s; the choices are %s", armFlags, Choices(sources))
	}
	return refusal.WithHint("give the other arm's results as a second path, or take two slices with --baseline-where and --candidate-where")
}

// chooseArms finds each side's arm.
func chooseArms(left, right *slice) (first, second arm, err error) {
	baseline, candidate := left.choice.Arm, right.choice.Arm
	oneSource := left.set == right.set
	if !oneSource && baseline == "" && len(left.arms) > 1 {
		// The baseline of a two-arm source may be its skill as it then was, or no skill at all.
		if left.set.Format != "plugin-eval" {
			refusal := fault.Refuse("arm-needed", "holds %d arms, and any of them could be the baseline", len(left.arms))
			return first, second, left.choose(refusal, armFlags)
		}
		baseline = "with"
		left.set.warn("its with arm is the baseline, as the plugin's older version; --baseline-arm chooses another")
	}
	first, errFirst := left.find(baseline, trials.BaselineArm, armFlags)
	second, errSecond := right.find(candidate, trials.CandidateArm, armFlags)
	if oneSource && len(left.arms) == 2 && len(right.arms) == 2 { // to name one of two is to name both
		if baseline != "" && candidate == "" {
			second, errSecond = right.other(first), nil
		} else if candidate != "" && baseline == "" {
			first, errFirst = left.other(second), nil
		}
	}
	if err := cmp.Or(errFirst, errSecond); err != nil {
		return first, second, err
	}
	if a, b := meaningOf(first.name).rest, meaningOf(second.name).rest; baseline+candidate == "" && a != "" && b != "" && a != b {
		refusal := fault.Refuse("arm-needed", "the names %s and %s differ in more than the skill", first.name, second.name)
		return first, second, left.choose(refusal, armFlags)
	}
	return first, second, nil
}

func (p *slice) other(a arm) arm {
	return p.arms[slices.IndexFunc(p.arms, func(b arm) bool { return b.name != a.name })]
}

func (s *Set) warn(format string, args ...any) {
	if warning := s.Name + ": " + fmt.Sprintf(format, args...); !slices.Contains(s.Warnings, warning) {
		s.Warnings = append(s.Warnings, warning)
	}
}
