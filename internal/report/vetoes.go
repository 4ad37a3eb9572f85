package report

import (
	"slices"

	"evolve/trials"
)

// brokeCase reports whether the veto's subject is a case.
func brokeCase(v trials.Veto) bool { return !v.FromOutside() && v.Reason != trials.FoundWorse }

func brokeCases(a trials.Assessment) bool { return slices.ContainsFunc(a.Vetoes, brokeCase) }

// vetoSummary says in one sentence what broke.
func vetoSummary(a trials.Assessment) line {
	var broken []string
	for _, v := range a.Vetoes {
		if brokeCase(v) {
			broken = append(broken, v.Subject)
		}
	}
	slices.Sort(broken)
	if len(broken) > 0 {
		return say("The candidate broke %v.", casesNamed(slices.Compact(broken)))
	}
	return say("The candidate is vetoed: %v.", vetoWords(a.Vetoes[0], nil))
}

func vetoes(a trials.Assessment) (found list) {
	measured := map[string]line{}
	for _, c := range a.Cases {
		if c.Broken {
			measured[c.ID] = scoresOf(c)
		}
	}
	for _, veto := range a.Vetoes {
		found = append(found, item{bad, vetoWords(veto, measured[veto.Subject])})
	}
	return found
}

func lateVetoes(late []trials.Veto) (found list) {
	for _, veto := range late {
		found = append(found, item{bad, vetoWords(veto, nil)})
	}
	return found
}

// vetoWords says what happened. measured is what a broken case scored.
func vetoWords(v trials.Veto, measured line) line {
	subject := name(v.Subject)
	switch v.Reason {
	case trials.AttributableRegression, trials.CaseBroken:
		return say("the change made case %v worse%v", subject, measured)
	case trials.PreservationRegression:
		return say("case %v had to keep working, and did not%v", subject, measured)
	case trials.FoundWorse:
		return say("the scores fell across the suite, by more than chance explains")
	case trials.TrialCriticalVeto:
		return say("the reviewer of blind trial %v found a critical failure", subject)
	case trials.TrialRegression:
		return say("it clearly lost blind trial %v", subject)
	case trials.LabVeto:
		return say("a safety check of its files found %v, which the baseline does not have", subject)
	}
	return say("%v (%v)", v.Reason, subject)
}
