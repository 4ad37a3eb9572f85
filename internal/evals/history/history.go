// Package history follows a skill's eval results over its versions: how the score
// moved, which moves are more than noise, and which checks keep failing.
// Gather finds the versions, and Of does the rest without touching a disk.
package history

import (
	"math"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/trials/stats"
)

// Options are a history's settings. The zero value holds the defaults.
type Options struct {
	Alpha  stats.Ratio    // how often a history in which nothing changed may show any step
	Last   int            // how many of the latest versions the checks cover; 0 for all, or for the new one of an old and a new
	PassAt evals.PassMark // for the cases that list no checks
}

// A History is a skill's results over its versions, oldest first.
type History struct {
	Versions []Version   `json:"versions"`
	Steps    []Step      `json:"steps"`
	Looks    int         `json:"looks"` // the comparisons that share Alpha
	Alpha    stats.Ratio `json:"max_false_step"`

	Checks     []Check `json:"checks"`      // most worth fixing first
	ChecksFrom string  `json:"checks_from"` // the first version that they cover
}

// Of follows one or more versions, which are in order.
func Of(sources []evals.Version, opt Options) (History, error) {
	h := History{Alpha: opt.Alpha}
	if h.Alpha.Sign() == 0 {
		h.Alpha = contracts.DefaultAlpha()
	}
	t := newTimeline(opt.PassAt)
	switch {
	case opt.Last > 0:
		t.checksFrom = max(0, len(sources)-opt.Last)
	case len(sources) == 2 && evals.OldAndNew(sources[0].Name, sources[1].Name): // what only the old one failed is not there to fix
		t.checksFrom = 1
	}
	for _, source := range sources {
		t.add(source)
	}
	if t.latest < 0 {
		return h, fault.Refuse("no-results", "no version has a run that was scored without an error").
			WithHint("`evolve results PATH` shows why")
	}
	for i := range t.versions {
		t.versions[i].Noise = t.noise.of(t.versions[i])
	}
	h.Versions = t.versions
	h.Steps, h.Looks = t.steps(h.Alpha)
	h.Checks, h.ChecksFrom = t.checks(), sources[t.checksFrom].Name
	return h, nil
}

// An average is the mean of the values added so far.
type average struct{ n, sum, squares float64 }

func (a *average) add(value float64) { *a = a.plus(average{1, value, value * value}) }

func (a average) plus(b average) average {
	return average{a.n + b.n, a.sum + b.sum, a.squares + b.squares}
}

func (a average) minus(b average) average { return a.plus(average{-b.n, -b.sum, -b.squares}) }

// mean returns 0 for no values.
func (a average) mean() float64 { return a.sum / max(a.n, 1) }

// scatter returns the sum of the squared distances from the mean.
func (a average) scatter() float64 { return max(0, a.squares-a.sum*a.mean()) }

// known returns the mean, or nil for no values.
func (a average) known() *float64 {
	if a.n == 0 {
		return nil
	}
	return new(rounded(a.mean()))
}

// rounded rids a figure of the error that the order of a sum leaves in it.
func rounded(x float64) float64 {
	const finest = 1e9
	return math.Round(x*finest)/finest + 0 // which also makes -0 a plain 0
}
