package report

import (
	"math"
	"slices"
	"strings"

	"evolve/internal/evals/compare"
	"evolve/internal/evals/history"
	"evolve/internal/text/plain"
)

// A trend plots the score over the versions. Only HTML shows it, so it never holds
// anything that the words around it do not say.
type trend history.History

func (trend) isBlock() {}

// The plot's frame: its sides in percent of the width, and its top and bottom in pixels.
const trendLeft, trendRight, trendTop, trendBottom = 9.0, 97.0, 10.0, 230.0

// trendAxes place versions and scores in the frame.
type trendAxes struct {
	versions        int
	low, high, tick float64
}

func (a trendAxes) x(version float64) float64 {
	return trendLeft + (trendRight-trendLeft)*(version+0.5)/float64(a.versions)
}

func (a trendAxes) y(score float64) float64 {
	return trendBottom - (trendBottom-trendTop)*(min(max(score, a.low), a.high)-a.low)/(a.high-a.low)
}

// axes take in every score with its noise, and at least twenty points.
func (t trend) axes() trendAxes {
	low, high := 1.0, 0.0
	for _, v := range t.Versions {
		reach := 0.0
		if v.Noise != nil {
			reach = *v.Noise
		}
		if v.Mean != nil {
			low, high = min(low, *v.Mean-reach), max(high, *v.Mean+reach)
		}
		if v.Without != nil {
			low, high = min(low, *v.Without), max(high, *v.Without)
		}
	}
	tick, margin := 0.1, max(0, 0.2-(high-low))/2
	if high-low > 0.6 {
		tick = 0.2
	}
	return trendAxes{
		versions: len(t.Versions), tick: tick,
		low: max(0, math.Floor((low-margin)/tick)*tick), high: min(1, math.Ceil((high+margin)/tick)*tick),
	}
}

func (p *htmlPage) trend(t trend) {
	a := t.axes()
	p.put(`<div class="figures"><figure><figcaption>%s</figcaption><svg height="%.0f" role="img" aria-label="The score of each version">`, t.key(), trendBottom+22)
	for score := a.low; score < a.high+a.tick/2; score += a.tick {
		p.put(`<line class="grid" x1="%.0f%%" x2="100%%" y1="%.1f" y2="%.1[2]f"/>`, trendLeft, a.y(score))
		p.put(`<text x="%.0f%%" dx="-6" y="%.1f" text-anchor="end">%.0f</text>`, trendLeft, a.y(score)+4, 100*score)
	}
	for _, step := range t.Steps {
		from, to := a.x(float64(step.Start)), a.x(float64(step.End))
		p.put(`<rect class="spread %s" x="%.2f%%" width="%.2f%%" y="%.0f" height="%.0f"/>`,
			toneOf(step.Verdict == compare.Better), from, to-from, trendTop, trendBottom-trendTop)
	}
	p.versionMarks(t.Versions, a)
	p.versionLabels(t.Versions, a)
	p.put(`</svg></figure></div>`)
}

func (t trend) key() string {
	key := "The score of each version, out of 100, oldest on the left: ● with its noise as a bar."
	if slices.ContainsFunc(t.Versions, func(v history.Version) bool { return v.Without != nil }) {
		key += " ○ is the score without the skill."
	}
	if len(t.Steps) > 0 {
		key += " Shading marks a real step."
	}
	if slices.ContainsFunc(t.Versions, yardstickChanged) {
		key += " At a dashed line the cases or the model changed."
	}
	return key
}

func yardstickChanged(v history.Version) bool { return v.SuiteChanged || v.ModelChanged }

func (p *htmlPage) versionMarks(versions []history.Version, a trendAxes) {
	radius := min(4, max(1.5, 120/float64(len(versions))))
	for i, v := range versions {
		x := a.x(float64(i))
		if yardstickChanged(v) {
			p.put(`<line class="zero" stroke-dasharray="4 4" x1="%.2f%%" x2="%.2[1]f%%" y1="%.0f" y2="%.0f"/>`, a.x(float64(i)-0.5), trendTop, trendBottom)
		} else if i > 0 && v.Mean != nil && versions[i-1].Mean != nil {
			p.put(`<line class="zero" x1="%.2f%%" x2="%.2f%%" y1="%.1f" y2="%.1f"/>`, a.x(float64(i-1)), x, a.y(*versions[i-1].Mean), a.y(*v.Mean))
		}
		if v.Without != nil {
			p.put(`<circle class="baseline" cx="%.2f%%" cy="%.1f" r="%.1f"/>`, x, a.y(*v.Without), radius)
		}
		if v.Mean == nil {
			continue
		}
		p.put(`<g class="neutral"><title>%s: %s</title>`, plain.Safe(v.Name), outOf100(v.Mean))
		if v.Noise != nil {
			p.put(`<line class="move" opacity=".45" x1="%.2f%%" x2="%.2[1]f%%" y1="%.1f" y2="%.1f"/>`, x, a.y(*v.Mean-*v.Noise), a.y(*v.Mean+*v.Noise))
		}
		p.put(`<circle cx="%.2f%%" cy="%.1f" r="%.1f"/></g>`, x, a.y(*v.Mean), radius)
	}
}

// versionLabels names as many versions as a phone has room for.
func (p *htmlPage) versionLabels(versions []history.Version, a trendAxes) {
	const room, longest = 44, 14 // characters
	// Where all the names begin alike, as in iteration-3, their numbers serve.
	stem, widest := strings.TrimRight(versions[0].Name, "0123456789"), 0
	if slices.ContainsFunc(versions, func(v history.Version) bool { return v.Name == stem || !strings.HasPrefix(v.Name, stem) }) {
		stem = ""
	}
	for _, v := range versions {
		widest = max(widest, min(len(v.Name)-len(stem), longest))
	}
	fits := room / (widest + 2)
	stride := (len(versions) + fits - 1) / fits
	for i := len(versions) - 1; i >= 0; i -= stride {
		p.put(`<text x="%.2f%%" y="%.0f" text-anchor="middle">%s</text>`, a.x(float64(i)), trendBottom+18, clip(plain.Safe(versions[i].Name[len(stem):]), longest))
	}
}
