package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"evolve/contracts"
	"evolve/contracts/skill"
	"evolve/internal/cli"
	"evolve/internal/lab/run/sidebyside"
	"evolve/internal/lab/run/try"
	"evolve/internal/report"
	"evolve/internal/service"
	"evolve/internal/text/plain"
	"evolve/trials"
)

// tryJSON is what `evolve decide` prints, with the finding of this very test, and what only the lab knows.
type tryJSON struct {
	service.DecideReply
	Skill           string            `json:"target_skill"`
	Against         string            `json:"against"`
	Baseline        contracts.Digest  `json:"baseline_sha256,omitzero"`
	Candidate       contracts.Digest  `json:"candidate_sha256"`
	Summary         string            `json:"summary"`
	DecisionSummary string            `json:"decision_summary"`
	RunsMade        int               `json:"runs_made"` // by this command
	Cost            *float64          `json:"cost_usd"`
	Opened          try.Tallies       `json:"opened_skill"`
	Checks          []try.CheckTally  `json:"checks"`
	Names           map[string]string `json:"case_names"` // by the ids that the other keys use
	Warnings        []string          `json:"warnings"`
	Out             string            `json:"out,omitzero"`
}

func (o *tryOptions) print(env *cli.Env, t *try.Test, r try.Summary, edit report.Edit) error {
	next := o.nextSteps(r)
	if o.branch == "" && r.Finding.Good() && stillFails(r.Assessment) { // compile reads a store, and no branch
		next = append(next, compileCommand(env, t)+"   # to see what still fails")
	}
	if !env.JSON {
		edit.Print(env)
		if r.Made == 0 && r.Runs > 0 {
			env.Printf("These runs were on record already; none was added.\n")
		}
		env.Next(next...)
		return nil
	}
	reply := newTryJSON(t, r, edit)
	reply.NextSteps, reply.Out = next, o.out
	return env.PrintJSON(reply)
}

// compileCommand points at a harness's own results, since no suite has the names of its cases.
func compileCommand(env *cli.Env, t *try.Test) string {
	if t.Command == "" {
		return env.Command("evolve compile")
	}
	return env.Command("evolve compile --results " + plain.Quote(t.BatchesDir()))
}

func stillFails(a trials.Assessment) bool {
	return trials.MeanPair(trials.CaseMeans(a.Cases)).Candidate.Float() < 1
}

func newTryJSON(t *try.Test, r try.Summary, edit report.Edit) tryJSON {
	cases := t.Runs(r.Assessment)
	reply := tryJSON{
		DecideReply: r.Decision, Skill: t.Title, Against: t.Baseline.Name, Baseline: t.Runner.Arms[0].Digest(), Candidate: t.Candidate.Digest,
		Summary: edit.Summary(), DecisionSummary: report.Meaning(edit.Decision), RunsMade: r.Made, Cost: r.Cost,
		Opened: try.Opened(cases...), Checks: try.CheckTallies(cases), Warnings: slices.Concat(t.Warnings, edit.Warnings),
	}
	// The decision may rest on another test of the same edit, such as a reviewer's.
	reply.DecisionJSON = report.NewDecisionJSON(r.Assessment)
	reply.Verdict, reply.Reasons, reply.Vetoes = r.Decision.Verdict, r.Decision.Reasons, r.Decision.Vetoes
	reply.NextSteps, reply.Names = nil, map[string]string{}
	for _, test := range r.Plan.Tests {
		reply.Names[test.ID] = t.ShownLabel(test.ID)
	}
	return reply
}

// nextSteps spells each step as this very command, with one flag set.
func (o *tryOptions) nextSteps(r try.Summary) (steps []string) {
	add := func(why, flag, value string) {
		steps = append(steps, o.again(flag, value)+"   # "+why)
	}
	switch {
	case r.Capped:
		add("to go on", "max-cost", fmt.Sprint(2*o.MaxCost))
	case r.Finding == trials.Open:
		add("to go on", "max-runs", fmt.Sprint(r.Runs+max(r.RunsToGo, r.Runs/2, 2*len(r.Cases))))
	}
	stalled := r.Finding == trials.Open && !r.Capped && r.RunsToGo == 0
	if r.Goal == trials.GoalBetter && (r.Finding == trials.NoGain || stalled) {
		add("if the edit was only meant to do no harm", "goal", string(trials.GoalNoWorse))
	}
	if o.out != "" {
		steps = append(steps, "open "+plain.Quote(filepath.Join(o.out, sidebyside.Index)))
	}
	switch {
	case o.Command != "": // it keeps no replies
	case o.out != "":
		steps = append(steps, "evolve trial create-packet "+plain.Quote(o.out)+"   # to have the replies reviewed blind")
	default:
		add("to read the replies; it runs nothing again", "out", o.reportFolder())
	}
	return steps
}

// again spells the command as it was given, but with a flag set.
func (o *tryOptions) again(name, value string) string {
	words := []string{"evolve-lab", "try"}
	if o.Skill != "" {
		words = append(words, o.Skill)
	}
	o.given.Visit(func(f *pflag.Flag) {
		list, isList := f.Value.(pflag.SliceValue)
		switch {
		case f.Name == name, f.Name == "resume": // which would make more runs
		case isList:
			for _, item := range list.GetSlice() {
				words = append(words, "--"+f.Name, item)
			}
		case f.NoOptDefVal != "":
			words = append(words, strings.TrimSuffix("--"+f.Name+"="+f.Value.String(), "=true"))
		default:
			words = append(words, "--"+f.Name, f.Value.String())
		}
	})
	words = append(words, "--"+name, value)
	if len(o.Agent.Extra) > 0 {
		words = append(append(words, "--"), o.Agent.Extra...)
	}
	for i, word := range words {
		words[i] = plain.Quote(word)
	}
	return strings.Join(words, " ")
}

// reportFolder suggests a place for --out that is not in a skill.
func (o *tryOptions) reportFolder() string {
	if dir, inside := skill.Around("."); inside {
		return dir + "-report"
	}
	return "try-report"
}
