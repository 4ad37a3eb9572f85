// Package patterns turns receipts into patterns. It is pure: no disk, no clock.
//
// A [Tally] holds the receipts of one source, and a [Pool] counts several into a [Ranking].
package patterns

import "evolve/contracts"

// A Receipt is one redacted observation of behaviour.
type Receipt struct {
	SchemaVersion int              `json:"schema_version"`
	EvidenceID    string           `json:"evidence_id"`
	SourceRunID   string           `json:"source_run_id"`
	SourceKind    string           `json:"source_kind"`
	Producer      contracts.Actor  `json:"producer"`
	Artifact      contracts.Digest `json:"source_artifact_sha256"`
	Signature     Signature        `json:"signature"`
	// FailedChecks makes the receipt evidence of one signature for each of them.
	FailedChecks []string `json:"failed_checks,omitempty"`
	// Score is what a failed run still scored, as in "0.75". Empty is nothing.
	Score string `json:"score,omitzero"`
}

// The source kinds of imported evidence.
const (
	FromEvalResult = "eval-result"
	FromTranscript = "transcript"
)

// An Outcome is how an observed run ended.
type Outcome string

// The outcomes.
const (
	Success   Outcome = "success"
	Failure   Outcome = "failure"
	Recovered Outcome = "recovered"
)

// A Signature says what was observed. Only identical signatures group.
type Signature struct {
	TaskFamily       string  `json:"task_family"`
	Role             string  `json:"role"`
	ModelFamily      string  `json:"model_family"`
	Runtime          string  `json:"runtime"`
	ToolSurface      string  `json:"tool_surface"`
	Environment      string  `json:"environment"`
	Symptom          string  `json:"symptom"`
	ExpectedBehavior string  `json:"expected_behavior"`
	Outcome          Outcome `json:"outcome"`

	// Where an eval was observed, each as an identifier or a digest.
	Case    string           `json:"case,omitzero"`
	Content contracts.Digest `json:"case_sha256,omitzero"` // tells apart two suites that both have a case "1"
	Check   string           `json:"check,omitzero"`
}

// Anywhere returns what was observed, whatever the case and check.
func (s Signature) Anywhere() Signature {
	s.Case, s.Content, s.Check = "", "", ""
	return s
}

// Anywhere returns the receipt without its case, checks and score.
func (r Receipt) Anywhere() Receipt {
	r.Signature, r.FailedChecks, r.Score = r.Signature.Anywhere(), nil, ""
	return r
}

// A Field is one named part of a Signature.
type Field struct {
	Name  string
	Value *string
}

// Fields lists the parts that every signature has, to be read or set by name.
func (s *Signature) Fields() [9]Field {
	return [...]Field{
		{"task_family", &s.TaskFamily}, {"role", &s.Role}, {"model_family", &s.ModelFamily},
		{"runtime", &s.Runtime}, {"tool_surface", &s.ToolSurface}, {"environment", &s.Environment},
		{"symptom", &s.Symptom}, {"expected_behavior", &s.ExpectedBehavior}, {"outcome", (*string)(&s.Outcome)},
	}
}

// BelowThreshold is the symptom of an eval that failed with no error.
const BelowThreshold = "below-threshold"

// Happening says in a word or two what a case does: "passes", "fails", "fails (timeout)".
func (s Signature) Happening() string {
	switch {
	case s.Outcome == Success:
		return "passes"
	case s.Outcome == Recovered:
		return "recovers (" + s.Symptom + ")"
	case s.Symptom == BelowThreshold:
		return "fails"
	}
	return "fails (" + s.Symptom + ")"
}
