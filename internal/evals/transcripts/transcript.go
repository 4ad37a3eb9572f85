// Package transcripts reads the transcripts that Claude Code and Codex keep,
// and tells what happened after a skill was loaded, in a small fixed vocabulary.
//
// A transcript has no verdict. A tool error is a symptom, not a failed task.
package transcripts

import (
	"cmp"
	"slices"
	"strings"

	"evolve/internal/evals"
	"evolve/internal/files/stream"
	"evolve/schemas"
)

// The agents whose transcripts are read.
const (
	ClaudeCode = "claude-code"
	Codex      = "codex"
)

// A Transcript is what is kept of one file. No text of the file is in it but
// the names of skills and models.
type Transcript struct {
	File     string
	Agent    string
	Subagent bool
	Counts
	Skills []string // that it used, in order
	Models []string // likewise

	use *use // of the skill that was asked about; nil if it was not used

	// anchor names the conversation that the transcript began as, and is ""
	// if that is another transcript's to say. Transcripts that have an id in
	// common are one run.
	anchor     string
	ids        []string
	start, end string // as written; the format sorts as text
}

// Counts are the sizes of one transcript or several.
type Counts struct {
	Lines        int   `json:"lines"`
	Unreadable   int   `json:"unreadable_lines"`
	ToolCalls    int   `json:"tool_calls"`
	ToolErrors   int   `json:"tool_errors"`
	InputTokens  int64 `json:"input_tokens"` // with those served from a cache
	OutputTokens int64 `json:"output_tokens"`
}

// Add adds d to c.
func (c *Counts) Add(d Counts) {
	c.Lines, c.Unreadable = c.Lines+d.Lines, c.Unreadable+d.Unreadable
	c.ToolCalls, c.ToolErrors = c.ToolCalls+d.ToolCalls, c.ToolErrors+d.ToolErrors
	c.InputTokens, c.OutputTokens = c.InputTokens+d.InputTokens, c.OutputTokens+d.OutputTokens
}

// A surface is a kind of tool. The agents' own names for tools are never stored:
// they differ between agents, and an MCP tool's name is anyone's text.
type surface string

const (
	noTool     surface = "none"
	shellTool  surface = "shell"
	editTool   surface = "edit"
	readTool   surface = "read"
	searchTool surface = "search"
	webTool    surface = "web"
	agentTool  surface = "agent"
	skillTool  surface = "skill"
	mcpTool    surface = "mcp"
	otherTool  surface = "other"
)

func surfaceOf(tool string) surface {
	switch tool {
	case "Bash", "BashOutput", "PowerShell", "shell", "shell_command", "exec_command", "write_stdin", "local_shell", "exec":
		return shellTool
	case "Edit", "MultiEdit", "Write", "NotebookEdit", "apply_patch":
		return editTool
	case "Read", "NotebookRead", "read_file", "view_image":
		return readTool
	case "Grep", "Glob", "LS", "grep_files", "list_dir":
		return searchTool
	case "WebFetch", "WebSearch", "web_search":
		return webTool
	case "Task", "Agent", "spawn_agent":
		return agentTool
	case "Skill":
		return skillTool
	}
	if strings.HasPrefix(tool, "mcp_") {
		return mcpTool
	}
	return otherTool
}

// A use follows a transcript from the moment it first reaches for the skill.
type use struct {
	model      string
	loaded     bool
	loadFailed bool
	first      surface   // the first kind of tool to fail
	failing    []surface // those that have failed since anything made up for it
}

// toolEnded notes how a call ended. An error is made up for by a later success
// of the same kind of tool, or by a command or an edit that works.
func (u *use) toolEnded(tool surface, failed bool) {
	switch {
	case failed:
		u.first = cmp.Or(u.first, tool)
		if !slices.Contains(u.failing, tool) {
			u.failing = append(u.failing, tool)
		}
	case tool == shellTool || tool == editTool:
		u.failing = nil
	default:
		u.failing = slices.DeleteFunc(u.failing, func(s surface) bool { return s == tool })
	}
}

// A reader holds what the two agents' formats have in common.
type reader struct {
	Transcript
	skill string
	model string
	calls map[stream.Text]call // that have not ended

	usage   map[stream.Text]usage // Claude Code's, by reply
	settled map[stream.Text]bool  // Codex's calls, which end more than once
}

type call struct {
	tool  surface
	skill string // that the call loads
}

const mostNames = 1000

func note(names *[]string, name string) {
	if name != "" && len(*names) < mostNames && !slices.Contains(*names, name) {
		*names = append(*names, name)
	}
}

// bare returns a skill's name without its plugin, or "" if it is no name.
func bare(skill string) string {
	skill = strings.ToLower(strings.TrimSpace(skill[strings.LastIndexAny(skill, ":/")+1:]))
	if !schemas.Plain(skill) {
		return ""
	}
	return skill
}

// reach notes that the agent asks for a skill, and returns the use if it is ours.
func (r *reader) reach(skill string) *use {
	if skill == "" || strings.NewReplacer("_", "-", ".", "-").Replace(skill) != r.skill {
		return nil
	}
	if r.use == nil {
		r.use = &use{model: r.model}
	}
	return r.use
}

func (r *reader) loaded(skill string) {
	note(&r.Skills, skill)
	if u := r.reach(skill); u != nil {
		u.loaded = true
	}
}

func (r *reader) sawModel(model string) {
	if model == "" || model == r.model {
		return
	}
	r.model = model
	note(&r.Models, evals.Slug("model", model))
	if r.use != nil && r.use.model == "" {
		r.use.model = model
	}
}

func (r *reader) called(id stream.Text, c call) {
	r.ToolCalls++
	r.calls[id] = c
	r.reach(c.skill)
}

// ended notes how a call ended. An error that is the user's doing is no symptom.
func (r *reader) ended(c call, failed, byUser bool) {
	if failed {
		r.ToolErrors++
	}
	switch u := r.reach(c.skill); {
	case !failed && c.skill != "":
		r.loaded(c.skill)
	case byUser || r.use == nil:
	case u != nil && !u.loaded:
		u.loadFailed = true
	default:
		r.use.toolEnded(cmp.Or(c.tool, otherTool), failed)
	}
}
