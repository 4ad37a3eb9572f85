package formats

import (
	"cmp"
	"path/filepath"
	"strings"

	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
	"evolve/internal/files/stream"
	"evolve/schemas"
	"evolve/trials"
)

type harborTrial struct {
	ID     stream.Text `json:"id"`
	Task   stream.Text `json:"task_name"` // the folder has only the start of it
	Name   stream.Text `json:"trial_name"`
	Config struct {
		Job   stream.Text `json:"job_id"`
		Agent struct {
			Name  stream.Text `json:"name"`
			Model stream.Text `json:"model_name"`
		} `json:"agent"`
	} `json:"config"`
	Agent struct {
		Name    stream.Text `json:"name"`
		Version stream.Text `json:"version"`
		Model   struct {
			Name     stream.Text `json:"name"`
			Provider stream.Text `json:"provider"`
		} `json:"model_info"`
	} `json:"agent_info"`
	harborStep
	Steps     []harborStep  `json:"step_results"`
	Started   scalar.Moment `json:"started_at"`
	Setup     *harborSpan   `json:"environment_setup"`
	Execution *harborSpan   `json:"agent_execution"`
}

// A harborStep is what a trial has once, and one in several steps has for each.
type harborStep struct {
	Usage struct {
		Input  scalar.Amount `json:"n_input_tokens"` // with the cached ones
		Output scalar.Amount `json:"n_output_tokens"`
		Cost   scalar.Amount `json:"cost_usd"`
	} `json:"agent_result"`
	Verifier struct {
		Rewards map[string]scalar.Amount `json:"rewards"`
	} `json:"verifier_result"`
	Exception *struct {
		Type    stream.Text `json:"exception_type"`
		Message stream.Text `json:"exception_message"`
	} `json:"exception_info"`
}

type harborSpan struct {
	Started  scalar.Moment `json:"started_at"`
	Finished scalar.Moment `json:"finished_at"`
}

// A harborRun is what is kept of a trial until the whole job has shown which reward is meant.
type harborRun struct {
	evals.Entry
	rewards map[string]scalar.Amount
	raised  bool // the trial itself has an exception
}

// run leaves out task_checksum, which covers the skills in the task's folder and so differs between arms.
func (t *harborTrial) run() *harborRun {
	r := &harborRun{rewards: t.Verifier.Rewards, raised: t.Exception != nil}
	r.Name, r.Run, r.RowID = string(t.Task), string(t.Config.Job), string(t.ID+"/"+t.Name)
	r.When, r.Order, r.Class = t.Started, t.Started.Micros, t.class(&t.harborStep)
	r.Model, r.Runtime = t.model(), firstOf(t.Agent.Name, t.Config.Agent.Name)
	if r.Runtime != "" && schemas.Plain(string(t.Agent.Version)) && t.Agent.Version != "unknown" {
		r.Runtime += "-" + string(t.Agent.Version)
	}
	var stepTokens, stepCost scalar.Amount
	for i := range t.Steps {
		step := &t.Steps[i]
		stepTokens, stepCost = stepTokens.Plus(step.Usage.Input).Plus(step.Usage.Output), stepCost.Plus(step.Usage.Cost)
		r.Class = cmp.Or(r.Class, t.class(step))
		if step.Exception != nil && len(step.Verifier.Rewards) == 0 { // the trial's reward is then of the other steps alone
			r.rewards = nil
		}
	}
	r.Tokens, r.Cost = t.Usage.Input.Plus(t.Usage.Output).Nonzero().Or(stepTokens.Nonzero()), t.Usage.Cost.Or(stepCost)
	if t.Execution != nil {
		r.Seconds = t.Execution.Started.Until(t.Execution.Finished)
	}
	return r
}

// model returns the model's name without its provider, which Harbor gives in only some places.
func (t *harborTrial) model() string {
	whole := string(t.Config.Agent.Model)
	if info := t.Agent.Model; info.Name != "" {
		whole = strings.TrimPrefix(string(info.Provider+"/"+info.Name), "/")
	}
	if whole == "unknown" {
		return ""
	}
	return evals.WithoutProvider(whole)
}

func (t *harborTrial) class(step *harborStep) trials.ErrorClass {
	if step.Exception == nil {
		return ""
	}
	// A trial in several steps keeps its agent's times in them.
	started := t.Execution != nil || len(t.Steps) > 0 || t.Usage.Input.Known || strings.HasPrefix(string(step.Exception.Type), "AgentTimeout")
	trouble := evals.Trouble{Kind: string(step.Exception.Type), Message: string(step.Exception.Message), NotStarted: t.Setup != nil && !started}
	if strings.HasPrefix(trouble.Message, "Command failed") { // which quotes the task, and that may be about anything
		trouble.Message = ""
	}
	class := trouble.Class()
	if class == "" || class == trials.Setup && started { // the agent may have broken its own environment
		return trials.Crash
	}
	return class
}

// harborChecks returns the tests that a trial's verifier reported, if it did.
func harborChecks(trialDir string) (checks []evals.Check) {
	var report struct {
		Results struct {
			Tests []struct {
				Name   stream.Text `json:"name"`
				Status stream.Text `json:"status"`
			} `json:"tests"`
		} `json:"results"`
	}
	if decodeFile(filepath.Join(trialDir, "verifier", "ctrf.json"), &report) != nil { // the reward does not need it
		return nil
	}
	for _, test := range report.Results.Tests {
		if passed, graded := scalar.ParseBool(string(test.Status)); graded && test.Name != "" {
			checks = append(checks, evals.Check{Name: string(test.Name), Verdict: evals.VerdictOf(passed)})
		}
	}
	return checks
}
