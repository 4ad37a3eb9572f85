package report

import (
	"slices"
	"unicode/utf8"

	"evolve/internal/text/plain"
)

// What fits a page's chart.
const (
	htmlCases  = 12   // of a series of many; the rest are folded
	htmlPlots  = 1000 // of one series; the rest have their numbers and no picture
	columnName = 40   // characters of a name beside its plot; a longer one narrows the plot
)

func (p *htmlPage) chart(c chart) {
	p.put(`<h2>Case by case</h2>`)
	p.distribution(c)
	key := say("○ baseline's mean, ● candidate's mean. Pale bands span single runs: the baseline's above, the candidate's below.")
	p.draw(aside(sentences(key, c.note)))
	for _, s := range c.series {
		p.series(s)
	}
}

func (p *htmlPage) series(s series) {
	layout := "chart"
	if slices.ContainsFunc(s.points, func(pt point) bool { return utf8.RuneCountInString(pt.name) > columnName }) {
		layout = "chart long"
	}
	p.put(`<div class="%s"><div class="series"><h3>%s</h3><svg height="16" aria-hidden="true">`, layout, s.title)
	p.put(`<text y="12" text-anchor="middle">0</text><text x="50%%" y="12" text-anchor="middle">0.5</text>`)
	p.put(`<text x="100%%" y="12" text-anchor="middle">1</text></svg></div>`)
	shown, rest := s.shown(htmlCases)
	if len(s.points) <= manyCases {
		shown, rest = s.points, nil
	}
	for _, pt := range shown {
		p.point(pt, true)
	}
	p.folded(len(rest), func() {
		for i, pt := range rest {
			p.point(pt, i < htmlPlots)
		}
	})
	p.put(`</div>`)
}

// point shows a case under its whole name, so that a search of the page finds it.
func (p *htmlPage) point(pt point, plotted bool) {
	p.put(`<div class="case"><span><code>%s</code> <i>%s</i></span>`, plain.Safe(pt.name), pt.remark)
	if len(pt.pairs) > 0 {
		if plotted {
			p.move(pt)
		}
		p.put(`<span class="scores">%s <b class="%s">%s</b></span>`, scores(pt.mean), pt.tone(), points(pt.gain))
	}
	p.put(`</div>`)
}

func (p *htmlPage) move(pt point) {
	p.put(`<svg height="26" aria-hidden="true">`)
	p.spread(pt)
	from, to := 100*pt.mean.Baseline.Float(), 100*pt.mean.Candidate.Float()
	p.put(`<g class="%s"><line class="move" x1="%.1f%%" x2="%.1f%%" y1="13" y2="13"/>`, pt.tone(), from, to)
	p.put(`<circle class="baseline" cx="%.1f%%" cy="13" r="5"/><circle cx="%.1f%%" cy="13" r="4.5"/></g></svg>`, from, to)
}

// spread shades the range of each arm's single runs: the baseline's above the
// line, the candidate's below it.
func (p *htmlPage) spread(pt point) {
	var arms [2][]float64
	for _, pair := range pt.pairs {
		arms[0] = append(arms[0], 100*pair.Baseline.Float())
		arms[1] = append(arms[1], 100*pair.Candidate.Float())
	}
	for i, shade := range []tone{neutral, pt.tone()} {
		if low, high := slices.Min(arms[i]), slices.Max(arms[i]); low < high {
			p.put(`<rect class="spread %s" x="%.1f%%" width="%.1f%%" y="%d" height="6"/>`, shade, low, high-low, 7+6*i)
		}
	}
}

func (p *htmlPage) distribution(c chart) {
	bands, largest := c.distribution()
	if bands == nil {
		return
	}
	const floor, tallest = 110.0, 90.0 // pixels
	p.put(`<figure class="distribution"><figcaption>%s</figcaption><svg height="%.0f" role="img" aria-label="%[1]s">`, c.distributionTitle(), floor+20)
	width := 100 / float64(len(bands))
	for i, b := range bands {
		left := width * float64(i)
		if b.cases > 0 {
			height := max(2, tallest*float64(b.cases)/float64(largest))
			p.put(`<rect class="%s" x="%.2f%%" width="%.2f%%" y="%.1f" height="%.1f"><title>%s</title></rect>`,
				b.tone, left+0.4, width-0.8, floor-height, height, b)
			p.put(`<text class="count" x="%.2f%%" y="%.1f" text-anchor="middle">%s</text>`, left+width/2, floor-height-5, number(b.cases))
		}
		// A band is labelled at its outer edge, and the middle one at its centre.
		switch {
		case b.reach < 0:
			p.put(`<text x="%.2f%%" y="%.0f" text-anchor="middle">%d</text>`, left, floor+16, b.reach)
		case b.reach > 0:
			p.put(`<text x="%.2f%%" y="%.0f" text-anchor="middle">+%d</text>`, left+width, floor+16, b.reach)
		default:
			p.put(`<text x="50%%" y="%.0f" text-anchor="middle">same</text>`, floor+16)
		}
	}
	p.put(`<line class="grid" x2="100%%" y1="%.0f" y2="%.0[1]f"/></svg></figure>`, floor)
}
