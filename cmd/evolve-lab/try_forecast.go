package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"evolve/internal/lab/run/agents"
	"evolve/internal/lab/run/try"
	"evolve/trials"
)

func describeRuns(t *try.Test, o try.Outlook) []string {
	limit := fmt.Sprintf("at most %d", o.Budget)
	if t.MaxRuns == 0 {
		limit += ", and reruns of any case that seems broken"
	}
	switch {
	case o.Over:
		return []string{fmt.Sprintf("none: the test is %s after %d", o.Finding, o.Runs)}
	case o.RunsToGo > 0:
		return []string{fmt.Sprintf("%d so far, and about %d to go; %s", o.Runs, o.RunsToGo, limit)}
	case o.Runs > 0:
		return []string{fmt.Sprintf("%d so far; %s", o.Runs, limit)}
	}
	likely, doubt := forecastGain(o)
	if t.Goal == trials.GoalNoWorse {
		likely, doubt = forecastNoChange(o)
	}
	lines := []string{likely, limit, doubt}
	if round := 2 * o.Cases; o.Budget < max(round, o.Forecast.FewestRuns) {
		lines = append(lines, fmt.Sprintf("the goal cannot be met in fewer than %d", max(round, o.Forecast.FewestRuns)))
	}
	return lines
}

// forecastGain says how many runs each size of gain takes, and which is out of the budget's reach.
func forecastGain(o try.Outlook) (likely, doubt string) {
	var costs []string
	for _, s := range slices.Backward(o.Forecast.Scenarios) {
		gain := fmt.Sprintf("a gain of %.0f points", 100*s.Gain)
		if s.Fits(o.Budget) {
			costs = append(costs, fmt.Sprintf("about %d for %s", s.Runs, gain))
		} else if doubt == "" {
			doubt = "if runs pass or fail like coins, " + gain + " will probably not settle it; steadier cases need fewer"
		}
	}
	return strings.Join(costs, ", "), doubt
}

// forecastNoChange says how many runs it takes to clear an edit that changes nothing, on steady cases and on noisy ones.
func forecastNoChange(o try.Outlook) (likely, doubt string) {
	const edit = "an edit that changes nothing"
	steady, noisy := o.SteadyForecast.Scenarios[0], o.Forecast.Scenarios[0]
	if !steady.Fits(o.Budget) {
		doubt = edit + " will probably end OPEN, even on steady cases"
		if steady.Runs > 0 {
			doubt += fmt.Sprintf(", where it takes about %d; raise --max-runs or --margin", steady.Runs)
		}
		return "", doubt
	}
	likely = fmt.Sprintf("about %d for %s, if each case scores the same every time", steady.Runs, edit)
	if noisy.Fits(o.Budget) {
		return likely, fmt.Sprintf("if cases pass or fail like coins, about %d", noisy.Runs)
	}
	return likely, fmt.Sprintf("if cases pass or fail like coins, it will probably still be OPEN after %d", o.Budget)
}

func describeCost(t *try.Test, o try.Outlook) string {
	limit := ""
	if t.MaxCost > 0 {
		limit = fmt.Sprintf("; it stops at $%.2f", t.MaxCost)
	}
	switch {
	case o.Over:
		return ""
	case o.Price > 0:
		return fmt.Sprintf("about $%.3f a run, as last time: up to $%.2f%s", o.Price, o.Price*float64(o.RunsLeft()), limit)
	case o.OtherPrice > 0:
		return fmt.Sprintf("a run of another suite cost about $%.3f; at that price, up to $%.2f%s", o.OtherPrice, o.OtherPrice*float64(o.RunsLeft()), limit)
	case t.Agent.Name == agents.Codex:
		return "codex does not report it; --max-runs bounds it"
	}
	return "not known until the first runs report theirs" + cmp.Or(limit, "; --max-cost bounds it")
}
