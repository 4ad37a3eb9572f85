package agents

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"evolve/internal/evals"
	"evolve/internal/lab/run/proc"
	"evolve/trials"
)

type codexEvent struct {
	Type    string    `json:"type"`
	Message string    `json:"message"`
	Item    codexItem `json:"item"`
	Usage   struct {
		Input  int64 `json:"input_tokens"`
		Output int64 `json:"output_tokens"`
	} `json:"usage"`
	Error struct {
		Message string `json:"message"`
	} `json:"error"`
}

// A codexItem is something that the agent said, or a call of a tool.
type codexItem struct {
	ID     string `json:"id"`
	Type   string `json:"type"`
	Text   string `json:"text"`
	Status string `json:"status"`

	Command   string         `json:"command"`
	Output    string         `json:"aggregated_output"`
	Changes   jsontext.Value `json:"changes"`
	Query     string         `json:"query"`
	Server    string         `json:"server"`
	Tool      string         `json:"tool"`
	Arguments jsontext.Value `json:"arguments"`
}

func (i codexItem) call(t Task) (call Call, isCall bool) {
	switch i.Type {
	case "command_execution":
		call = t.shellCall(i.Command)
	case "file_change":
		call = Call{Tool: i.Type, Input: spellInput(i.Changes)}
	case "web_search":
		call = Call{Tool: i.Type, Input: i.Query}
	case "mcp_tool_call":
		call = Call{Tool: i.Server + "." + i.Tool, Input: spellInput(i.Arguments)}
	default:
		return call, false
	}
	call.Failed = i.Status == "failed" || i.Status == "declined"
	return call, true
}

// readCodex takes the last message of a completed turn as the reply.
func readCodex(t Task, r proc.Exit) Answer {
	var a Answer
	opened, started := Invokes(Codex, t.Prompt, t.Skill), false
	log := newCallLog()
	trouble := "" // the latest error that the turn has not got past
	for e := range events[codexEvent](r.Stdout) {
		started = true
		switch {
		case e.Type == "error", e.Type == "turn.failed":
			trouble = cmp.Or(e.Error.Message, e.Message)
		case e.Type == "turn.completed":
			a.Tokens, trouble = new(e.Usage.Input+e.Usage.Output), ""
		case e.Item.Type == "agent_message":
			a.Reply, trouble = e.Item.Text, ""
		case e.Item.Type != "" && e.Item.Type != "error":
			trouble = ""
		}
		if call, isCall := e.Item.call(t); isCall {
			log.put(e.Item.ID, call)
		}
		// The status is that of the last command on the line, so go by the frontmatter's fence.
		opened = opened || t.readsSkill(e.Item.Command) && strings.Contains(e.Item.Output, "---")
	}
	switch {
	case !started:
		a.Error = trials.Setup
	case trouble != "":
		a.fail(evals.Trouble{Message: trouble})
	case a.Tokens == nil && r.OK():
		a.Error, a.Detail = trials.Crash, "codex ended without completing its turn"
	}
	a.Opened, a.Calls = &opened, log.calls
	return a
}
