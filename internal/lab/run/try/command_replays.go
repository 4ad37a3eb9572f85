package try

import (
	"slices"

	"evolve/contracts/fault"
	"evolve/internal/evals"
)

// The lab knows that it called the command, but not that the command called a
// model. A cache would serve one lucky draw in every batch, and pass a placebo.

func replayed() error {
	return fault.Refuse("rows-reused", "the --run command gave both arms the same scores as before, as a cache would, and nothing shows that these are new runs").
		WithHint("that batch was not recorded. Turn any cache off; %s", evals.HowToShowRuns)
}

// onlyReplays reports whether all that the command wrote in a batch, on both
// arms, repeats its earlier batches. One arm that varies shows that it has no cache.
func (c *commandRun) onlyReplays(r results) bool {
	for arm, earlier := range c.history {
		latest := slices.DeleteFunc(slices.Clone(r.rows[arm]), evals.Row.Lost)
		if len(latest) == 0 || replaysIn(slices.Concat(earlier, latest))-replaysIn(earlier) < len(latest) {
			return false
		}
	}
	return true
}

// replaysIn returns how many of one arm's rows only repeat another.
func replaysIn(rows evals.List) (n int) {
	for c := range evals.Match(rows, evals.List{}).Cases() {
		n += c.Baseline.Replays
	}
	return n
}
