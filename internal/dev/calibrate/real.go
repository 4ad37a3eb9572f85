package calibrate

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"evolve/internal/evals"
	"evolve/internal/evals/compare"
	"evolve/internal/evals/formats"
	"evolve/trials"
)

// The least that the largest plan needs of real reruns.
const (
	minCases = 2*18 + trials.PreservationCases
	minRuns  = 2 * 9 // for each side: one phase of three, then six pairs of a suspected case
)

// Real returns two worlds from a file in which both arms ran the same cases many
// times: the baseline against itself, and the candidate against the baseline.
func Real(ctx context.Context, path string) (same, better World, err error) {
	set, err := formats.Load(ctx, []string{path}, formats.Options{})
	if err != nil {
		return same, better, err
	}
	baseline, candidate, err := evals.Pair(set, set, evals.Choice{}, evals.Choice{})
	if err != nil {
		return same, better, err
	}
	all, _ := compare.ByCase(baseline, candidate)
	cases := slices.Collect(all)
	runs := len(cases[0].Baseline)
	uneven := func(m compare.Matched) bool { return len(m.Baseline) != runs || len(m.Candidate) != runs }
	if len(cases) < minCases || runs < minRuns || slices.ContainsFunc(cases, uneven) {
		return same, better, fmt.Errorf("%s: need %d cases, each run equally often and at least %d times on both arms", path, minCases, minRuns)
	}
	placebo := slices.Clone(cases)
	for i := range placebo {
		placebo[i].Candidate = placebo[i].Baseline
	}
	return World{Name: "real, same", real: true, draw: reruns(placebo).draw},
		World{Name: "real, better", Helps: true, real: true, draw: reruns(cases).draw}, nil
}

type reruns []compare.Matched

// draw takes whole runs, as a maintainer makes them, so that whatever shifts all
// the cases of a run together is kept. The arms take their runs from opposite
// ends of one shuffle, and so never share one.
func (all reruns) draw(rng *rand.Rand, plan trials.Plan) suite {
	type drawn struct {
		*compare.Matched
		firstRun int
	}
	cases, order := map[string]drawn{}, rng.Perm(len(all))
	for i, t := range plan.Tests {
		c := drawn{Matched: &all[order[i]]}
		if t.Kind == trials.Confirmation {
			c.firstRun = plan.Repeats
		}
		cases[t.ID] = c
	}
	return func() runner {
		runs := rng.Perm(len(all[0].Baseline))
		return func(o trials.Owed) trials.Pair {
			c := cases[o.TestID]
			i := c.firstRun + o.Repeat - 1
			return trials.Pair{Baseline: c.Baseline[runs[i]].Score, Candidate: c.Candidate[runs[len(runs)-1-i]].Score}
		}
	}
}
