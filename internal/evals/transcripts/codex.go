package transcripts

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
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
	Arguments skillRead   `json:"arguments"`
	Input     skillRead   `json:"input"`
	Action    skillRead   `json:"action"`
	Output    toolOutput  `json:"output"`
	ExitCode  stream.Text `json:"exit_code"`
	Success   stream.Text `json:"success"`
	Result    opening     `json:"result"`
	Item      struct {
		Type     stream.Text `json:"type"`
		ID       stream.Text `json:"id"`
		ExitCode stream.Text `json:"exit_code"`
	} `json:"item"`
	Info struct {
		Total *usage `json:"total_token_usage"`
	} `json:"info"`
}

// Codex has no tool for skills: the agent reads <dir>/SKILL.md. To search for
// such files, or to patch one, is not to use it.
var (
	skillFile = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([A-Za-z0-9][\w.-]*)[/\\]+SKILL\.md`) })
	readsFile = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(\\n|\b)(cat|sed|head|tail|less|nl|bat|awk|Get-Content|file_path)\b`)
	})
	exitCode = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:Process exited with code|Exit code:|exit_code\\?":) *(-?\d+)`)
	})
)

// A skillRead is the skills whose SKILL.md a call's arguments read.
type skillRead []string

func (s *skillRead) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	value, err := d.ReadValue()
	if bytes.Contains(value, []byte("SKILL.md")) && !bytes.Contains(value, []byte("*** Begin Patch")) && readsFile().Match(value) {
		for _, match := range skillFile().FindAllSubmatch(value, mostNames) {
			note((*[]string)(s), bare(string(match[1])))
		}
	}
	return err
}

// A toolOutput is how a call ended, as far as the text of its output says.
type toolOutput struct{ known, failed, running bool }

// failures are how the output of a call starts that did not get as far as an exit code.
var failures = []string{`"apply_patch verification failed`, `"exec_command failed`, `"Script failed`}

func (o *toolOutput) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	value, err := d.ReadValue()
	// The code stands in a header, or in metadata at the end. What lies between is the command's own.
	frame, rest, _ := bytes.Cut(value[:min(len(value), 400)], []byte("Output:"))
	if bytes.Contains(frame, []byte("Script completed")) && bytes.HasPrefix(rest, []byte(`\nChunk ID`)) { // a command that a script ran
		frame, _, _ = bytes.Cut(rest, []byte("Output:"))
	}
	if bytes.HasPrefix(value, []byte(`"{`)) {
		_, frame, _ = bytes.Cut(value[max(0, len(value)-200):], []byte(`metadata\"`))
	}
	if code := exitCode().FindSubmatch(frame); code != nil {
		o.known, o.failed = true, string(code[1]) != "0"
	} else if slices.ContainsFunc(failures, func(sign string) bool { return bytes.Contains(frame, []byte(sign)) }) {
		o.known, o.failed = true, true
	}
	o.running = bytes.Contains(frame, []byte("Process running"))
	return err
}

func (r *reader) codex(l *line) {
	p := l.Payload
	switch l.Type {
	case "session_meta":
		r.session(p, string(l.Time))
	case "turn_context":
		r.sawModel(string(p.Model))
	case "response_item":
		r.item(p)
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
	_ = json.Unmarshal(p.Source, &source, stream.Lenient)
	_ = json.Unmarshal(source.Subagent, &spawned, stream.Lenient)
	parent := string(cmp.Or(p.Parent, spawned.By.Parent, p.Forked))
	if len(r.ids) == 0 { // a fork goes on to copy its original's line
		r.start, r.anchor, r.Subagent = start, parent, len(source.Subagent) > 0 || p.Parent != ""
		if !r.Subagent {
			r.anchor = cmp.Or(parent, string(p.ID))
		}
	}
	note(&r.ids, string(p.ID))
	note(&r.ids, parent)
}

func (r *reader) item(p *codexPayload) {
	switch p.Type {
	case "message":
		for _, b := range p.Content {
			if p.Role == "user" && (strings.HasPrefix(string(b.Text), "<skill>") || strings.HasPrefix(string(b.Text), `\u003cskill\u003e`)) {
				r.loaded(bare(b.Text.between("<name>", "</")))
			}
		}
	case "function_call", "custom_tool_call", "local_shell_call":
		c := call{tool: surfaceOf(string(cmp.Or(p.Name, "local_shell")))}
		for _, skill := range slices.Concat(p.Arguments, p.Input, p.Action) {
			if c.skill == "" || r.reach(skill) != nil {
				c.skill = skill
			}
		}
		delete(r.settled, p.Call)
		r.called(p.Call, c)
	case "function_call_output", "custom_tool_call_output":
		c := r.calls[p.Call]
		if p.Output.known || !p.Output.running && (c.tool != shellTool || c.skill != "") {
			r.settle(p.Call, otherTool, p.Output.failed)
		}
	}
}

func (r *reader) event(p *codexPayload) {
	switch {
	case p.Type == "token_count" && p.Info.Total != nil: // totals so far, with the cached input in them
		r.InputTokens, r.OutputTokens = int64(p.Info.Total.Input), int64(p.Info.Total.Output)
	case p.Type == "exec_command_end" && p.ExitCode != "":
		r.settle(p.Call, shellTool, p.ExitCode != "0")
	case p.Type == "item_completed" && p.Item.Type == "CommandExecution" && p.Item.ExitCode != "":
		r.settle(p.Item.ID, shellTool, p.Item.ExitCode != "0")
	case p.Type == "patch_apply_end":
		r.settle(p.Call, editTool, p.Success == "false")
	case p.Type == "mcp_tool_call_end":
		r.calls[p.Call] = call{tool: mcpTool}
		r.settle(p.Call, mcpTool, strings.HasPrefix(strings.TrimLeft(string(p.Result), `{ "`), "Err"))
	}
}

// settle ends a call once, though up to three lines report it.
func (r *reader) settle(id stream.Text, tool surface, failed bool) {
	c := r.calls[id]
	delete(r.calls, id)
	if !r.settled[id] {
		r.settled[id], c.tool = id != "", cmp.Or(c.tool, tool)
		r.ended(c, failed, false)
	}
}
