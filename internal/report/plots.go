package report

import (
	"math"
	"slices"

	"evolve/trials/stats"
)

// The plots place everything by percentages of their width, so they fit any
// screen while their marks and labels keep their size.

func (p *htmlPage) figures(f figures) {
	if f.vote.Cases() == 0 {
		return
	}
	p.put(`<div class="figures">`)
	p.vote(f.vote)
	p.gain(f.gain, f.interval)
	p.put(`</div>`)
}

func (p *htmlPage) vote(v stats.Vote) {
	p.put(`<figure><figcaption>The vote, one for each case</figcaption>`)
	p.put(`<p class="big">%s <small>won</small> %s <small>tied</small> %s <small>lost</small></p>`, number(v.Wins), number(v.Ties), number(v.Losses))
	p.put(`<svg height="24" role="img" aria-label="%s">`, Tally(v))
	x, step := 0.0, 100/float64(v.Cases())
	for i, n := range []int{v.Wins, v.Ties, v.Losses} {
		p.put(`<rect class="%s" x="%.2f%%" y="5" width="%.2f%%" height="14"/>`, []tone{good, neutral, bad}[i], x, float64(n)*step)
		x += float64(n) * step
	}
	const countable = 60 // more cases than this are not worth telling apart
	for i := 1; i < v.Cases() && v.Cases() <= countable; i++ {
		p.put(`<line class="gap" x1="%.2f%%" x2="%.2[1]f%%" y2="24"/>`, float64(i)*step)
	}
	p.put(`</svg></figure>`)
}

func (p *htmlPage) gain(mean float64, interval *stats.Interval) {
	p.put(`<figure><figcaption>Mean gain, with its 95%% interval</figcaption><p class="big">%s <small>points of 100</small></p>`, points(mean))
	if interval != nil {
		reach := max(0.1, math.Ceil(10*max(-interval.Low, interval.High))/10)
		x := func(gain float64) float64 { return 50 + 50*gain/reach }
		shade := neutral
		if interval.Low > 0 || interval.High < 0 {
			shade = toneOf(mean > 0)
		}
		p.put(`<svg height="42" role="img" aria-label="%s to %s points">`, points(interval.Low), points(interval.High))
		p.put(`<line class="grid" x2="100%%" y1="12" y2="12"/><line class="zero" x1="50%%" x2="50%%" y2="24"/>`)
		p.put(`<g class="%s"><line class="interval" x1="%.2f%%" x2="%.2f%%" y1="12" y2="12"/><circle cx="%.2f%%" cy="12" r="6"/></g>`, shade, x(interval.Low), x(interval.High), x(mean))
		p.put(`<text y="38">-%.0f</text><text x="50%%" y="38" text-anchor="middle">0</text><text x="100%%" y="38" text-anchor="end">+%.0[1]f</text></svg>`, 100*reach)
	}
	p.put(`</figure>`)
}

func (p *htmlPage) chart(c chart) {
	p.put(`<h2>Case by case</h2><p class="aside">○ baseline mean, ● candidate mean. Pale bands span single runs: the baseline's above the line, the candidate's below.</p><div class="chart">`)
	for _, s := range c {
		p.put(`<div class="series"><h3>%s</h3><svg height="16" aria-hidden="true">`, s.title)
		p.put(`<text y="12" text-anchor="middle">0</text><text x="50%%" y="12" text-anchor="middle">0.5</text><text x="100%%" y="12" text-anchor="middle">1</text></svg></div>`)
		shown, more := first(s.points, htmlRows)
		for _, pt := range shown {
			p.point(pt)
		}
		p.more(more)
	}
	p.put(`</div>`)
}

func (p *htmlPage) point(pt point) {
	p.put(`<div class="case"><span>%s <i>%s</i></span>`, name(pt.name), pt.remark)
	p.put(`<svg height="26" aria-hidden="true"><line class="grid" y2="26"/><line class="grid" x1="50%%" x2="50%%" y2="26"/><line class="grid" x1="100%%" x2="100%%" y2="26"/>`)
	if len(pt.pairs) == 0 {
		p.put(`</svg></div>`)
		return
	}
	p.spread(pt)
	from, to := 100*pt.mean.Baseline.Float(), 100*pt.mean.Candidate.Float()
	p.put(`<g class="%s"><line class="move" x1="%.1f%%" x2="%.1f%%" y1="13" y2="13"/>`, pt.tone(), from, to)
	p.put(`<circle class="baseline" cx="%.1f%%" cy="13" r="5"/><circle cx="%.1f%%" cy="13" r="4.5"/></g></svg>`, from, to)
	p.put(`<span class="scores">%s <b class="%s">%s</b></span></div>`, scores(pt.mean), pt.tone(), points(pt.gain))
}

// spread shades the range of each arm's single runs: the baseline's above the
// line, the candidate's below it.
func (p *htmlPage) spread(pt point) {
	var arms [2][]float64
	for _, pair := range pt.pairs {
		arms[0], arms[1] = append(arms[0], 100*pair.Baseline.Float()), append(arms[1], 100*pair.Candidate.Float())
	}
	for i, shade := range []tone{neutral, pt.tone()} {
		if low, high := slices.Min(arms[i]), slices.Max(arms[i]); low < high {
			p.put(`<rect class="spread %s" x="%.1f%%" width="%.1f%%" y="%d" height="6"/>`, shade, low, high-low, 7+6*i)
		}
	}
}
