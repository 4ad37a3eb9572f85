package history

import "slices"

// A test says that the score moved near a cut. Whether that was a jump or a slope, and
// from where to where, is only an estimate: the line that fits the versions best.

// A levels is each version's score, moving only as what it shares with the last did.
type levels struct {
	*timeline
	at []float64
}

// shape gives the steps of an era their ends and sizes. Slopes that meet are one step.
func (t *timeline) shape(era stretch, steps []Step) []Step {
	l := levels{t, make([]float64, era.to)}
	for i := era.from + 1; i < era.to; i++ {
		l.at[i] = l.at[i-1]
		if change := t.versions[i].Change; change != nil {
			l.at[i] += *change
		}
	}
	var shaped []Step
	for i, step := range steps {
		l.fit(&step, era.around(steps, i, func(s Step) stretch { return stretch{s.cut, s.cut} }))
		last := len(shaped) - 1
		for ; last >= 0 && step.continues(shaped[last]); last-- {
			step, shaped = joined(shaped[last], step), shaped[:last]
		}
		if last >= 0 {
			step.Start = max(step.Start, shaped[last].End)
		}
		shaped = append(shaped, step)
	}
	between := func(i int) stretch {
		return era.around(shaped, i, func(s Step) stretch { return stretch{s.Start + 1, s.End} })
	}
	for i := range shaped {
		l.fit(&shaped[i], between(i))
	}
	for i := range shaped {
		step, room := &shaped[i], between(i)
		step.Gain = rounded(l.mean(step.End, room.to) - l.mean(room.from, step.Start+1))
		step.From, step.To = t.versions[step.Start].Name, t.versions[step.End].Name
	}
	return shaped
}

// around returns the part of an era between the i-th step's neighbours, given the versions that each takes up.
func (s stretch) around(steps []Step, i int, takes func(Step) stretch) stretch {
	if i > 0 {
		s.from = takes(steps[i-1]).to
	}
	if i+1 < len(steps) {
		s.to = takes(steps[i+1]).from
	}
	return s
}

// continues reports whether a step goes on about where an earlier one ends, as part of one slope.
func (s Step) continues(earlier Step) bool {
	bothJumps := s.End == s.Start+1 && earlier.End == earlier.Start+1
	return s.Verdict == earlier.Verdict && s.Start <= earlier.End+1 && !bothJumps
}

// joined keeps the evidence of the clearer one.
func joined(first, second Step) Step {
	clearer := first
	if second.P < first.P {
		clearer = second
	}
	clearer.Start, clearer.End = first.Start, second.End
	return clearer
}

// fit moves each end of a step in turn to where it fits best, among the versions that have a score.
func (l levels) fit(step *Step, room stretch) {
	var starts, ends []int
	for i := room.from; i < room.to; i++ {
		switch {
		case l.versions[i].Mean == nil:
		case i < step.cut:
			starts = append(starts, i)
		default:
			ends = append(ends, i)
		}
	}
	step.Start, step.End = slices.Max(starts), slices.Min(ends) // the test had runs on both sides
	// A slope must fit better than a jump by more than noise would make it.
	var toll float64
	if noise := l.versions[step.End].Noise; noise != nil {
		toll = *noise * *noise
	}
	least := l.misfit(room, step.Start, step.End) - toll - 1e-12
	for improved := true; improved; {
		improved = false
		try := func(start, end int) {
			if misfit := l.misfit(room, start, end); misfit < least {
				step.Start, step.End, least, improved = start, end, misfit, true
			}
		}
		for i := range min(len(starts), len(ends)) {
			try(starts[len(starts)-1-i], ends[i])
		}
		for _, start := range starts {
			try(start, step.End)
		}
		for _, end := range ends {
			try(step.Start, end)
		}
	}
}

// misfit returns the squared error of a line that is level up to start, and again from end.
func (l levels) misfit(room stretch, start, end int) (squares float64) {
	low, high := l.mean(room.from, start+1), l.mean(end, room.to)
	for i := room.from; i < room.to; i++ {
		if l.versions[i].Mean != nil {
			climbed := min(max(float64(i-start)/float64(end-start), 0), 1)
			miss := l.at[i] - low - climbed*(high-low)
			squares += miss * miss
		}
	}
	return squares
}

func (l levels) mean(from, to int) float64 {
	var all average
	for i := from; i < to; i++ {
		if l.versions[i].Mean != nil {
			all.add(l.at[i])
		}
	}
	return all.mean()
}
