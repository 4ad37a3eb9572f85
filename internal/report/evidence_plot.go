package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"evolve/internal/text/terminal"
	"evolve/trials"
)

// An evidencePlot pictures a sequential test: the evidence for the goal as it rose toward
// its bar, beside the evidence of harm and its own.
type evidencePlot struct {
	curves  [2]curve
	caption line
}

func (evidencePlot) isBlock() {}

// A curve is one kind of evidence.
type curve struct {
	title    string
	tone     tone
	path     []float64 // before the first pair, and after each
	now, bar float64
}

func newEvidencePlot(a trials.Assessment) evidencePlot {
	goal := curve{title: "evidence of a gain", tone: good, path: []float64{1}, now: a.Evidence, bar: a.Bar}
	harm := curve{title: "evidence of harm", tone: bad, path: []float64{1}, bar: a.HarmBar}
	useless := "that changes nothing"
	if a.Goal == trials.GoalNoWorse {
		goal.title, useless = "evidence that it is no worse", "that costs "+margin(a.Plan)
	}
	for _, look := range a.Trace {
		goal.path = append(goal.path, look.Evidence)
		harm.path = append(harm.path, look.Harm)
		harm.now = look.Harm
	}
	caption := say("Evidence starts at 1 and moves with each pair of runs (one with each version): %v here. "+
		"By luck, an edit %v reaches the bar of %v at most once in %v tests.",
		count(len(a.Trace), "pair"), useless, evidence(a.Bar), evidence(a.Bar))
	c := evidencePlot{[2]curve{goal, harm}, caption}
	for i, s := range c.curves {
		if s.now <= 1 { // there is none of this kind, so nothing to be glad of or alarmed by
			c.curves[i].tone = neutral
		}
	}
	return c
}

// evidence spells evidence, rounded down so that it never seems to reach a bar that it does not.
func evidence(e float64) string {
	switch {
	case e >= 1e6:
		return "over a million"
	case e >= 10:
		return number(int(e))
	case e < 0.01:
		return "under 0.01"
	}
	return amount(math.Floor(100*e) / 100)
}

// sampled returns n values, evenly spread from the first of the path to its last.
func (s curve) sampled(n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = s.path[(i*(len(s.path)-1)+(n-1)/2)/(n-1)]
	}
	return values
}

// The size of a curve in text, in characters. The bar is a row of its own, on top.
const curveColumns, curveRows = 28, 3

// text draws both curves side by side.
func (c evidencePlot) text(paint painter) string {
	var picture strings.Builder
	left, right := c.curves[0].rows(), c.curves[1].rows()
	width := max(runewidth.StringWidth(left[0]), runewidth.StringWidth(left[1])) + 3
	for i := range left {
		cells := [2]string{runewidth.FillRight(left[i], width), strings.TrimRight(right[i], " ")}
		if cells[1] == "" {
			cells[0] = strings.TrimRight(cells[0], " ")
		}
		for j, cell := range cells {
			if i > 0 && cell != "" {
				cells[j] = paint.tone(c.curves[j].tone, cell)
			}
		}
		picture.WriteString(strings.TrimRight("  "+cells[0]+cells[1], " ") + "\n")
	}
	return picture.String()
}

// rows draws a title, the bar, and columns that rise from an evidence of 1 to the
// bar on a logarithmic scale. Only a column that reaches the bar breaks through it.
func (s curve) rows() []string {
	eighths := []rune(" ▁▂▃▄▅▆▇█")
	const full = 8 * curveRows
	rows := make([]string, 2+curveRows)
	rows[0] = s.title + ": " + evidence(s.now)
	for _, e := range s.sampled(curveColumns) {
		if e >= s.bar {
			rows[1] += "█"
		} else {
			rows[1] += "┄"
		}
		height := max(1, int(full*math.Log(max(1, e))/math.Log(s.bar)))
		for row := range curveRows {
			rows[len(rows)-1-row] += string(eighths[min(max(height-8*row, 0), 8)])
		}
	}
	rows[1] += " bar " + evidence(s.bar)
	return rows
}

func (p *textPage) evidencePlot(c evidencePlot) {
	p.WriteString(c.text(p.paint))
	for _, sentence := range strings.SplitAfter(c.caption.String(), ". ") {
		fmt.Fprintln(p, p.paint(terminal.Dim, "  "+strings.TrimSpace(sentence)))
	}
}

func (p *htmlPage) evidencePlot(c evidencePlot) {
	// Both curves share a logarithmic scale, which ends where evidence is spelled "over a million" and "under 0.01".
	all, bar := slices.Concat(c.curves[0].path, c.curves[1].path), max(c.curves[0].bar, c.curves[1].bar)
	top := min(max(2*bar, slices.Max(all)), max(2*bar, 1e6))
	bottom := max(min(0.5, slices.Min(all)), 0.01)
	p.put(`<div class="figures evidence">`)
	for _, s := range c.curves {
		p.curve(s, bottom, top)
	}
	p.put(`</div>`)
	p.draw(aside(c.caption))
}

func (p *htmlPage) curve(s curve, bottom, top float64) {
	const height, mostPoints = 130.0, 200
	y := func(e float64) float64 { return height * math.Log(top/min(max(e, bottom), top)) / math.Log(top/bottom) }
	values := s.sampled(min(len(s.path), mostPoints))
	var corners strings.Builder
	for i, e := range values {
		fmt.Fprintf(&corners, "%d,%.1f ", i, y(e))
	}
	state := "short of its bar of "
	if s.now >= s.bar {
		state = "has reached its bar of "
	}
	state += evidence(s.bar)
	p.put(`<figure class="%s"><figcaption>%s</figcaption><p class="big">%s <small>%s</small></p>`, s.tone, s.title, evidence(s.now), state)
	p.put(`<svg height="%.0f" role="img" aria-label="%s after each pair of runs">`, height+20, s.title)
	p.put(`<line class="grid" x2="100%%" y1="%.1f" y2="%.1[1]f"/><text x="-4" y="%.1[1]f" dy="4" text-anchor="end">1</text>`, y(1))
	p.put(`<line class="bar" x2="100%%" y1="%.1f" y2="%.1[1]f"/><text y="%.1[1]f" dy="-5">bar: %s</text>`, y(s.bar), evidence(s.bar))
	p.put(`<svg viewBox="0 0 %d %.0f" height="%.0[2]f" preserveAspectRatio="none"><polyline points="%s"/></svg>`, len(values)-1, height, corners.String())
	p.put(`<circle cx="100%%" cy="%.1f" r="4"/>`, y(values[len(values)-1]))
	p.put(`<text y="%.0f">start</text><text x="100%%" y="%.0[1]f" text-anchor="end">after %s</text></svg></figure>`, height+18, count(len(s.path)-1, "pair"))
}
