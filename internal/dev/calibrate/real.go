package calibrate

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"evolve/internal/evals"
	"evolve/internal/evals/formats"
	"evolve/trials/sequential"
	"evolve/trials/stats"
)

// Reruns are real scores of three versions of one skill, each case run many times.
// Without them, the worlds that resample them are left out.
type Reruns struct {
	none, early, late version
}

// A version has each case's scores, in the order of their repeats.
type version [][]stats.Ratio

// In the gke reruns, the skill was rewritten at this repeat.
const rewrittenAt = 16

// ReadReruns reads the table that docs/calibration.md describes.
func ReadReruns(ctx context.Context, path string) (*Reruns, error) {
	set, err := formats.Load(ctx, []string{path}, formats.Options{})
	if err != nil {
		return nil, err
	}
	r, places := new(Reruns), map[string]int{}
	for row := range set.All() {
		if _, known := places[row.Case]; !known {
			places[row.Case] = len(places)
			r.none, r.early, r.late = append(r.none, nil), append(r.early, nil), append(r.late, nil)
		}
		if v := r.versionOf(row); v != nil {
			v[places[row.Case]] = append(v[places[row.Case]], row.Score)
		}
	}
	for _, scores := range slices.Concat(r.none, r.early, r.late) {
		if len(scores) == 0 {
			return nil, fmt.Errorf("%s: every case needs runs without_skill, and with it both before and after repeat %d", path, rewrittenAt)
		}
	}
	return r, nil
}

func (r *Reruns) versionOf(row evals.Row) version {
	switch {
	case row.Arm == "without_skill":
		return r.none
	case row.Repeat < rewrittenAt:
		return r.early
	case row.Repeat > rewrittenAt:
		return r.late
	}
	return nil
}

// The real worlds. Each is the zero World if r is nil.
func (r *Reruns) worlds() (same, kept, edit, undo, skill World) {
	if r == nil {
		return
	}
	return resampled("real-same", r.none, r.none), resampled("real-kept", r.late, r.late),
		resampled("real-edit", r.early, r.late), resampled("real-undo", r.late, r.early), resampled("real-skill", r.none, r.late)
}

// resampled draws cases, and then each run from that case's real scores.
func resampled(name string, baseline, candidate version) World {
	return World{name, func(rng *rand.Rand, size int) (suite []evalCase) {
		order := rng.Perm(len(baseline))
		for i := range size {
			c := order[i%len(order)]
			suite = append(suite, evalCase{anyOf(rng, baseline[c]), anyOf(rng, candidate[c]), i < easyCases(size)})
		}
		return suite
	}}
}

// wholeRuns deals the runs without the skill to the two arms, each run with all its
// cases, so that whatever moved the cases of one run together is kept. It has
// runs for ten rounds.
func (r *Reruns) wholeRuns() World {
	if r == nil {
		return World{}
	}
	return World{"real runs", func(rng *rand.Rand, size int) (suite []evalCase) {
		runs := rng.Perm(len(r.none[0]))
		dealt := func(scores []stats.Ratio, side int) arm {
			return func(round int) sequential.Run { return sequential.Run{Score: &scores[runs[2*(round-1)+side]]} }
		}
		for _, c := range rng.Perm(len(r.none))[:size] {
			suite = append(suite, evalCase{baseline: dealt(r.none[c], 0), candidate: dealt(r.none[c], 1)})
		}
		return suite
	}}
}

func anyOf(rng *rand.Rand, scores []stats.Ratio) arm {
	return func(int) sequential.Run { return sequential.Run{Score: &scores[rng.IntN(len(scores))]} }
}
