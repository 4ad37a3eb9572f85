package transcripts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"evolve/internal/files/stream"
)

// A codexPayload is the body of a line of $CODEX_HOME/sessions/.../rollout-*.jsonl.
type codexPayload struct {
	Type stream.Text `json:"type"`

	ID     stream.Text    `json:"id"`
	Parent stream.Text    `json:"parent_thread_id"`
	Forked stream.Text    `json:"forked_from_id"`
	Source jsontext.Value `json:"source"`
	Model  stream.Text    `json:"model"`

	Role    stream.Text `json:"role"`
	Content blocks      `json:"content"`

	Call      stream.Text `json:"call_id"`
	Name      stream.Text `json:"name"`
	Namespace stream.Text `json:"namespace"` // mcp__<server>, for an MCP tool
	Arguments skillRead   `json:"arguments"`
	Input     skillRead   `json:"input"`
	Action    skillRead   `json:"action"`
	Output    toolOutput  `json:"output"`
	ExitCode  stream.Text `json:"exit_code"`
	Success   stream.Text `json:"success"`
	Result    opening     `json:"result"`
	Item      codexItem   `json:"item"`
	Info      struct {
		Total *usage `json:"total_token_usage"`
	} `json:"info"`
}

// A codexItem is one command, edit or MCP call that has ended.
type codexItem struct {
	Type     stream.Text `json:"type"`
	ID       stream.Text `json:"id"`
	Status   stream.Text `json:"status"` // completed, failed or declined
	ExitCode stream.Text `json:"exit_code"`
	Command  skillRead   `json:"command"`
}

var itemTools = map[stream.Text]surface{"CommandExecution": shellTool, "FileChange": editTool, "McpToolCall": mcpTool}

// A script is a call of the tool exec, whose JavaScript calls the other tools. Each
// of those ends as an item with an id of its own, and the script's output hides how.
type script struct{ ranItem, itemFailed bool }

func (r *reader) codex(l *line) {
	p := l.Payload
	switch l.Type {
	case "session_meta":
		r.session(p, string(l.Time))
	case "turn_context":
		r.sawModel(string(p.Model))
	case "response_item":
		r.response(p)
	case "event_msg":
		r.event(p)
	default:
		return
	}
	r.Agent = Codex
}

func (r *reader) session(p *codexPayload, start string) {
	var source struct {
		Subagent jsontext.Value `json:"subagent"`
	}
	var spawned struct {
		By struct {
			Parent stream.Text `json:"parent_thread_id"`
		} `json:"thread_spawn"`
	}
	// Either is a plain string where it has nothing to add.
	_ = stream.Unmarshal(p.Source, &source)
	_ = stream.Unmarshal(source.Subagent, &spawned)
	parent := string(cmp.Or(p.Parent, spawned.By.Parent, p.Forked))
	if len(r.ids) == 0 { // a fork goes on to copy its original's line
		r.start, r.anchor = start, parent
		r.Subagent = len(source.Subagent) > 0 || p.Parent != ""
		if !r.Subagent {
			r.anchor = cmp.Or(parent, string(p.ID))
		}
	}
	note(&r.ids, string(p.ID))
	note(&r.ids, parent)
}

func (r *reader) response(p *codexPayload) {
	switch p.Type {
	case "message":
		for _, b := range p.Content {
			if p.Role != "user" || !b.Text.startsTag("skill>") {
				continue
			}
			name := b.Text.between("<name>", "</")
			r.loaded(bare(name))
			if r.ours(bare(name)) {
				r.sawMention(name)
			}
		}
	case "function_call", "custom_tool_call", "local_shell_call":
		tool := surfaceOf(string(cmp.Or(p.Name, "local_shell")))
		if surfaceOf(string(p.Namespace)) == mcpTool {
			tool = mcpTool
		}
		delete(r.settled, p.Call)
		r.called(p.Call, call{tool: tool, skill: r.skillAmong(slices.Concat(p.Arguments, p.Input, p.Action))})
		r.script = script{}
	case "function_call_output", "custom_tool_call_output":
		r.output(p.Call, p.Output)
	}
}

// skillAmong returns our skill if a call reads it, and else the first that it reads.
func (r *reader) skillAmong(skills []string) string {
	if i := slices.IndexFunc(skills, r.ours); i >= 0 {
		return skills[i]
	}
	return cmp.Or(skills...)
}

func (r *reader) output(id stream.Text, out toolOutput) {
	c := r.calls[id]
	switch {
	case r.script.itemFailed, r.script.ranItem && !out.failed: // its items have said it all
		delete(r.calls, id)
	case r.script.ranItem: // the script's own error
		r.calls[id] = call{tool: c.tool}
		r.settle(id, otherTool, failure)
	case out.known, !out.running && (c.tool != shellTool || c.skill != ""):
		r.settle(id, otherTool, failureIf(out.failed))
	}
}

func (r *reader) event(p *codexPayload) {
	switch {
	case p.Type == "token_count" && p.Info.Total != nil: // totals so far, with the cached input in them
		r.InputTokens, r.OutputTokens = int64(p.Info.Total.Input), int64(p.Info.Total.Output)
	case p.Type == "item_completed":
		r.item(&p.Item)
	case p.Type == "exec_command_end" && p.ExitCode != "":
		r.settle(p.Call, shellTool, failureIf(p.ExitCode != "0"))
	case p.Type == "patch_apply_end":
		r.settle(p.Call, editTool, failureIf(p.Success == "false"))
	case p.Type == "mcp_tool_call_end":
		r.calls[p.Call] = call{tool: mcpTool}
		r.settle(p.Call, mcpTool, failureIf(strings.HasPrefix(strings.TrimLeft(string(p.Result), `{ "`), "Err")))
	}
}

func (r *reader) item(item *codexItem) {
	tool, isTool := itemTools[item.Type]
	if !isTool {
		return
	}
	end := failureIf(item.Status == "failed" || item.ExitCode != "" && item.ExitCode != "0")
	if item.Status == "declined" {
		end = declined
	}
	c, direct := r.calls[item.ID]
	if !direct && !r.settled[item.ID] {
		r.script.ranItem = true
		r.script.itemFailed = r.script.itemFailed || end != success
	}
	r.calls[item.ID] = call{tool: tool, skill: cmp.Or(c.skill, r.skillAmong(item.Command))}
	r.settle(item.ID, tool, end)
}

// settle ends a call once, though up to three lines report it.
func (r *reader) settle(id stream.Text, tool surface, end ending) {
	c := r.calls[id]
	delete(r.calls, id)
	if r.settled[id] {
		return
	}
	r.settled[id] = id != ""
	c.tool = cmp.Or(c.tool, tool)
	r.ended(c, end)
}
