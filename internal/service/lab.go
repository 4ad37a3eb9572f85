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

// RecordOutput adds one evaluation of a skill's output to its history.
func (s Session) RecordOutput(evaluation state.OutputEval) error {
	_, _, err := store.SubmitValue(s.Store, state.Outputs, "", evaluation)
	return err
}
