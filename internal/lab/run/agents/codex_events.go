package agents

import (
	"cmp"
	"strings"

	"evolve/internal/evals"
	"evolve/internal/lab/run/proc"
	"evolve/trials"
)

type codexEvent struct {
	Type    string `json:"type"`
	Message string `json:"message"`
	Item    struct {
		Type    string `json:"type"`
		Text    string `json:"text"`
		Command string `json:"command"`
		Output  string `json:"aggregated_output"`
	} `json:"item"`
	Usage struct {
		Input  int64 `json:"input_tokens"`
		Output int64 `json:"output_tokens"`
	} `json:"usage"`
	Error struct {
		Message string `json:"message"`
	} `json:"error"`
}

// readCodex takes the last message of a completed turn as the reply.
func readCodex(t Task, r proc.Exit) Answer {
	var a Answer
	opened, started := Invokes(Codex, t.Prompt, t.Skill), false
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
	a.Opened = &opened
	return a
}
