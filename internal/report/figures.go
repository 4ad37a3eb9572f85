package report

import (
	"cmp"
	"math"

	"evolve/trials/stats"
)

// figures draws how many cases moved each way, and the mean gain. Only HTML shows
// it, so it never holds anything that the words and the chart do not say. Like every
// plot it places things by percentages, so it fits any screen while its labels keep their size.
type figures struct {
	moved    stats.Vote
	gain     float64
	interval *stats.Interval
}

func (figures) isBlock() {}

func (p *htmlPage) figures(f figures) {
	if f.moved.Cases() == 0 {
		return
	}
	p.put(`<div class="figures">`)
	p.moved(f.moved)
	p.gain(f.gain, f.interval)
	p.put(`</div>`)
}

func (p *htmlPage) moved(v stats.Vote) {
	p.put(`<figure><figcaption>The candidate's score on %s</figcaption>`, count(v.Cases(), "case"))
	p.put(`<p class="big">%s&nbsp;<small>higher</small> %s&nbsp;<small>the same</small> %s&nbsp;<small>lower</small></p>`,
		number(v.Wins), number(v.Ties), number(v.Losses))
	p.put(`<svg height="24" aria-hidden="true">`)
	x, step := 0.0, 100/float64(v.Cases())
	for i, n := range []int{v.Wins, v.Ties, v.Losses} {
		p.put(`<rect class="%s" x="%.2f%%" y="5" width="%.2f%%" height="14"/>`, toneOfSign(1-i), x, float64(n)*step)
		x += float64(n) * step
	}
	const countable = 60 // more cases than this are not worth telling apart
	for i := 1; i < v.Cases() && v.Cases() <= countable; i++ {
		p.put(`<line class="gap" x1="%.2f%%" x2="%.2[1]f%%" y2="24"/>`, float64(i)*step)
	}
	p.put(`</svg></figure>`)
}

func (p *htmlPage) gain(mean float64, interval *stats.Interval) {
	caption := "Mean gain"
	if interval != nil {
		caption += ", and the range that it may truly lie in"
	}
	p.put(`<figure><figcaption>%s</figcaption><p class="big">%s <small>points of 100</small></p>`, caption, points(mean))
	if interval != nil {
		reach := max(0.1, math.Ceil(10*max(-interval.Low, interval.High, math.Abs(mean)))/10)
		x := func(gain float64) float64 { return 50 + 50*gain/reach }
		shade := neutral
		if interval.Low > 0 || interval.High < 0 {
			shade = toneOfSign(cmp.Compare(interval.Low, 0))
		}
		p.put(`<svg height="42" role="img" aria-label="%s to %s points">`, points(interval.Low), points(interval.High))
		p.put(`<line class="grid" x2="100%%" y1="12" y2="12"/><line class="zero" x1="50%%" x2="50%%" y2="24"/>`)
		p.put(`<g class="%s"><line class="interval" x1="%.2f%%" x2="%.2f%%" y1="12" y2="12"/>`, shade, x(interval.Low), x(interval.High))
		p.put(`<circle cx="%.2f%%" cy="12" r="6"/></g>`, x(mean))
		p.put(`<text y="38">-%.0f</text><text x="50%%" y="38" text-anchor="middle">0</text>`, 100*reach)
		p.put(`<text x="100%%" y="38" text-anchor="end">+%.0f</text></svg>`, 100*reach)
	}
	p.put(`</figure>`)
}
