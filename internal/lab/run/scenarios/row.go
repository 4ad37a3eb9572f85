package scenarios

import (
	"time"

	"evolve/internal/lab/run"
	"evolve/internal/lab/run/suites"
	"evolve/trials"
)

// The statuses of a Row.
const (
	Valid   = "VALID"
	Invalid = "INVALID_TRIAL" // unscored: neither a pass nor a fail
)

// A Row is one run as a Summary gives it.
type Row struct {
	Scenario string       `json:"scenario_id"`
	Arm      string       `json:"arm"`
	Repeat   int          `json:"trial"`
	Phase    trials.Phase `json:"phase,omitzero"` // under a plan
	Status   string       `json:"status"`
	suites.Grade
	Opened   *bool             `json:"opened_skill"`
	Run      string            `json:"run"`
	Time     time.Time         `json:"time"` // when it started
	Seconds  float64           `json:"latency_sec"`
	Model    string            `json:"model,omitzero"`
	Tokens   *int64            `json:"token_usage"`
	Cost     *float64          `json:"cost_usd,omitzero"`
	ExitCode int               `json:"exit_code"`
	Error    trials.ErrorClass `json:"error,omitzero"`
	Detail   string            `json:"error_message,omitzero"`
	Reply    string            `json:"raw_response"`
}

func rowOf(o run.Record) Row {
	t := Row{
		Scenario: o.Case, Arm: o.Arm, Repeat: o.Repeat, Phase: o.Phase, Status: Invalid, Opened: o.Opened,
		Run: o.Run, Time: o.Time, Seconds: o.Seconds, Model: o.Model, Tokens: o.Tokens, Cost: o.Cost,
		ExitCode: o.ExitCode, Error: o.Error, Detail: o.Detail, Reply: o.Reply,
	}
	if o.Error == "" {
		t.Status, t.Grade = Valid, *o.Verdicts[0].Markers
	}
	return t
}
