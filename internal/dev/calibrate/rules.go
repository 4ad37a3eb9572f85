package calibrate

import (
	"math/rand/v2"
	"slices"
	"strconv"

	"evolve/trials"
	"evolve/trials/sequential"
	"evolve/trials/stats"
)

// An ending is how one draw came out.
type ending struct {
	accepted, worse bool
	runs            int
}

// A rule tests one suite to its end.
type rule func(rng *rand.Rand, suite []evalCase) (ending, error)

// A sequentialRule is the product's test, run in the batches that it asks for.
type sequentialRule struct {
	goal      trials.Goal
	attempts  int  // new edits with the same effect, until one is accepted; 0 is one
	known     int  // earlier runs of the baseline that the plan may use
	mustKeep  bool // every case is named with --must-keep
	unguarded bool // accept where only the guard against drift stands in the way
}

func (r sequentialRule) test(rng *rand.Rand, suite []evalCase) (end ending, _ error) {
	rng.Shuffle(len(suite), func(i, j int) { suite[i], suite[j] = suite[j], suite[i] })
	terms := sequential.Terms{Goal: r.goal, Margin: sequential.DefaultMargin}
	for i, c := range suite {
		terms.Cases = append(terms.Cases, sequential.Case{ID: strconv.Itoa(i), MustKeep: r.mustKeep, Known: r.knownOf(c)})
	}
	for terms.Attempt < max(1, r.attempts) && !end.accepted {
		terms.Attempt++
		attempt, broken := r.attempt(terms, suite)
		end = ending{attempt.accepted, attempt.worse, end.runs + attempt.runs}
		for i, c := range terms.Cases {
			terms.Cases[i].BrokeBefore = c.BrokeBefore || slices.Contains(broken, c.ID)
		}
	}
	end.runs /= terms.Attempt
	return end, nil
}

func (r sequentialRule) knownOf(c evalCase) sequential.Known {
	var scores []stats.Ratio
	for range r.known {
		if run := c.baseline(1); !run.Lost && run.Score != nil {
			scores = append(scores, *run.Score)
		}
	}
	return sequential.Known{Runs: len(scores), Mean: stats.Mean(scores)}
}

func (r sequentialRule) attempt(terms sequential.Terms, suite []evalCase) (end ending, broken []string) {
	test := sequential.New(terms)
	for !end.accepted {
		owed := test.Next(trials.Budget{})
		if len(owed) == 0 {
			break
		}
		batch := make([]sequential.Pair, len(owed))
		for i, o := range owed {
			index, _ := strconv.Atoi(o.TestID)
			batch[i] = sequential.Pair{Case: o.TestID, Baseline: suite[index].baseline(o.Repeat), Candidate: suite[index].candidate(o.Repeat)}
		}
		test.Add(batch)
		end.runs += 2 * len(batch)
		end.accepted = test.Finding().Good() || r.unguarded && onlyDriftBlocks(test.Standing())
	}
	end.worse = test.Finding() == trials.Worse
	if end.worse && r.attempts > 1 {
		broken = test.Standing().Broken
	}
	return end, broken
}

func onlyDriftBlocks(s sequential.Standing) bool {
	unmet := slices.DeleteFunc(s.Conditions, func(c sequential.Condition) bool { return c.Holds })
	return s.Finding == trials.Open && len(unmet) == 1 && unmet[0].Name == sequential.RoundsAgree
}

// gainOf runs one pair. A lost pair has no gain, and a failure scores 0.
func gainOf(c evalCase, round int) (gain stats.Ratio) {
	baseline, candidate := c.baseline(round), c.candidate(round)
	if baseline.Lost || candidate.Lost {
		return gain
	}
	if candidate.Score != nil {
		gain = *candidate.Score
	}
	if baseline.Score != nil {
		gain = gain.Sub(*baseline.Score)
	}
	return gain
}

// higherMean is what people do without a test: three repeats, and ship if the mean rose.
func higherMean(_ *rand.Rand, suite []evalCase) (ending, error) {
	const repeats = 3
	var total stats.Ratio
	for n := range repeats * len(suite) {
		total = total.Add(gainOf(suite[n%len(suite)], 1+n/len(suite)))
	}
	return ending{accepted: total.Sign() > 0, runs: 2 * repeats * len(suite)}, nil
}

// pace is the rival of arXiv 2606.08106, as its adopters describe it: a win
// multiplies the money by 1.5 and a loss by 0.5, and it accepts at 20.
func pace(rng *rand.Rand, suite []evalCase) (end ending, _ error) {
	const mostPairs = 120
	order, money := rng.Perm(len(suite)), 1.0
	for n := 0; n < mostPairs && !end.accepted; n++ {
		gain := gainOf(suite[order[n%len(suite)]], 1+n/len(suite))
		money *= 1 + 0.5*float64(gain.Sign())
		end = ending{accepted: money >= 20, runs: 2 * (n + 1)}
	}
	return end, nil
}
