package history

import (
	"slices"

	"evolve/internal/evals"
)

// A track is one case, for as long as its content stays the same.
type track struct {
	label string
	ran   []int       // the versions that have it
	rows  []evals.Row // of the latest of those with a score, if any has one
	mean  float64     // of those rows

	// totals[i] adds up its runs up to version ran[0]+i, for a first rough look at them.
	// As in compare, a run that failed without a score is a 0 there.
	totals []average
	// shift is added to each, so that they move only as the shared checks did.
	shift float64

	tallies
}

func (k *track) last() int { return k.ran[len(k.ran)-1] }

func (k *track) ranIn(s stretch) bool {
	at, _ := slices.BinarySearch(k.ran, s.from)
	return at < len(k.ran) && k.ran[at] < s.to
}

// between adds up the runs of the versions from one up to, but not including, another.
func (k *track) between(from, to int) average { return k.before(to).minus(k.before(from)) }

func (k *track) before(version int) average {
	if n := min(version-k.ran[0], len(k.totals)); n > 0 {
		return k.totals[n-1]
	}
	return average{}
}

func (k *track) record(version int, c *caseRuns) {
	if c.scores.n > 0 || k.rows == nil {
		k.rows, k.mean = c.Rows, c.scores.mean()
	}
	k.label, k.ran = c.label, append(k.ran, version)
	total := k.before(version)
	for len(k.totals) < version-k.ran[0] {
		k.totals = append(k.totals, total)
	}
	for i := range c.Rows {
		if row := &c.Rows[i]; !row.Lost() {
			total.add(row.Score.Float() + k.shift)
		}
	}
	k.totals = append(k.totals, total)
}
