package calibrate

import (
	"math/rand/v2"
	"slices"
	"strconv"

	"evolve/internal/lab/run/batches"
	"evolve/trials"
	"evolve/trials/sequential"
)

// An ownHarness is the product's test as `try --run` makes it. Each call counts as a
// round of its own to the world, so a world whose rounds drift moves each call by itself.
type ownHarness struct {
	size        int  // of a batch
	ignoresList bool // every call runs the whole suite
}

func (h ownHarness) test(rng *rand.Rand, suite []evalCase) (end ending, _ error) {
	rng.Shuffle(len(suite), func(i, j int) { suite[i], suite[j] = suite[j], suite[i] })
	terms := sequential.Terms{Goal: trials.GoalBetter, Margin: sequential.DefaultMargin, Attempt: 1}
	var all []string
	for i := range suite {
		all = append(all, strconv.Itoa(i))
		terms.Cases = append(terms.Cases, sequential.Case{ID: all[i]})
	}
	const namingCall = 1
	test, planner := sequential.New(terms), batches.NewPlanner(all, h.size)
	end.runs = len(suite)
	for call := namingCall + 1; end.runs-planner.Spares() < 2*terms.Budget(); call++ {
		batch := planner.Next(test.Next(trials.Budget{}))
		if len(batch.Candidate) == 0 {
			break
		}
		if h.ignoresList {
			batch.Candidate = all
		}
		if h.ignoresList && planner.Spares() == 0 {
			batch.Baseline = all
		}
		var pairs []sequential.Pair
		for _, id := range batch.Candidate {
			index, _ := strconv.Atoi(id)
			baselineCall := call
			if !slices.Contains(batch.Baseline, id) && planner.Use(id) {
				baselineCall = namingCall
			}
			pairs = append(pairs, sequential.Pair{Case: id, Baseline: suite[index].baseline(baselineCall), Candidate: suite[index].candidate(call)})
		}
		test.Add(pairs)
		end.runs += len(batch.Baseline) + len(batch.Candidate)
	}
	end.accepted, end.worse = test.Finding().Good(), test.Finding() == trials.Worse
	return end, nil
}
