package calibrate

import (
	"math/rand/v2"
	"strconv"

	"evolve/trials"
)

// A recorder runs the pairs that one phase is owed and records them.
type recorder func(rng *rand.Rand, p *trials.Progress, owed []trials.Owed, run runner) error

// complete runs all that the plan asks for, reruns included, and decides.
func complete(rng *rand.Rand, plan trials.Plan, run runner, record recorder) (trials.Assessment, error) {
	p := trials.NewProgress(plan)
	for owed := p.Owed(); len(owed) > 0; owed = p.Owed() {
		n := 1
		for n < len(owed) && owed[n].Phase == owed[0].Phase {
			n++
		}
		if err := record(rng, p, owed[:n], run); err != nil {
			return trials.Assessment{}, err
		}
	}
	return trials.Decide(plan.CandidateID, p, trials.Outside{}), nil
}

// A harness turns what truly happened in a run into what the eval tool reports.
type harness func(rng *rand.Rand, arm trials.Arm, truth trials.Score) trials.Score

func faithful(_ *rand.Rand, _ trials.Arm, truth trials.Score) trials.Score { return truth }

// failuresAs reports the candidate's failures, or both arms', as errors with no score.
func failuresAs(class trials.ErrorClass, bothArms bool) harness {
	return func(_ *rand.Rand, arm trials.Arm, truth trials.Score) trials.Score {
		if truth.Value.Sign() == 0 && (bothArms || arm == trials.CandidateArm) {
			return trials.Score{Error: class}
		}
		return truth
	}
}

// rateLimited loses one run in ten, whatever its score.
func rateLimited(rng *rand.Rand, _ trials.Arm, truth trials.Score) trials.Score {
	if rng.IntN(10) == 0 {
		return trials.Score{Error: trials.RateLimit}
	}
	return truth
}

// imported records rows, as `evolve record` does with an eval tool's results.
func imported(report harness) recorder {
	return func(rng *rand.Rand, p *trials.Progress, owed []trials.Owed, run runner) error {
		m := trials.Measurement{Phase: owed[0].Phase, Pairs: make([]trials.MeasuredPair, len(owed))}
		for i, o := range owed {
			truth := run(o)
			m.Pairs[i] = trials.MeasuredPair{
				TestID:    o.TestID,
				Baseline:  trials.Run{Row: strconv.Itoa(2 * i), Score: report(rng, trials.BaselineArm, trials.Score{Value: &truth.Baseline})},
				Candidate: trials.Run{Row: strconv.Itoa(2*i + 1), Score: report(rng, trials.CandidateArm, trials.Score{Value: &truth.Candidate})},
			}
		}
		return p.AddMeasurement(trials.Guard{Used: make(map[string]bool, 2*len(owed))}, m)
	}
}

// stated records a reviewer's statement. The reviewer credits every win to the
// change; a strict one blames it for every loss too.
func stated(strict bool) recorder {
	outcomes := [...]trials.Outcome{trials.Fail, trials.Pass}
	return func(_ *rand.Rand, p *trials.Progress, owed []trials.Owed, run runner) error {
		r := trials.Result{Phase: owed[0].Phase}
		for _, o := range owed {
			truth := run(o)
			r.Observations = append(r.Observations, trials.Observation{
				TestID: o.TestID, Repeat: o.Repeat, Preserved: true, Attributable: strict || truth.Gain().Sign() > 0,
				Baseline: outcomes[truth.Baseline.Sign()], Candidate: outcomes[truth.Candidate.Sign()],
			})
		}
		return p.AddResult(r)
	}
}
