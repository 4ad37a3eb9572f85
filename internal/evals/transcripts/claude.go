package transcripts

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evolve/internal/files/stream"
)

// A claudeLine is a line of ~/.claude/projects/<folder>/<session>.jsonl, or of
// `claude -p --output-format stream-json`, which spells the session another way.
type claudeLine struct {
	UUID        stream.Text    `json:"uuid"`
	Session     stream.Text    `json:"sessionId"`
	Streamed    stream.Text    `json:"session_id"`
	Sidechain   stream.Present `json:"isSidechain"`
	APIError    stream.Present `json:"isApiErrorMessage"`
	Denied      stream.Present `json:"toolDenialKind"`
	Attribution stream.Text    `json:"attributionSkill"`
	Message     struct {
		ID      stream.Text `json:"id"`
		Model   stream.Text `json:"model"`
		Content blocks      `json:"content"`
		Usage   *usage      `json:"usage"`
	} `json:"message"`
	Attachment struct {
		Type   stream.Text `json:"type"`
		Skills []struct {
			Name stream.Text `json:"name"`
		} `json:"skills"`
	} `json:"attachment"`
}

type usage struct {
	Input      tokens `json:"input_tokens"`
	CacheWrite tokens `json:"cache_creation_input_tokens"`
	CacheRead  tokens `json:"cache_read_input_tokens"`
	Output     tokens `json:"output_tokens"`
}

// tokens is a count; any other JSON value reads as 0.
type tokens int64

func (t *tokens) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	value, err := d.ReadValue()
	if n, bad := strconv.ParseFloat(string(bytes.Trim(value, `"`)), 64); bad == nil && n >= 0 && n < 1e12 {
		*t = tokens(n)
	}
	return err
}

type block struct {
	Type  stream.Text `json:"type"`
	Text  opening     `json:"text"`
	ID    stream.Text `json:"id"`
	Name  stream.Text `json:"name"`
	Input toolInput   `json:"input"`

	Call    stream.Text    `json:"tool_use_id"`
	Failed  stream.Present `json:"is_error"`
	Content opening        `json:"content"`
}

type toolInput struct {
	Skill   opening `json:"skill"`
	Command opening `json:"command"` // the skill, in early versions
}

// blocks is a message's content: a list of blocks, or a string that stands for one.
type blocks []block

func (b *blocks) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() == '[' {
		return json.UnmarshalDecode(d, (*[]block)(b))
	}
	*b = blocks{{Type: "text"}}
	return (*b)[0].Text.UnmarshalJSONFrom(d)
}

// An opening is the start of any JSON value, with its escapes left in. All that
// we look for comes first, and most of a transcript is what comes after.
type opening string

func (o *opening) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	value, err := d.ReadValue()
	*o = opening(bytes.Trim(value[:min(len(value), 512)], `"`))
	return err
}

// withBrackets returns the text with < and > where they were written as escapes.
func (o opening) withBrackets() string {
	return strings.ReplaceAll(strings.ReplaceAll(string(o), `\u003c`, "<"), `\u003e`, ">")
}

func (o opening) startsTag(name string) bool { return strings.HasPrefix(o.withBrackets(), "<"+name) }

// between returns the text after the first before and up to the next after.
func (o opening) between(before, after string) string {
	_, rest, _ := strings.Cut(o.withBrackets(), before)
	inside, _, _ := strings.Cut(rest, after)
	return inside
}

func (r *reader) claude(l *line) {
	session := string(cmp.Or(l.Session, l.Streamed))
	if l.Type == "attachment" && l.Attachment.Type == "invoked_skills" { // skill_listing only offers them
		for _, skill := range l.Attachment.Skills {
			r.loaded(bare(string(skill.Name)))
		}
	}
	if l.Type != "user" && l.Type != "assistant" || session == "" && l.UUID == "" {
		return
	}
	if r.Agent == "" {
		r.Agent, r.start, r.Subagent = ClaudeCode, string(l.Time), true
	}
	if r.Subagent && !bool(l.Sidechain) {
		// A resumed copy has a new session id, but begins with the same message.
		r.Subagent, r.anchor = false, cmp.Or(string(l.UUID), session)+" "+cmp.Or(string(l.Time), session)
		note(&r.ids, r.anchor)
	}
	note(&r.ids, session)
	if l.Type == "assistant" {
		r.reply(l)
	}
	for i := range l.Message.Content {
		r.block(l, &l.Message.Content[i])
	}
}

func (r *reader) reply(l *line) {
	if bool(l.APIError) || l.Message.Model == "<synthetic>" {
		return
	}
	r.sawModel(string(l.Message.Model))
	if l.Attribution != "" {
		r.loaded(bare(string(l.Attribution)))
	}
	if u := l.Message.Usage; u != nil { // one reply takes several lines, and the last has the full count
		id := cmp.Or(l.Message.ID, l.UUID)
		before := r.usage[id]
		r.InputTokens += int64(u.Input + u.CacheWrite + u.CacheRead - before.Input - before.CacheWrite - before.CacheRead)
		r.OutputTokens += int64(u.Output - before.Output)
		r.usage[id] = *u
	}
}

const skillPreamble = "Base directory for this skill: "

func (r *reader) block(l *line, b *block) {
	switch {
	case b.Type == "tool_use":
		c := call{tool: surfaceOf(string(b.Name))}
		if c.tool == skillTool {
			c.skill = bare(string(cmp.Or(b.Input.Skill, b.Input.Command)))
		}
		r.called(b.ID, c)
	case b.Type == "tool_result":
		r.ended(r.calls[b.Call], b.ending(l))
		delete(r.calls, b.Call)
	case l.Type != "user":
	case strings.HasPrefix(string(b.Text), skillPreamble):
		dir := strings.ReplaceAll(string(b.Text[len(skillPreamble):]), `\\`, "/")
		dir, _, _ = strings.Cut(dir, `\`) // the first escape left is the end of the line
		skill := bare(strings.TrimSuffix(dir, "/"))
		r.loaded(skill)
		if r.ours(skill) {
			r.sawClaudesBody()
		}
	case b.Text.startsTag("command-"):
		// /clear and the like look the same, so only our own skill's name counts.
		if typed := bare(b.Text.between("<command-name>", "</")); r.ours(typed) {
			r.loaded(typed)
		}
	}
}

func (b *block) ending(l *line) ending {
	text := string(b.Content)
	switch {
	case !bool(b.Failed):
		return success
	case bool(l.Denied), strings.Contains(text, "The user doesn't want to"), strings.Contains(text, "[Request interrupted by user"):
		return declined
	}
	return failure
}
