package service

import (
	"fmt"

	"evolve/internal/text/plain"
	"evolve/trials/blind"
	"evolve/trials/stats"
)

func sealingWarnings(spec *blind.Spec, tells []blind.Tell, alpha stats.Ratio) (warnings []string) {
	const shown = 10
	warnings = tellWarnings(tells)
	if len(warnings) > shown {
		warnings = append(warnings[:shown], fmt.Sprintf("%d more things may give an arm away; --json lists them", len(warnings)-shown))
	}
	distinct := spec.Distinct()
	if same := len(spec.Cases) - distinct; same > 0 {
		warnings = append(warnings, fmt.Sprintf("in %s the two answers are the same, which is a tie whatever the scores", plain.Count(same, "case")))
	}
	if fewest := stats.FewestCases(alpha); distinct < fewest {
		warnings = append(warnings, fmt.Sprintf("this trial can reject but never accept: that takes %d wins, and the answers differ in only %s",
			fewest, plain.Count(distinct, "case")))
	}
	return warnings
}

// tellWarnings has one line for each thing that gives an arm away, in however many cases.
func tellWarnings(tells []blind.Tell) (warnings []string) {
	var kinds []blind.Tell
	cases := map[blind.Tell][]string{}
	for _, tell := range tells {
		kind := blind.Tell{Arm: tell.Arm, Word: tell.Word, Trait: tell.Trait}
		if cases[kind] == nil {
			kinds = append(kinds, kind)
		}
		cases[kind] = append(cases[kind], tell.CaseID)
	}
	for _, kind := range kinds {
		where, what := cases[kind][0], "has "+kind.Trait
		if others := len(cases[kind]) - 1; others > 0 {
			where += " and " + plain.Count(others, "other case")
		}
		if kind.Word != "" {
			what = fmt.Sprintf("says %q", kind.Word)
		}
		warnings = append(warnings, fmt.Sprintf("in %s the %s's answer %s, which may give it away", where, kind.Arm, what))
	}
	return warnings
}
