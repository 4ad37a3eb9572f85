package outputs

import (
	"time"

	"evolve/contracts"
)

// An Envelope is the lab's own output, which meets the Contract, so that it can
// be chained like any skill's.
type Envelope[Data any] struct {
	Status     string `json:"status"`
	Skill      string `json:"skill_name"`
	Version    string `json:"skill_version"` // of this envelope's layout
	Timestamp  string `json:"timestamp"`
	DurationMS int64  `json:"duration_ms"`
	Tokens     struct {
		Input  int `json:"input"`
		Output int `json:"output"`
		Total  int `json:"total"`
	} `json:"tokens_used"` // the lab calls no model
	Output struct {
		Summary string   `json:"summary"`
		Data    Data     `json:"data"`
		Files   []string `json:"files_created"`
		Next    []string `json:"next_steps"`
	} `json:"output"`
	DryRun    *DryRun               `json:"dry_run_report,omitzero"`
	Authority contracts.NoAuthority `json:"release_authority"`
}

// DryRun is what an evaluation would do.
type DryRun struct {
	Actions []string `json:"actions_that_would_run"`
}

// Wrap puts data in an Envelope, cutting texts to what the Contract allows.
func Wrap[Data any](status, summary string, data Data, next []string, started time.Time) Envelope[Data] {
	e := Envelope[Data]{
		Status: status, Skill: "eval-lab", Version: "0.1.0",
		Timestamp: started.UTC().Format(time.RFC3339), DurationMS: time.Since(started).Milliseconds(),
	}
	if letters := []rune(summary); len(letters) > 500 {
		summary = string(letters[:497]) + "..."
	}
	e.Output.Summary, e.Output.Data, e.Output.Next = summary, data, next[:min(len(next), 5)]
	return e
}
