package history

import (
	"iter"
	"math"
	"slices"

	"evolve/internal/evals"
)

// A stretch is the versions from one up to, but not including, another.
type stretch struct{ from, to int }

// A look sets the versions of a stretch that are before a cut against the rest.
type look struct {
	stretch
	cut   int
	width int     // the most versions on either side
	z     float64 // roughly, by how many standard deviations the later ones lead
}

// looks returns those that a stretch has: at each cut, 1 version against 1, 2 against
// 2, 4 against 4 and so on, as far as it has them. Narrow ones see a jump, wide ones a slope.
func (s stretch) looks() (all []look) {
	for cut := s.from + 1; cut < s.to; cut++ {
		for width := 1; width < 2*max(cut-s.from, s.to-cut); width *= 2 {
			all = append(all, look{stretch: stretch{max(s.from, cut-width), min(s.to, cut+width)}, cut: cut, width: width})
		}
	}
	return all
}

// weigh gives each look its z. That is far cheaper than the rank test, and only
// says which looks are worth one. Each case counts alike, whatever its scale.
func (t *timeline) weigh(looks []look) {
	const flat = 1e-9 // less scatter than this is rounding
	leads := make([]average, len(looks))
	for _, k := range t.tracks {
		for i, l := range looks {
			if l.cut <= k.ran[0] || l.cut > k.last() {
				continue
			}
			before, after := k.between(l.from, l.cut), k.between(l.cut, l.to)
			both := before.plus(after)
			if before.n > 0 && after.n > 0 && both.scatter() > flat {
				variance := both.scatter() / (both.n - 1) * (1/before.n + 1/after.n)
				leads[i].add((after.mean() - before.mean()) / math.Sqrt(variance))
			}
		}
	}
	for i, lead := range leads {
		looks[i].z = lead.mean() * math.Sqrt(lead.n)
	}
}

// restlessness returns by what factor neighbouring versions usually differ more than
// their runs explain, as they do when whole batches drift. A few real steps leave
// the median alone. It is 0 if there are too few versions to tell.
func restlessness(looks []look) float64 {
	const fewest, normalMedian = 8, 0.6745
	var leads []float64
	for _, l := range looks {
		if l.width == 1 {
			leads = append(leads, l.z)
		}
	}
	if len(leads) < fewest {
		return 0
	}
	usual := median(leads)
	for i := range leads {
		leads[i] = math.Abs(leads[i] - usual)
	}
	return median(leads) / normalMedian
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
}

// A pool is the runs of several versions, as one arm.
type pool struct {
	runs   []versionRuns
	places []place
}

type place struct{ version, row int32 }

// pool gathers a stretch's runs of the cases that another stretch has too. Results
// that were only carried over from version to version count once.
func (t *timeline) pool(own, other stretch) *pool {
	p := &pool{runs: t.runs}
	for version := own.from; version < own.to; version++ {
		if t.versions[version].copied && len(p.places) > 0 {
			continue
		}
		runs := t.runs[version]
		for i := range runs.rows.Len() {
			row := runs.rows.At(i)
			if k := runs.tracks[keyOf(&row)]; k != nil && k.ranIn(other) {
				p.places = append(p.places, place{int32(version), int32(i)})
			}
		}
	}
	return p
}

func (p *pool) Len() int { return len(p.places) }

func (p *pool) At(i int) evals.Row {
	runs := &p.runs[p.places[i].version]
	row := runs.rows.At(int(p.places[i].row))
	if row.Anonymous { // versions in one table are still separate batches
		row.Run = runs.batch
	}
	return row
}

func (p *pool) All() iter.Seq[evals.Row] { return evals.InOrder(p) }
