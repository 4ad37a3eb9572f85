package state

import (
	"slices"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/trials"
)

// A LabReport is what a tool of evolve-lab found in one version of a skill. It
// belongs to no run: it follows the digest into all of them.
type LabReport struct {
	SchemaVersion int              `json:"schema_version"`
	Tool          string           `json:"tool"` // check or outputs
	Skill         string           `json:"skill"`
	Digest        contracts.Digest `json:"skill_sha256"`
	Verdict       string           `json:"verdict"`
	Findings      []LabFinding     `json:"findings"`
}

// A LabFinding is how often one rule fired.
type LabFinding struct {
	RuleID string `json:"rule_id"`
	// Subject is an optional digest of what the rule fired on, so that swapping
	// one fault for another of the same rule still counts as new.
	Subject  contracts.Digest `json:"subject_sha256,omitzero"`
	Count    int              `json:"count"`
	Blocking bool             `json:"blocking"` // a safety error or a CRITICAL finding
}

// A LabRecord is a stored LabReport.
type LabRecord = Record[LabReport, struct{}]

// Lab records a lab result. It can veto a candidate, and never speaks for one: a
// static check that passes is no evidence of behaviour.
var Lab = Kind[LabReport, struct{}]{
	Name: "lab", Schema: "lab-report",
	keys: func(r LabRecord) []string { return []string{string(r.Request.Digest)} },
}

func judgeLab(s *State, req Request, report LabReport) (struct{}, error) {
	if req.Run != "" {
		return struct{}{}, fault.Refuse("target-mismatch", "a lab record belongs to no run")
	}
	if latest, ok := s.latestLab(report.Digest, report.Tool); ok && latest.asks(report) {
		return latest.again()
	}
	return struct{}{}, nil
}

// LabRecords returns the lab's records of one digest, oldest first.
func (s *State) LabRecords(digest contracts.Digest) []LabRecord { return Lab.find(s, string(digest)) }

func (s *State) latestLab(digest contracts.Digest, tool string) (LabRecord, bool) {
	for r := range Lab.newestFirst(s, string(digest)) {
		if r.Request.Tool == tool {
			return r, true
		}
	}
	return LabRecord{}, false
}

// labVetoes lists the blocking findings in any record of the candidate that the
// baseline's latest record lacks. A later, cleaner record erases nothing.
func (s *State) labVetoes(c Candidate) (vetoes []trials.Veto) {
	for _, r := range s.LabRecords(c.Digest) {
		baseline, _ := s.latestLab(c.Run.Contract.Baseline, r.Request.Tool)
		for _, f := range r.Request.Findings {
			inherited := slices.ContainsFunc(baseline.Request.Findings, func(b LabFinding) bool {
				return b.Blocking && b.RuleID == f.RuleID && b.Subject == f.Subject && b.Count >= f.Count
			})
			veto := trials.Veto{Reason: trials.LabVeto, Subject: f.RuleID}
			if f.Blocking && !inherited && !slices.Contains(vetoes, veto) {
				vetoes = append(vetoes, veto)
			}
		}
	}
	return vetoes
}
