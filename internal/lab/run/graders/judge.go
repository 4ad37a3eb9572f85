package graders

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"evolve/internal/cli"
	"evolve/internal/files/stream"
	"evolve/internal/lab/run/agents"
	"evolve/internal/lab/run/proc"
	"evolve/internal/lab/run/proc/complaint"
	"evolve/trials"
)

// A Judge says which checks in words are true of a run. If it gives no ruling on
// every check, the error is a *Failure, and the run is lost.
type Judge interface {
	Rule(context.Context, Exhibit) (Ruling, error)
}

// JudgeOptions choose a judge: an agent and its model, or a command.
type JudgeOptions struct {
	Agent   agents.Options // its Access is ignored
	Model   string
	Command string
	Timeout time.Duration
}

// NewJudge sets up a judge. One that is an agent works in folders under scratch.
func NewJudge(o JudgeOptions, scratch string) (Judge, error) {
	if o.Command != "" {
		return CommandJudge{Line: o.Command, Timeout: o.Timeout}, nil
	}
	if name := strings.ToLower(o.Agent.Name); name != agents.Claude && name != agents.Codex {
		return nil, cli.Usage("checks in words need a judge: --judge claude, --judge codex or --judge-run CMD")
	}
	o.Agent.Access = agents.Read
	harness, err := agents.New(o.Agent)
	return AgentJudge{Harness: harness, Model: o.Model, Timeout: o.Timeout, Scratch: scratch}, err
}

// An Exhibit is all that a judge is shown.
type Exhibit struct {
	Prompt   string   `json:"prompt"`
	Expected string   `json:"expected_output"`
	Checks   []string `json:"checks"`
	Reply    string   `json:"reply"`
	WorkDir  string   `json:"work_dir"` // a copy of the run's, as it left it
	Produced []File   `json:"files"`
	Account
}

// A Ruling has an answer for each check, in order.
type Ruling struct {
	Passed  []*bool       `json:"passed"`
	Reasons []stream.Text `json:"reasons"`
	Cost    *float64      `json:"cost_usd"`
}

// On returns the ruling on the check at an index.
func (r Ruling) On(index int) (passed bool, why string) {
	if index < len(r.Reasons) {
		why = Cut(string(r.Reasons[index]), 2<<10)
	}
	return *r.Passed[index], why
}

// parseRuling reads the one JSON object in an answer, which a model may have fenced.
func parseRuling(answer string, checks int) (Ruling, error) {
	var r Ruling
	start, end := strings.Index(answer, "{"), strings.LastIndex(answer, "}")
	if start < 0 || end < start || json.Unmarshal([]byte(answer[start:end+1]), &r) != nil || slices.Contains(r.Passed, nil) {
		return Ruling{}, lost(`did not answer with one JSON object such as {"passed": [true, false]}`)
	}
	if len(r.Passed) != checks {
		return Ruling{}, lost(fmt.Sprintf("ruled on %d checks of %d", len(r.Passed), checks))
	}
	return r, nil
}

// lost is the failure of a judge that did what the phrase says.
func lost(phrase string) *Failure {
	return &Failure{trials.Outage, "the judge " + phrase}
}

// A CommandJudge is a line of the user's shell, which reads an Exhibit and prints a Ruling.
type CommandJudge struct {
	Line    string
	Timeout time.Duration
}

// Rule runs the command in our own folder and environment.
func (j CommandJudge) Rule(ctx context.Context, e Exhibit) (Ruling, error) {
	input, err := json.Marshal(e, stream.Lenient)
	if err != nil {
		return Ruling{}, err
	}
	result, err := proc.Run(ctx, proc.Command{Args: proc.Shell(j.Line), Stdin: append(input, '\n'), Timeout: j.Timeout, MaxOutput: 1 << 20})
	if err != nil {
		return Ruling{}, err
	}
	if !result.OK() {
		return Ruling{}, lost(complaint.Of(result))
	}
	return parseRuling(string(result.Stdout), len(e.Checks))
}
