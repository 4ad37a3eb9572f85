// Package patterns turns receipts into patterns. It is pure: no disk, no clock.
package patterns

import (
	"cmp"

	"evolve/contracts"
)

// A Receipt is one redacted observation of behaviour.
type Receipt struct {
	SchemaVersion int              `json:"schema_version"`
	EvidenceID    string           `json:"evidence_id"`
	SourceRunID   string           `json:"source_run_id"`
	SourceKind    string           `json:"source_kind"`
	Producer      contracts.Actor  `json:"producer"`
	Artifact      contracts.Digest `json:"source_artifact_sha256"`
	Signature     Signature        `json:"signature"`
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
}

// EvalSignature returns the signature of one run of an eval. It is coarse, so that
// two producers' evidence does group. errorClass is empty if the run had no error.
func EvalSignature(skill, modelFamily, runtime string, passed bool, errorClass string) Signature {
	s := Signature{
		TaskFamily: skill, Role: "agent", ModelFamily: modelFamily, Runtime: runtime, ToolSurface: "any", Environment: "eval",
		Symptom: cmp.Or(errorClass, "below-threshold"), ExpectedBehavior: "passes-evals", Outcome: Failure,
	}
	if passed {
		s.Symptom, s.Outcome = "none", Success
	}
	return s
}

// A Field is one named part of a Signature.
type Field struct {
	Name  string
	Value *string
}

// Fields lists the parts of s, to be read or set by name.
func (s *Signature) Fields() [9]Field {
	return [...]Field{
		{"task_family", &s.TaskFamily}, {"role", &s.Role}, {"model_family", &s.ModelFamily},
		{"runtime", &s.Runtime}, {"tool_surface", &s.ToolSurface}, {"environment", &s.Environment},
		{"symptom", &s.Symptom}, {"expected_behavior", &s.ExpectedBehavior}, {"outcome", (*string)(&s.Outcome)},
	}
}
