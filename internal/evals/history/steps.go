package history

import (
	"cmp"
	"math"
	"slices"

	"evolve/internal/evals/compare"
	"evolve/trials/stats"
)

// A Step is a move of the score that is more than noise.
type Step struct {
	From    string          `json:"from"` // the last version at the old level
	To      string          `json:"to"`   // the first at the new
	Verdict compare.Verdict `json:"verdict"`
	Gain    float64         `json:"gain"` // from level to level, on what the versions share

	// The comparison that showed it.
	Before [2]string `json:"before"` // the first and last version on that side
	After  [2]string `json:"after"`
	stats.Vote
	P float64 `json:"p_value"` // of that one look

	Start int `json:"-"` // the places of From and To
	End   int `json:"-"`
	cut   int
}

// steps finds the real steps, and counts the looks that it may take. Each look is
// `compare` at alpha over twice that count, so a history in which nothing changed
// shows a step, in either direction, at most alpha of the time.
func (t *timeline) steps(alpha stats.Ratio) (steps []Step, looked int) {
	var eras []stretch
	var looks []look
	from := 0
	for _, to := range append(slices.Clone(t.eras), len(t.versions)) {
		era := stretch{from, to}
		eras, looks, from = append(eras, era), append(looks, era.looks()...), to
	}
	if len(looks) == 0 {
		return nil, 0
	}
	s := search{timeline: t, alpha: alpha.Scale(1, 2*len(looks))}
	bar := -stats.Quantile(s.alpha.Float())
	s.leastZ = bar - 1 // z is only rough
	t.weigh(looks)
	if factor := restlessness(looks); factor > 1 {
		s.leastZ = bar * factor
	}
	for _, era := range eras {
		steps = append(steps, t.shape(era, s.within(era))...)
	}
	return steps, len(looks)
}

type search struct {
	*timeline
	alpha  stats.Ratio // for one look, in one direction
	leastZ float64
}

// within cuts a stretch at its clearest step, and then searches each part alone.
func (s search) within(part stretch) []Step {
	looks := part.looks()
	s.weigh(looks)
	looks = slices.DeleteFunc(looks, func(l look) bool { return math.Abs(l.z) < s.leastZ })
	slices.SortStableFunc(looks, func(a, b look) int { return cmp.Compare(math.Abs(b.z), math.Abs(a.z)) })
	for len(looks) > 0 {
		tried := looks[0]
		if step, ok := s.test(tried); ok {
			return slices.Concat(s.within(stretch{part.from, tried.cut}), []Step{step}, s.within(stretch{tried.cut, part.to}))
		}
		looks = slices.DeleteFunc(looks, tried.resembles)
	}
	return nil
}

// resembles reports whether two looks set mostly the same runs against each other.
func (l look) resembles(other look) bool {
	return l.width == other.width && 2*max(l.cut-other.cut, other.cut-l.cut) <= l.width
}

func (s search) test(l look) (Step, bool) {
	before, after := stretch{l.from, l.cut}, stretch{l.cut, l.to}
	c, err := compare.Arms(s.pool(before, after), s.pool(after, before), compare.Options{Alpha: s.alpha})
	if err != nil || c.Verdict == compare.Unclear { // sides that cannot be compared show no step
		return Step{}, false
	}
	ends := func(side stretch) [2]string { return [2]string{s.versions[side.from].Name, s.versions[side.to-1].Name} }
	return Step{Verdict: c.Verdict, Before: ends(before), After: ends(after), Vote: c.Vote, P: min(c.P, c.PWorse), cut: l.cut}, true
}
