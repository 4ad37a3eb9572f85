// Package hints gives the refusals of the rules their way on. The rules know no
// command line, so this is the one place that names the commands.
package hints

import (
	"errors"
	"slices"
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/state"
)

const (
	start    = "evolve start --baseline DIR --candidate EDITED-DIR --by ACTOR@LINEAGE --cases-from RESULTS"
	todo     = "`evolve plan --todo` lists the runs that are owed"
	newRun   = "evolve init --from-run RUN --skill DIR --by ACTOR@LINEAGE"
	plan     = "evolve plan --results BASELINE-RUNS, or --catalog FILE"
	register = "evolve register --skill EDITED-DIR --by ACTOR@LINEAGE"
)

// byCode holds what to run after each refusal. RUN is the run that it is about.
var byCode = map[string]string{
	"run-not-found":         "`evolve status` lists the runs; `evolve start` or `evolve init` opens one",
	"candidate-not-found":   "`evolve status` lists the candidates, and this adds one: " + register,
	"candidate-limit":       "open a new run on the same receipts: " + newRun,
	"evidence-limit":        "open a run with a higher limit: " + newRun,
	"pattern-limit":         "or open a run with a higher limit on the same receipts: " + newRun,
	"decision-final":        "late evidence needs a new run: " + newRun,
	"old-rules":             "test the change in a new run: " + start + "\nor, with its receipts: " + newRun,
	"duplicate-candidate":   "`evolve status` shows where the old one stands",
	"unsupported-candidate": "`evolve compile --all` lists the patterns, and what each still lacks",
	"plan-not-found":        "to test step by step: " + plan + "\nfor a test of your own: " + start,
	"plan-not-ready":        "plan again with more cases: " + plan,
	"plan-unwinnable":       "say so with --cases",
	"plan-takes-rows":       "evolve record --by ACTOR@LINEAGE BASELINE-RUNS CANDIDATE-RUNS\nonly a plan from `evolve plan --catalog FILE` takes --result",
	"plan-final":            "`evolve status` says what comes next",
	"found-worse":           "`evolve decide` records the rejection; `evolve start` then tests it anew, as a further attempt",
	"self-review":           "the proposer's own runs can give a finding, but no acceptance: evolve plan --results BASELINE-RUNS --by PROPOSER@LINEAGE",
	"phase-order":           todo,
	"duplicate-phase":       todo,
	"incomplete-result":     todo,
	"rows-predate-plan":     todo,
	"rows-chose-cases":      "--where takes a slice of a file that holds old runs and new",
	"clock-behind-plan": "if it is right, repeat the `evolve start` or `evolve plan` command, which dates the same plan anew at no charge; " +
		"then run the cases again",
	"trial-not-found": "otherwise give the --state-root that it was sealed in",
	"trial-resolved":  "`evolve report` shows its verdict",
}

// Add completes the hint of a refusal, and returns err. Doing it twice adds nothing.
func Add(err error) error {
	refusal, ok := errors.AsType[*fault.Error](err)
	if !ok || refusal.Exit != fault.Refused {
		return err
	}
	targets, _ := errors.AsType[state.Targets](refusal.Err)
	hint := spell(refusal.Code, targets)
	if !strings.Contains(refusal.Hint, hint) {
		refusal.Hint = strings.TrimSpace(refusal.Hint + "\n" + hint)
	}
	return err
}

func spell(code string, targets state.Targets) string {
	const mostChoices = 8
	hint := byCode[code]
	switch {
	case len(targets) == 0:
		return hint
	case strings.HasPrefix(code, "ambiguous-"):
		choices := []string{"say which:"}
		for _, t := range targets[max(0, len(targets)-mostChoices):] {
			choices = append(choices, strings.Join(Flags(t), " "))
		}
		return strings.Join(choices, "\n  ")
	case code == "candidate-not-found":
		return register + "\nfor the last decided one, add --run-id " + targets[0].Run
	}
	return strings.ReplaceAll(hint, "--from-run RUN", "--from-run "+targets[0].Run)
}

// Flags returns the flags that name a target.
func Flags(t state.Target) (flags []string) {
	if t.Run != "" {
		flags = []string{"--run-id", t.Run}
	}
	if t.Candidate != "" {
		flags = slices.Concat(flags, []string{"--candidate-id", t.Candidate})
	}
	return flags
}
