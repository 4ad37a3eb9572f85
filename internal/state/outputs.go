package state

import (
	"slices"

	"evolve/contracts"
	"evolve/contracts/fault"
)

// An OutputEval is one evaluation of what a skill printed: structure, rule ids
// and digests, and no value but the status and version. It belongs to no run.
type OutputEval struct {
	SchemaVersion int              `json:"schema_version"`
	Skill         string           `json:"skill"`
	Digest        contracts.Digest `json:"skill_sha256,omitzero"`
	By            *contracts.Actor `json:"by,omitzero"`
	Verdict       string           `json:"verdict"` // pass, fail, or error if it could not be evaluated

	Status  string           `json:"status,omitzero"`
	Version string           `json:"skill_version,omitzero"`
	Input   contracts.Digest `json:"input_sha256,omitzero"`
	Output  contracts.Digest `json:"output_sha256,omitzero"`  // of the whole document
	Content contracts.Digest `json:"content_sha256,omitzero"` // of its "output" member, which has no clock in it

	ComparedWith int64           `json:"compared_with"` // the entry that held the baseline; 0 if there was none
	Violations   int             `json:"violations"`
	Regressions  int             `json:"regressions"`
	Findings     []OutputFinding `json:"findings"` // the gravest of them

	// Baseline, if present, is the structure that later outputs are held to.
	// The findings then say what was accepted with it.
	Baseline []OutputField `json:"baseline,omitzero"`
}

// An OutputField is one place in an output's structure, such as
// output.data.rows[].id. A key that is not a plain identifier is # and a digest.
type OutputField struct {
	Path     string   `json:"path"`
	Types    []string `json:"types"`
	Optional bool     `json:"optional,omitzero"` // only some of the objects there have it
}

// An OutputFinding is which rule fired, and where.
type OutputFinding struct {
	Kind     string `json:"kind"`
	Path     string `json:"path"`
	Severity string `json:"severity"`
	Breach   bool   `json:"breach,omitzero"` // of the contract, rather than a change from the baseline
}

// An OutputPlace is where an evaluation stands in its skill's history.
type OutputPlace struct {
	Number int `json:"evaluation"` // from 1
}

// An OutputRecord is a stored OutputEval.
type OutputRecord = Record[OutputEval, OutputPlace]

// Outputs keeps the history and the baselines of skills' outputs. It never
// vetoes; that takes a [Lab] record.
var Outputs = Kind[OutputEval, OutputPlace]{
	Name: "output-eval", Schema: "output-eval",
	keys: func(r OutputRecord) []string {
		keys := []string{"history/" + r.Request.Skill}
		if r.Request.Baseline != nil {
			keys = append(keys, "baseline/"+r.Request.Skill)
		}
		if r.Outcome.Number == 1 {
			keys = append(keys, "first")
		}
		return keys
	},
}

// judgeOutputs takes the same evaluation twice, since each is an observation of
// its own. It insists on the current baseline, so that no change of structure
// gets into the history without the findings that go with it.
func judgeOutputs(s *State, req Request, e OutputEval) (OutputPlace, error) {
	broken := func(f OutputFinding) bool { return f.Breach && f.Severity == "CRITICAL" }
	switch {
	case req.Run != "":
		return OutputPlace{}, fault.Refuse("target-mismatch", "an output evaluation belongs to no run")
	case e.ComparedWith != Outputs.lastSeq(s, "baseline/"+e.Skill):
		return OutputPlace{}, fault.Refuse("baseline-changed", "the baseline of %s was replaced during this evaluation", e.Skill).WithHint("evaluate it again")
	case e.Baseline != nil && (e.Verdict != "pass" || e.Status == "" || slices.ContainsFunc(e.Findings, broken)):
		return OutputPlace{}, fault.Refuse("baseline-invalid", "an output that breaks the contract cannot be a baseline")
	}
	return OutputPlace{len(Outputs.refs(s, "history/"+e.Skill)) + 1}, nil
}

// OutputBaseline returns the evaluation that set the skill's current baseline.
func (s *State) OutputBaseline(skill string) (OutputRecord, bool) {
	return Outputs.last(s, "baseline/"+skill)
}

// OutputHistory returns the skill's latest evaluations, newest first.
func (s *State) OutputHistory(skill string, most int) (records []OutputRecord) {
	for r := range Outputs.newestFirst(s, "history/"+skill) {
		records = append(records, r)
		if len(records) >= most {
			break
		}
	}
	return records
}

// OutputSkills returns the names of the skills whose outputs were ever evaluated.
func (s *State) OutputSkills() (names []string) {
	for _, r := range Outputs.find(s, "first") {
		names = append(names, r.Request.Skill)
	}
	slices.Sort(names)
	return names
}
