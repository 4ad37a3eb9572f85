package compare

import (
	"math"
	"slices"

	"evolve/internal/evals"
	"evolve/trials"
)

// The rank test takes runs to be independent. But a lenient hour lifts all the
// cases of one round together, and over many cases that adds up to a lead. Where
// an arm's rounds differ by more than their runs explain, the lead must be larger.

// A round is one pass of one arm over the cases, as far as the source tells them apart.
type round struct {
	arm    trials.Arm
	run    string
	repeat int
}

// drift measures how far the runs of a round stray together.
type drift struct {
	at      map[round]int
	totals  []float64 // by round: how far its ranks are above their cases' means
	squares float64   // what the totals' squares would add up to, if runs were independent
	cases   int
}

func (d *drift) add(groups []evals.Group, measured reading) {
	before := d.squares
	for i, g := range groups {
		if len(g.Baseline) > 1 || len(g.Candidate) > 1 {
			scores := slices.Concat(measured[i].baseline, measured[i].candidate)
			slices.Sort(scores)
			d.addArm(trials.BaselineArm, g.Baseline, scores)
			d.addArm(trials.CandidateArm, g.Candidate, scores)
		}
	}
	if d.squares > before {
		d.cases++
	}
}

// addArm adds one arm's runs of a case, given both arms' scores in order.
func (d *drift) addArm(arm trials.Arm, rows []evals.Row, scores []float64) {
	type part struct{ round, ranks, runs int }
	var parts []part
	var all part
	for _, row := range rows {
		if !row.Scored {
			continue
		}
		score := row.Score.Float()
		below, _ := slices.BinarySearch(scores, score)
		upTo, _ := slices.BinarySearch(scores, math.Nextafter(score, 2))
		at := d.index(arm, row)
		i := slices.IndexFunc(parts, func(p part) bool { return p.round == at })
		if i < 0 {
			i, parts = len(parts), append(parts, part{round: at})
		}
		parts[i].ranks, parts[i].runs = parts[i].ranks+below+upTo, parts[i].runs+1
		all.ranks, all.runs = all.ranks+below+upTo, all.runs+1
	}
	for _, p := range parts {
		stray := float64(p.ranks*all.runs-all.ranks*p.runs) / float64(all.runs*len(scores))
		d.totals[p.round] += stray
		d.squares += stray * stray
	}
}

func (d *drift) index(arm trials.Arm, row evals.Row) int {
	r := round{arm: arm, run: row.Run}
	if row.Numbered { // else its repeat is only its place in the file
		r.repeat = row.Repeat
	}
	at, ok := d.at[r]
	if !ok {
		if d.at == nil {
			d.at = map[round]int{}
		}
		at = len(d.totals)
		d.at[r], d.totals = at, append(d.totals, 0)
	}
	return at
}

// widening returns the factor, 1 or more, by which drift widens a lead's standard deviation.
func (d *drift) widening() float64 {
	// The most that two cases of a round are taken to be correlated: a shift of about
	// five points, where single runs vary by twenty. A few rounds cannot show more.
	const mostShared = 0.05
	if d.squares == 0 {
		return 1
	}
	var squares float64
	for _, total := range d.totals {
		squares += total * total
	}
	freedom := float64(max(1, len(d.totals)-2))
	inflation := squares / d.squares * (freedom + 2) / freedom // few rounds tell it only roughly, as in Student's t
	return math.Sqrt(max(1, min(inflation, 1+mostShared*float64(d.cases-1))))
}
