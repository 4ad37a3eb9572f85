package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"evolve/contracts"
	"evolve/internal/cli"
	"evolve/internal/lab/run/agents"
	"evolve/internal/lab/run/suites"
	"evolve/internal/lab/run/try"
	"evolve/internal/service"
	"evolve/internal/text/plain"
	"evolve/trials"
	"evolve/trials/sequential"
)

// describeTry says what a test will do, and what it is likely to cost.
func describeTry(t *try.Test, o try.Outlook) string {
	var text strings.Builder
	question := "is it better?"
	if t.Goal == trials.GoalNoWorse {
		question = fmt.Sprintf("is it no worse, to within %.4g points?", 100*o.Plan.Margin.Float())
	}
	fmt.Fprintf(&text, "%s\n\n", plain.Safe(fmt.Sprintf("%s, %s: %s", t.Title, t.Subject(), question)))
	var rows [][]string
	add := func(label string, lines ...string) {
		for _, line := range slices.DeleteFunc(lines, func(line string) bool { return line == "" }) {
			rows, label = append(rows, []string{label, line}), ""
		}
	}
	add("changed", t.Changes)
	if t.Command == "" {
		add("suite", describeSuite(t.Runner.Suite)...)
		add("agent", describeAgent(t)...)
		add("judge", describeJudge(t))
	} else {
		add("command", describeCommand(t)...)
		add("suite", describeCommandSuite(t))
	}
	add("runs", describeRuns(t, o)...)
	add("cost", describeCost(t, o))
	add("ledger", fmt.Sprintf("attempt %d, by %s, in %s", o.Attempt, t.Terms.Runner, t.Store))
	add("warning", slices.Clone(t.Warnings)...)
	plain.Table(&text, "  ", rows)
	return text.String()
}

func describeCommand(t *try.Test) []string {
	return append(strings.Split(t.Command, "\n"),
		"it runs with your own permissions, and its first results name the cases: up to one pass more than the runs below",
		fmt.Sprintf("each arm is then asked for up to %d at a time, in $EVOLVE_CASES; ignoring that list takes more runs", t.BatchSize()),
		"a plain table needs a run or time column, or batches that score the same are taken for a cache's",
	)
}

func describeCommandSuite(t *try.Test) string {
	if t.Evals != "" {
		return "a change to " + t.Evals + ", or to a file that the command names, starts a new test"
	}
	return "a change to any file in git, but for other skills and the docs, starts a new test; --evals PATH narrows that"
}

func describeSuite(s *suites.Suite) []string {
	lines := []string{fmt.Sprintf("%s in %s", plain.Count(len(s.Cases), "case"), s.Source)}
	if n := s.Count(suites.Command); n > 0 {
		lines = append(lines, fmt.Sprintf("it has %s, which will run outside any sandbox, on what the agent wrote", plain.Count(n, "command")))
	}
	return lines
}

func describeAgent(t *try.Test) []string {
	agent := t.Runner.Agent
	name := strings.TrimSpace(agent.Name + " " + t.Model)
	may := "it may write and run commands in its work folder, with no network"
	switch {
	case agent.Name == agents.Command:
		name, may = strings.Join(t.Agent.Extra, " "), "it has your own permissions"
	case agent.Access == agents.Full:
		may = "it may do all that you may, with no sandbox"
	case agent.Access == agents.Read:
		may = "it may only read"
	case agent.NoShell != "":
		may = "it may write in its work folder, but run no commands: " + agent.NoShell
	}
	return []string{fmt.Sprintf("%s, %d at once", name, t.Jobs), may}
}

func describeJudge(t *try.Test) string {
	if t.Runner.Judge == nil {
		return ""
	}
	name := cmp.Or(t.Judge.Command, strings.TrimSpace(t.Judge.Agent.Name+" "+t.Judge.Model))
	return fmt.Sprintf("%s, once after each run, for %s in words", name, plain.Count(t.Runner.Suite.Count(suites.Words), "check"))
}

type dryRunJSON struct {
	Status    string             `json:"status"`
	Skill     string             `json:"target_skill"`
	Against   string             `json:"against"`
	Baseline  contracts.Digest   `json:"baseline_sha256,omitzero"`
	Candidate contracts.Digest   `json:"candidate_sha256"`
	Goal      trials.Goal        `json:"goal"`
	By        contracts.Actor    `json:"by"`
	Proposer  contracts.Actor    `json:"proposer,omitzero"`
	Cases     int                `json:"cases,omitzero"`
	Attempt   int                `json:"attempt"`
	Runs      int                `json:"runs"`
	MaxRuns   int                `json:"max_runs"`
	Forecast  sequential.Outlook `json:"forecast"`
	Price     float64            `json:"usd_per_run,omitzero"`
	Warnings  []string           `json:"warnings"`
	service.Shadow
}

func printDryRun(env *cli.Env, t *try.Test, o try.Outlook) error {
	if !env.JSON {
		env.Printf("%s\nNothing was run or recorded.\n", describeTry(t, o))
		return nil
	}
	return env.PrintJSON(newDryRunJSON(t, o))
}

func newDryRunJSON(t *try.Test, o try.Outlook) dryRunJSON {
	return dryRunJSON{
		Status: "DRY_RUN", Skill: t.Title, Against: t.Baseline.Name, Baseline: t.Runner.Arms[0].Digest(), Candidate: t.Candidate.Digest,
		Goal: t.Goal, By: t.Terms.Runner, Proposer: t.Proposer, Cases: o.Cases, Attempt: o.Attempt,
		Runs: o.Runs, MaxRuns: o.Budget, Forecast: o.Forecast, Price: o.Price, Warnings: t.Warnings,
	}
}
