package report

import (
	"fmt"
	"math"

	"evolve/trials"
	"evolve/trials/sequential"
)

// Forecast says, a line at a time, what a sequential test is likely to cost and
// what it can show. noiseSeen is false if the outlook assumes a coin's noise.
func Forecast(o sequential.Outlook, goal trials.Goal, noiseSeen bool) []string {
	basis := "If each run passes or fails like a coin (steadier cases cost less)"
	if noiseSeen {
		basis = "At the noise in these results"
	}
	lines := []string{fmt.Sprintf("%s, and within a budget of %s:", basis, count(o.Budget, "run"))}
	for _, s := range o.Scenarios {
		change := fmt.Sprintf("a gain of %.0f points on every case", 100*s.Gain)
		if s.Gain == 0 {
			change = "an edit that changes no score"
		}
		if s.Runs == 0 {
			lines = append(lines, fmt.Sprintf("  %s will probably not show as %s", change, goal))
		} else {
			lines = append(lines, fmt.Sprintf("  %s shows as %s after about %s", change, goal, count(s.Runs, "run")))
		}
	}
	switch {
	case o.SmallestGain <= 0:
	case goal == trials.GoalNoWorse:
		lines = append(lines, "A wider --margin, steadier cases or a larger budget would help. The test can find harm all the same.")
	default:
		lines = append(lines, fmt.Sprintf("It takes a true gain of about %s to have an even chance.", count(int(math.Round(100*o.SmallestGain)), "point")))
	}
	return lines
}
