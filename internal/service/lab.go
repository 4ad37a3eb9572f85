package service

import (
	"cmp"

	"evolve/contracts"
	"evolve/contracts/skill"
	"evolve/internal/state"
	"evolve/internal/state/lineage"
	"evolve/internal/store"
)

// RecordLab puts the lab's findings about one version of a skill in the ledger.
func (s Session) RecordLab(report state.LabReport) error {
	_, _, err := store.SubmitValue(s.Store, state.Lab, "", report)
	return err
}

// RecordLabOf is RecordLab for findings about a folder. They also go to the version that the folder is a checkout of,
// whose vetoes they are: the one that the ledger knows, or else the one that git would commit.
// It returns that version, if it is another.
func (s Session) RecordLabOf(folder skill.Identity, report state.LabReport) (checkoutOf contracts.Digest, err error) {
	version, err := query(s, func(st *state.State) (contracts.Digest, error) {
		return cmp.Or(lineage.KnownVersionOf(st, folder), folder.WithLF()), nil
	})
	if err != nil {
		return "", err
	}
	editedSince := folder.Digest != report.Digest
	if err := s.RecordLab(report); err != nil || editedSince || version == report.Digest {
		return "", err
	}
	report.Digest = version
	return version, s.RecordLab(report)
}

// RecordOutput adds one evaluation of a skill's output to its history.
func (s Session) RecordOutput(evaluation state.OutputEval) error {
	_, _, err := store.SubmitValue(s.Store, state.Outputs, "", evaluation)
	return err
}
