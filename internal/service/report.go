package service

import (
	"slices"

	"evolve/internal/report"
	"evolve/internal/state"
)

// Report gathers all that is known of the target's run.
func (s Session) Report(t Target) (run report.RunReport, err error) {
	err = s.Store.Read(func(st *state.State) error {
		var c state.Candidate
		if t.Candidate == "" {
			c.Run, err = st.PickRun(t.Run)
		} else {
			c, err = st.PickCandidate(t.Run, t.Candidate)
		}
		if err == nil {
			run = report.Gather(st, c.Run, s.Store.Head())
			run.Only = c.ID
		}
		return err
	})
	return run, err
}

// StepsAfterReport returns the next steps for a run's latest work, or for one
// candidate, but for the step just taken.
func (s Session) StepsAfterReport(run report.RunReport, candidate string) ([]string, error) {
	if candidate == "" && len(run.Candidates) > 0 {
		candidate = run.Candidates[0].ID
	}
	steps, err := s.steps(Target{Run: run.Run.Run, Candidate: candidate})
	steps = slices.DeleteFunc(steps, func(step Step) bool { return step.Verb == "report" })
	if len(steps) == 0 {
		steps = []Step{{Verb: "validate"}}
	}
	return s.commands(steps...), err
}
