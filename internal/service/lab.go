package service

import (
	"evolve/internal/state"
	"evolve/internal/store"
)

// RecordLab puts the lab's findings about one version of a skill in the ledger.
func (s Session) RecordLab(report state.LabReport) error {
	_, _, err := store.SubmitValue(s.Store, state.Lab, "", report)
	return err
}

// OutputBaseline returns what a skill's output is compared with: the zero record,
// if nothing has been made its baseline.
func (s Session) OutputBaseline(skillName string) (baseline state.OutputRecord, err error) {
	err = s.Store.Read(func(st *state.State) error {
		baseline, _ = st.OutputBaseline(skillName)
		return nil
	})
	return baseline, err
}

// RecordOutput adds one evaluation of a skill's output to its history.
func (s Session) RecordOutput(evaluation state.OutputEval) error {
	_, _, err := store.SubmitValue(s.Store, state.Outputs, "", evaluation)
	return err
}
