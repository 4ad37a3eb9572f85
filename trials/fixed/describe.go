package fixed

import (
	"slices"

	"evolve/trials"
	"evolve/trials/stats"
)

// describe adds what was measured, case by case and phase by phase.
func (p *Progress) describe(a *trials.Assessment) {
	vetoed := map[string]bool{}
	for _, veto := range p.vetoes {
		vetoed[veto.Subject] = true
	}
	scores := func(c *caseLog, slots []slot) trials.CaseScores {
		s := trials.CaseScores{ID: c.ID, Suspected: c.suspected, Broken: vetoed[c.ID]}
		for _, slot := range slots {
			for _, t := range slot.tries {
				s.Add(t.baseline, t.candidate)
			}
		}
		return s
	}
	extra := trials.Group{Title: "Extra pairs, to check a fall"}
	for _, c := range p.cases {
		a.Cases = append(a.Cases, scores(c, c.slots()))
		if slices.ContainsFunc(c.extra, func(s slot) bool { return len(s.tries) > 0 }) {
			extra.Cases = append(extra.Cases, scores(c, c.extra))
		}
	}
	group := func(title string, phase trials.Phase, kind trials.Kind) trials.Group {
		g := trials.Group{Title: title}
		for _, c := range p.cases {
			if c.Kind == kind {
				g.Cases = append(g.Cases, scores(c, c.planned[phase]))
			}
		}
		return g
	}
	a.Groups = []trials.Group{
		group("Cases that the edit targets", trials.InitialPhase, Targeted),
		group("Cases that must keep working", trials.InitialPhase, Preservation),
		group("Fresh cases, to confirm it", trials.ConfirmationPhase, Confirmation),
		group("Cases that must keep working, again", trials.ConfirmationPhase, Preservation),
		extra,
	}
	var gains []stats.Ratio
	for _, mean := range trials.CaseMeans(a.Cases) {
		gains = append(gains, mean.Gain())
	}
	if interval, ok := stats.MeanInterval(gains); ok {
		a.Interval = &interval
	}
}
