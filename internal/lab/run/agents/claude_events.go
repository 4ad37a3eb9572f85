package agents

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evolve/internal/evals"
	"evolve/internal/files/stream"
	"evolve/internal/lab/run/proc"
	"evolve/trials"
)

type claudeEvent struct {
	Type        string      `json:"type"`
	Subtype     string      `json:"subtype"`
	Model       string      `json:"model"`
	RetryStatus int         `json:"error_status"`
	RetryKind   stream.Text `json:"error"`
	Message     claudeTurn  `json:"message"`

	// The rest is of the closing result.
	IsError  bool     `json:"is_error"`
	Reason   string   `json:"terminal_reason"`
	Stop     string   `json:"stop_reason"`
	Status   int      `json:"api_error_status"`
	APIError string   `json:"api_error"`
	Errors   []string `json:"errors"`
	Result   string   `json:"result"`
	Cost     *float64 `json:"total_cost_usd"`
	Usage    struct {
		Input      int64 `json:"input_tokens"`
		CacheWrite int64 `json:"cache_creation_input_tokens"`
		CacheRead  int64 `json:"cache_read_input_tokens"`
		Output     int64 `json:"output_tokens"`
	} `json:"usage"`
}

// A claudeTurn holds calls of tools, or what came of them.
type claudeTurn struct {
	Content []claudePart `json:"content"`
}

type claudePart struct {
	ID    string         `json:"id"`
	Tool  string         `json:"name"`
	Input jsontext.Value `json:"input"`

	ResultOf string      `json:"tool_use_id"`
	IsError  bool        `json:"is_error"`
	Result   stream.Text `json:"content"`
}

// call returns the part as a call, and whether that opens the task's skill, among other things or alone.
func (p claudePart) call(t Task) (call Call, opens bool) {
	var input struct {
		Skill   stream.Text `json:"skill"`
		Path    stream.Text `json:"file_path"`
		Command stream.Text `json:"command"`
	}
	_ = json.Unmarshal(p.Input, &input, stream.Lenient) // other tools take other things
	if p.Tool == "Bash" {
		return t.shellCall(string(input.Command)), t.readsSkill(string(input.Command))
	}
	named := strings.TrimPrefix(strings.TrimPrefix(string(input.Skill), "/"), "local:")
	opens = named != "" && named == t.Skill || p.Tool == "Read" && t.readsSkill(string(input.Path))
	return Call{Tool: p.Tool, Input: spellInput(p.Input), Opens: opens}, opens
}

// readClaude takes the closing result event's text as the reply.
func readClaude(t Task, r proc.Exit) Answer {
	a := Answer{Error: trials.Setup} // until it gets as far as a session
	opened, openers := Invokes(Claude, t.Prompt, t.Skill), map[string]bool{}
	log := newCallLog()
	started, ended, sandboxFailed := false, false, false
	for e := range events[claudeEvent](r.Stdout) {
		switch {
		case e.Subtype == "init":
			a.Model, a.Error, started = e.Model, "", true
		case e.Subtype == "api_retry":
			// With no status, the request never got an answer.
			a.fail(evals.Trouble{
				Kind: string(e.RetryKind), Status: e.RetryStatus, NotStarted: e.RetryStatus == 0,
				Message: "claude was still retrying a failed request",
			})
		case e.Type == "assistant":
			a.Error, a.Detail = "", ""
		case e.Type == "result":
			a, ended = e.answer(a.Model, started), true
		}
		for _, part := range e.Message.Content {
			if part.Tool != "" {
				call, opens := part.call(t)
				log.put(part.ID, call)
				openers[part.ID] = opens
			}
			if part.IsError {
				log.fail(part.ResultOf)
			}
			opened = opened || part.ResultOf != "" && openers[part.ResultOf] && !part.IsError
			// A command that fails cannot forge this: its result opens with its exit code.
			sandboxFailed = sandboxFailed || part.IsError && strings.HasPrefix(string(part.Result), "Sandbox is required but failed")
		}
	}
	if !ended && r.OK() {
		a.Error, a.Detail = trials.Crash, "claude ended without a result"
	}
	if sandboxFailed {
		a.Error, a.Detail = trials.Setup, "Claude Code's sandbox failed to start, as it does if the path in TMPDIR is long"
	}
	a.Opened, a.Calls = &opened, log.calls
	return a
}

func (e claudeEvent) answer(model string, started bool) Answer {
	u := e.Usage
	a := Answer{Model: model, Cost: e.Cost, Tokens: new(u.Input + u.CacheWrite + u.CacheRead + u.Output)}
	if !e.IsError {
		a.Reply = e.Result
		return a
	}
	stop := e.Reason
	if e.Stop == "refusal" {
		stop = e.Stop
	}
	a.fail(evals.Trouble{
		Kind: e.APIError, Status: e.Status, Stop: stop, NotStarted: !started,
		Message: cmp.Or(e.Result, strings.Join(e.Errors, "; "), e.Subtype),
	})
	return a
}
