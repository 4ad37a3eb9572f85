package blind

import (
	"strconv"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/schemas"
)

// A Spec is a trial as its maker knows it, with every answer under its arm's name.
type Spec struct {
	TrialID           string           `json:"trial_id"`
	Skill             string           `json:"target_skill"`
	BaselineProposer  contracts.Actor  `json:"baseline_proposer"`
	CandidateProposer contracts.Actor  `json:"candidate_proposer"`
	Condition         contracts.Digest `json:"condition_sha256"`
	OutcomeTrial      *bool            `json:"outcome_trial,omitzero"` // nil if the spec does not say
	Panel             Reviewers        `json:"panel,omitzero"`
	Cases             []Case           `json:"cases"`

	// Evened says that every text has been through [Even], which spares a search for what that removes.
	Evened bool `json:"-"`
}

// A Task is the part of a case that both arms were given.
type Task struct {
	ID       string `json:"case_id"`
	Type     string `json:"case_type"`
	Prompt   string `json:"prompt"`
	Expected string `json:"expected_behavior"`
}

// CaseTypes lists the values of a Task's Type.
func CaseTypes() []string { return []string{"persistence", "topic-switch", "stop", "comprehension"} }

// A Case is a task with both answers and, in an outcome trial, the digests of
// what each arm produced.
type Case struct {
	Task
	BaselineAnswer    string           `json:"baseline_answer"`
	CandidateAnswer   string           `json:"candidate_answer"`
	BaselineArtifact  contracts.Digest `json:"baseline_artifact_sha256,omitzero"`
	CandidateArtifact contracts.Digest `json:"candidate_artifact_sha256,omitzero"`
}

func (c Case) answers() Arms[string] { return Arms[string]{c.BaselineAnswer, c.CandidateAnswer} }

// IsOutcomeTrial reports whether the arms' artifacts are judged too.
func (s *Spec) IsOutcomeTrial() bool { return s.OutcomeTrial != nil && *s.OutcomeTrial }

// ReadSpec reads a spec. Keys that it does not know are ignored.
func ReadSpec(text []byte) (*Spec, error) {
	spec := new(Spec)
	if err := schemas.Get("trial-spec").Decode(text, spec); err != nil {
		return nil, err
	}
	seen := make(map[string]bool, len(spec.Cases))
	for i, c := range spec.Cases {
		at := func(field string) place { return place{text, []string{"cases", strconv.Itoa(i), field}} }
		switch {
		case seen[c.ID]:
			return nil, at("case_id").refuse("duplicate-case", "repeats an earlier case's id")
		case spec.IsOutcomeTrial() && c.BaselineArtifact == "":
			return nil, at("baseline_artifact_sha256").refuse("schema-value", "is missing, and an outcome trial needs it")
		case spec.IsOutcomeTrial() && c.CandidateArtifact == "":
			return nil, at("candidate_artifact_sha256").refuse("schema-value", "is missing, and an outcome trial needs it")
		case spec.OutcomeTrial == nil && c.BaselineArtifact+c.CandidateArtifact != "":
			// Otherwise a misspelt outcome_trial would quietly make an easier trial.
			return nil, place{text, []string{"outcome_trial"}}.refuse("schema-keys", "is missing, though the cases have artifact digests").
				WithHint("set it to true to freeze those digests, or to false to ignore them")
		}
		seen[c.ID] = true
	}
	return spec, nil
}

// A place is a field of a JSON file, for messages.
type place struct {
	text []byte // nil if the value was not read from a file
	path []string
}

func (p place) in(keys ...string) place {
	return place{p.text, append(p.path[:len(p.path):len(p.path)], keys...)}
}

func (p place) refuse(code, format string, args ...any) *fault.Error {
	f := fault.Refuse(code, format, args...).In(schemas.FieldName(p.path))
	if p.text != nil {
		f.Line = schemas.LineOf(p.text, p.path)
	}
	return f
}

// Distinct counts the cases in which the arms differ. The rest can only tie.
func (s *Spec) Distinct() int {
	n := 0
	for _, c := range s.Cases {
		if c.BaselineAnswer != c.CandidateAnswer || s.IsOutcomeTrial() && c.BaselineArtifact != c.CandidateArtifact {
			n++
		}
	}
	return n
}
