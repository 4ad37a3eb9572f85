package formats

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"evolve/internal/evals"
	"evolve/internal/text/lazy"
)

// Cases, arms and repeats are nested in any order, as lists or as objects that
// have them by name. The runs are found by walking down through them.

var (
	caseKeys   = []string{"eval_id", "case_id", "test_id", "task_id", "scenario_id", "case", "eval", "scenario", "eval_name", "case_name", "test_name"}
	armKeys    = []string{"configuration", "condition", "config", "arm", "variant"}
	repeatKeys = []string{"run_number", "run_index", "run", "repeat", "trial"}
	// runKeys are those that a run may have, and a check has not.
	runKeys = slices.Concat(armKeys, repeatKeys, totalKeys, []string{"pass_rate"})

	// groupKey matches the keys that hold runs, and not sums such as by_topic.
	groupKey = lazy.Regexp(`(?i)^((per|by|all|detailed|eval|test)_?)?(eval|evaluation|case|scenario|task|test|result|run|trial|grading|detail|` +
		`config|configuration|condition|variant|arm)s?(_results)?$`)
	armsKey = lazy.Regexp(`(?i)config|condition|variant|arm`)
	sumKey  = lazy.Regexp(`(?i)^(totals?|overall|aggregate|average|mean|delta|(run_)?summary|stats|metadata|metrics|assertions|expectations)$`)
	// armField matches a key such as with_skill_passed.
	armField = lazy.Regexp(`(?i)^((?:with|without|old|new|no)_skill|baseline)_(.+)$`)
)

// A level says what an object's own name, or the names of its members, would be names of.
type level int

const (
	unnamed level = iota
	cases
	arms
)

// runsIn returns the runs under n. of is what n holds, if it is a list or has things by name.
func runsIn(n *node, at place, of level) (runs []foundRun) {
	itself := foundRun{at, n}
	switch {
	case n.isObject():
		return runsInObject(n, at.within(n), of)
	case at.name != "" && itself.grade().known():
		return []foundRun{itself}
	}
	for i := range n.all() {
		if item := &n.inside[i]; item.isObject() {
			runs = append(runs, runsInObject(item, at.within(item).calledAs(item, of), unnamed)...)
		} else if at.name != "" && at.arm != "" { // a score for each repeat
			runs = append(runs, foundRun{at, item})
		}
	}
	return runs
}

func runsInObject(n *node, at place, of level) []foundRun {
	itself := foundRun{at, n}
	own := itself.grade()
	if at.name != "" && own.list != nil {
		return []foundRun{itself}
	}
	if runs := runsByArm(n, at, own.known()); anyGraded(runs) {
		return runs
	}
	groups := slices.DeleteFunc(slices.Clone(n.inside), func(m node) bool { return len(m.inside) == 0 || !groupKey().MatchString(m.key) })
	if runs := n.find((*node).isList, "runs"); runs != nil {
		groups = slices.Insert(slices.DeleteFunc(groups, func(m node) bool { return m.key == runs.key }), 0, *runs)
	}
	for i := range groups { // the others say the same again
		if at.name != "" && groups[i].isObject() && gradeOf(&groups[i], "").known() { // this run's own result
			continue
		}
		holds := cases
		if armsKey().MatchString(groups[i].key) {
			holds = arms
		}
		if runs := runsIn(&groups[i], at, holds); anyGraded(runs) {
			return runs
		}
	}
	if at.name != "" && own.known() {
		return []foundRun{itself}
	}
	if runs := runsByName(n, at, of); anyGraded(runs) || at.name == "" || at.arm == "" {
		return runs
	}
	return []foundRun{itself} // which was never graded
}

func anyGraded(runs []foundRun) bool {
	return slices.ContainsFunc(runs, func(r foundRun) bool { return r.grade().known() })
}

// runsByArm returns the runs under members with well-known arms' names.
func runsByArm(n *node, at place, gradedItself bool) (runs []foundRun) {
	if at.arm != "" {
		return nil
	}
	for _, member := range withArmFields(n) {
		// Beside a run's own score, or under a longer name, a single value is something else.
		otherValue := member.isScalar() && (gradedItself || strings.Count(member.key, "_") > 1)
		if evals.RoleOf(member.key) != "" && !otherValue {
			at.arm = member.key
			runs = append(runs, runsIn(&member, at, cases)...)
		}
	}
	// Else each check may have a verdict for each arm.
	if checks := n.find((*node).isList, checksKeys...).all(); !anyGraded(runs) && at.name != "" && len(checks) > 0 {
		for _, member := range checks[0].all()[:min(len(checks[0].all()), maxArms)] {
			if evals.RoleOf(member.key) != "" {
				at.arm = member.key
				runs = append(runs, foundRun{at, n})
			}
		}
	}
	return runs
}

// maxArms is the most members of a check that are searched for the names of arms.
const maxArms = 16

// withArmFields returns n's members, with those such as with_skill_passed gathered under their arm.
func withArmFields(n *node) []node {
	var members []node
	gathered := map[string][]node{}
	for _, member := range n.inside {
		parts := armField().FindStringSubmatch(member.key)
		if parts == nil || member.isObject() {
			members = append(members, member)
			continue
		}
		arm := strings.ToLower(parts[1])
		member.key = parts[2]
		gathered[arm] = append(gathered[arm], member)
	}
	for _, arm := range slices.Sorted(maps.Keys(gathered)) {
		if n.find(anyNode, arm) == nil {
			members = append(members, node{key: arm, kind: '{', line: n.line, inside: gathered[arm]})
		}
	}
	return members
}

// runsByName returns the runs of an object whose keys are cases, arms or repeats.
func runsByName(n *node, at place, of level) (runs []foundRun) {
	for i := range n.inside {
		member, inner := &n.inside[i], at
		repeat := runName().FindStringSubmatch(member.key)
		switch {
		case len(member.inside) == 0 || sumKey().MatchString(member.key):
			continue
		case repeat != nil:
			inner.repeat = repeat[1]
		case at.arm == "" && (of == arms || of == cases && at.name != ""):
			inner.arm = member.key
		case at.name == "" && (of == cases || evalName().MatchString(member.key)):
			inner.name, inner.label = caseNamed(member.key), cmp.Or(member.word("label", "name"), member.key)
		default:
			continue
		}
		holds := unnamed
		if inner.name == "" {
			holds = cases
		}
		runs = append(runs, runsIn(member, inner, holds)...)
	}
	return runs
}

// listsRuns tells a list of runs from one of checks, though both may say "passed".
func listsRuns(list *node) bool {
	if len(list.inside) == 0 {
		return false
	}
	first := &list.inside[0]
	return evals.RoleOf(first.key) != "" || runName().MatchString(first.key) ||
		first.word(runKeys...) != "" ||
		first.find((*node).isList, checksKeys...) != nil
}
