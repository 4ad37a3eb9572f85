package service

import (
	"evolve/internal/report"
	"evolve/internal/state"
)

// Report gathers all that is known of the target's run.
func (s Session) Report(t Target) (run report.Run, err error) {
	err = s.Store.Read(func(st *state.State) error {
		var c state.Candidate
		if t.Candidate == "" {
			c.Run, err = st.PickRun(t.Run)
		} else {
			c, err = st.PickCandidate(t.Run, t.Candidate)
		}
		if err == nil {
			run = report.Gather(st, c.Run, s.Store.Head())
		}
		return err
	})
	return run, err
}
