package fixed

import (
	"slices"

	"evolve/trials"
)

// Owed lists the pairs still to run, phase by phase. A fixed plan has an end of
// its own, so it takes no bound.
func (p *Progress) Owed(trials.Budget) (owed []trials.Owed) {
	for _, c := range p.cases {
		owed = append(owed, c.owed()...)
	}
	slices.SortStableFunc(owed, func(a, b trials.Owed) int {
		return slices.Index(phases[:], a.Phase) - slices.Index(phases[:], b.Phase)
	})
	return owed
}

func (c *caseLog) owed() (owed []trials.Owed) {
	add := func(phase trials.Phase, slots []slot, why string) {
		for _, s := range slots {
			if s.closed {
				continue
			}
			o := trials.Owed{Phase: phase, TestID: c.ID, Repeat: c.tries + len(owed) + 1, Why: why}
			if len(s.tries) > 0 {
				o.Why = trials.WhyRerun
			}
			owed = append(owed, o)
		}
	}
	for _, phase := range phases {
		add(phase, c.planned[phase], trials.WhyPlanned)
	}
	if c.suspected && c.Kind == Targeted {
		add(trials.InitialPhase, c.extra, trials.WhySuspected)
	} else if c.suspected {
		add(trials.ConfirmationPhase, c.extra, trials.WhySuspected)
	}
	return owed
}
