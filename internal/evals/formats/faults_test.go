package formats

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evolve/internal/dev/testenv"
)

// TestReportedFaults reads files of the kinds that other tools' users have reported as misread.
func TestReportedFaults(t *testing.T) {
	t.Chdir(testenv.Shared(t, filepath.Join("faults", "results")))
	const quarters = "6 cases: with_skill 0.75, without_skill 0.25"
	for line, want := range map[string]string{
		"harbor-outage/old":                "6 cases: 1.00, 5 rate-limit",
		"harbor-steps":                     "1 cases: 1 timeout",
		"harbor-no-reward/old":             "6 cases: 6 crash",
		"junit-outage/old.xml":             "8 cases: 8 rate-limit",
		"junit-retries/new.xml":            "6 cases: 0.00",
		"junit-numbered-repeats/new.xml":   "1 cases: 1.00",
		"promptfoo-judge-outage/old.json":  "6 cases: 6 rate-limit",
		"plugin-eval-outage/judge429.json": "1 cases: 2 rate-limit",
		"plugin-eval-outage/agent500.json": "1 cases: 2 outage",
		"inspect-cancelled/new.json":       "8 cases: 7 cancelled, 1 rate-limit",
		"inspect-reducer/old.json":         "by max",
		"several-skills":                   "3 skills",

		"promptfoo-scale/old.json":               "--scale 0..10",
		"promptfoo-scale/old.json --scale 0..10": "6 cases: 0.60",
		"promptfoo-scale/new.json --scale 0..10": "6 cases: 0.10",
		"inspect-scale/log.json --scale 0..10":   "6 cases: 0.65",

		"grading-shapes/iteration-1":   quarters,
		"grading-shapes/iteration-2":   quarters,
		"benchmark-shapes/configs":     quarters,
		"benchmark-shapes/scenarios":   quarters,
		"benchmark-shapes/iteration-1": "6 cases: baseline 0.25, with_skill 0.75",
		"own-columns/old.json":         "6 cases: 0.25",
		"promptfoo-csv":                "6 cases: baseline 0.00, with-skill 1.00",

		"own-columns/results.csv --column case=task_id --column score=correct --column arm=variant": "6 cases: no-tools 0.00, tools 1.00",

		"other-tools/deepeval-old.json": "6 cases: 0.20",
		"other-tools/waza-new.json":     "6 cases: 1.00",
	} {
		if got := sumUp(t, strings.Fields(line)); !strings.Contains(got, want) {
			t.Errorf("%s: %s, want %s", line, got, want)
		}
	}
}

// sumUp gives each arm's mean, the errors and the warnings, or else the refusal.
func sumUp(t *testing.T, args []string) string {
	set, _, err := loadArgs(t, args)
	if err != nil {
		return spellRefusal(err)
	}
	cases, sums, counts, errors := map[string]bool{}, map[string]float64{}, map[string]float64{}, map[string]int{}
	for r := range set.All() {
		cases[r.Case] = true
		if !r.Scored {
			errors[string(r.Error)]++
			continue
		}
		sums[r.Arm] += r.Score.Float()
		counts[r.Arm]++
	}
	var parts []string
	for _, arm := range slices.Sorted(maps.Keys(sums)) {
		parts = append(parts, strings.TrimSpace(fmt.Sprintf("%s %.2f", arm, sums[arm]/counts[arm])))
	}
	for _, class := range slices.Sorted(maps.Keys(errors)) {
		parts = append(parts, fmt.Sprint(errors[class], " ", class))
	}
	return fmt.Sprintf("%d cases: %s %v", len(cases), strings.Join(parts, ", "), set.Warnings)
}
