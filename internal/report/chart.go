package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"evolve/trials"
)

// A chart plots each case's baseline and candidate scores.
type chart struct {
	series []series
	gains  []float64 // of each case that has both scores
	note   line
}

func (chart) isBlock() {}

// A series is a titled group of a chart's cases.
type series struct {
	title   string
	points  []point
	unmoved bool // its cases did not move, so a few stand for all
}

// A point is one case. It holds measurements only: never a value that a rule put in the place of one.
type point struct {
	name   string
	mean   trials.Pair
	pairs  []trials.Pair // none unless both arms have a score
	gain   float64
	side   side
	remark string
}

// A side is where a case belongs in a chart. They are in the chart's order.
type side int

const (
	broke side = iota
	lower
	higher
	same
	uncompared
)

var sideTitles = [...]string{broke: "Broken", lower: "Lower", higher: "Higher", same: "The same", uncompared: "Not compared"}

func newPoint(name string, mean trials.Pair, pairs []trials.Pair) point {
	pt := point{name: name, mean: mean, pairs: pairs, gain: mean.Gain().Float(), side: uncompared}
	if len(pairs) > 0 {
		pt.side = [...]side{lower, same, higher}[mean.Gain().Sign()+1]
	}
	return pt
}

func (p point) tone() tone { return toneOfSign(cmp.Compare(p.gain, 0)) }

// inChartOrder sorts cases by side, and then those that moved furthest first.
func inChartOrder(all []point) {
	slices.SortStableFunc(all, func(a, b point) int {
		return cmp.Or(cmp.Compare(a.side, b.side), cmp.Compare(math.Abs(b.gain), math.Abs(a.gain)))
	})
}

// bySide gives each side a series of its own, so that however many ties there
// are, they crowd out no fall and no rise.
func bySide(all []point) (split []series) {
	inChartOrder(all)
	for len(all) > 0 {
		side, n := all[0].side, 1
		for n < len(all) && all[n].side == side {
			n++
		}
		split = append(split, series{title: sideTitles[side] + ": " + count(n, "case"), points: all[:n], unmoved: side >= same})
		all = all[n:]
	}
	return split
}

func gainsOf(all []point) (gains []float64) {
	for _, pt := range all {
		if len(pt.pairs) > 0 {
			gains = append(gains, pt.gain)
		}
	}
	return gains
}

// shown returns the cases that a medium with this much room draws, and the rest.
func (s series) shown(room int) (shown, rest []point) {
	if s.unmoved {
		room = max(3, room/4)
	}
	if len(s.points) <= room+2 { // a note that there are more would take as much room
		return s.points, nil
	}
	return s.points[:room], s.points[room:]
}

// labels maps every case's name to a form of about this length that no other has.
func (c chart) labels(most int) map[string]line {
	var all []string
	for _, s := range c.series {
		for _, pt := range s.points {
			all = append(all, pt.name)
		}
	}
	byName := make(map[string]line, len(all))
	for i, short := range shortNames(all, most) {
		byName[all[i]] = short
	}
	return byName
}

// A band counts the cases that moved by about as much.
type band struct {
	tone  tone
	reach int // the furthest that they moved, in points, with its sign
	cases int
}

const (
	bandWidth = 20 // points
	manyCases = 30 // up to this many, a chart's rows are picture enough
)

// distribution puts every case in a band, from the largest falls to the largest
// rises. Cases that did not move have the middle one. It is nil for a few cases.
func (c chart) distribution() (bands []band, largest int) {
	if len(c.gains) <= manyCases {
		return nil, 0
	}
	const middle = 100 / bandWidth
	for i := -middle; i <= middle; i++ {
		bands = append(bands, band{tone: toneOfSign(cmp.Compare(i, 0)), reach: i * bandWidth})
	}
	for _, gain := range c.gains {
		steps := max(1, int(math.Ceil(math.Abs(gain)*middle-1e-9)))
		b := &bands[middle+cmp.Compare(gain, 0)*steps]
		b.cases++
		largest = max(largest, b.cases)
	}
	return bands, largest
}

// String spells how far the band's cases moved: "rose 20–40".
func (b band) String() string {
	switch {
	case b.reach < 0:
		return fmt.Sprintf("fell %d–%d", -b.reach-bandWidth, -b.reach)
	case b.reach > 0:
		return fmt.Sprintf("rose %d–%d", b.reach-bandWidth, b.reach)
	}
	return "the same"
}

func (c chart) distributionTitle() string {
	return "All " + count(len(c.gains), "compared case") + ", by how many points their scores moved"
}
