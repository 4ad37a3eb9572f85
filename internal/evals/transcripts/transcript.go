// Package transcripts reads the transcripts that Claude Code and Codex keep,
// and tells what happened after a skill was loaded, in a small fixed vocabulary.
//
// A transcript has no verdict. A tool error is a symptom, not a failed task.
package transcripts

import (
	"cmp"
	"slices"
	"strings"
)

// The agents whose transcripts are read.
const (
	ClaudeCode = "claude-code"
	Codex      = "codex"
)

// A Transcript is what is kept of one file. No text of the file is in it but
// the names of skills and models, and what was loaded of the skill asked about.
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
	dir        string // that the skill was loaded from, if the transcript says
	body       body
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
