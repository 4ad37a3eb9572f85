package trials

import (
	"time"

	"evolve/contracts"
)

// A Measurement is a batch of pairs from an eval tool's results.
type Measurement struct {
	SchemaVersion int             `json:"schema_version"`
	ID            string          `json:"result_id"`
	CandidateID   string          `json:"candidate_id"`
	Phase         Phase           `json:"phase,omitzero"` // only a label in a sequential test
	Reviewer      contracts.Actor `json:"reviewer"`       // who made the runs
	Arms          ArmNames        `json:"arms,omitzero"`
	Provenance    Provenance      `json:"provenance,omitzero"` // Checked, or empty
	Pairs         []MeasuredPair  `json:"pairs"`
}

// ArmNames are what the source called its arms, where it named them.
type ArmNames struct {
	Baseline  string `json:"baseline,omitzero"`
	Candidate string `json:"candidate,omitzero"`
}

// A Provenance says how well it is known which skill a run ran, and when.
type Provenance string

// The provenances.
const (
	// Checked runs were made by the lab, of a skill that it hashed itself. Under
	// rules 1 it is enough that every row states a date and a skill digest.
	Checked Provenance = "checked"
	// Asserted runs rest on the word of whoever recorded them.
	Asserted Provenance = "asserted"
)

// A MeasuredPair is one run of a case on each arm.
type MeasuredPair struct {
	TestID    string `json:"test_id"`
	Baseline  Row    `json:"baseline"`
	Candidate Row    `json:"candidate"`
}

// Runs returns how many of the pair's two runs were made.
func (p MeasuredPair) Runs() int {
	if p.Baseline.Error == Absent || p.Candidate.Error == Absent {
		return 1
	}
	return 2
}

// A Row is one run of one case, as the ledger keeps it. What the source did not
// say is empty.
type Row struct {
	ID string `json:"row"`
	// Slot tells a row with no run id from the others of its arm, in a table that grows.
	Slot string `json:"slot,omitzero"`
	Score
	Spend
	Passed        *bool            `json:"passed,omitzero"` // the tool's verdict, where a full score is not the mark
	Symptom       string           `json:"symptom,omitzero"`
	Checks        map[string]bool  `json:"checks,omitempty"` // whether each passed, by identifier or digest
	Case          contracts.Digest `json:"case_sha256,omitzero"`
	Model         string           `json:"model,omitzero"`
	Runtime       string           `json:"runtime,omitzero"`
	ModelFamily   string           `json:"model_family,omitzero"`
	RuntimeFamily string           `json:"runtime_family,omitzero"`
	Skill         contracts.Digest `json:"skill_sha256,omitzero"`
	Time          time.Time        `json:"time,omitzero"`
	Cached        bool             `json:"cached,omitzero"`
}

// Lost counts the runs that never reached the task, or are absent, on each arm.
type Lost struct {
	Baseline  int `json:"baseline"`
	Candidate int `json:"candidate"`
}

// Add counts the lost runs of one pair.
func (l *Lost) Add(pair MeasuredPair) {
	if pair.Baseline.Lost() {
		l.Baseline++
	}
	if pair.Candidate.Lost() {
		l.Candidate++
	}
}
