package scenarios

import (
	"path/filepath"

	"evolve/internal/lab/run/proc"
	"evolve/trials"
)

// claude runs Claude Code in print mode, with tools that only read.
func claude(model string, extra []string) *Harness {
	h := &Harness{
		Name: "claude", Runtime: "claude-code", skills: ".claude/skills", read: readClaude,
		signIn: "set ANTHROPIC_API_KEY, or CLAUDE_CODE_OAUTH_TOKEN from `claude setup-token`; a trial's fresh home has no stored login",
		Args: []string{
			"claude", "--print", "--output-format", "stream-json", "--verbose", "--no-session-persistence",
			// Without this it loads skills and CLAUDE.md from every folder above the trial's.
			"--setting-sources", "user", "--strict-mcp-config",
			"--permission-mode", "dontAsk", "--tools", "Skill,Read,Glob,Grep", "--allowedTools", "Skill,Read(~/.claude/skills/**)",
		},
		passed: []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_BASE_URL", "CLAUDE_CODE_OAUTH_TOKEN"},
		furnish: func(home string) ([]string, error) {
			return []string{"CLAUDE_CONFIG_DIR=" + filepath.Join(home, ".claude"), "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}, nil
		},
	}
	if model != "" {
		h.Args = append(h.Args, "--model="+model)
	}
	h.Args = append(h.Args, extra...)
	return h
}

type claudeEvent struct {
	Type        string   `json:"type"`
	Subtype     string   `json:"subtype"`
	Model       string   `json:"model"`
	RetryStatus int      `json:"error_status"`
	IsError     bool     `json:"is_error"`
	Reason      string   `json:"terminal_reason"`
	Status      int      `json:"api_error_status"`
	APIError    string   `json:"api_error"`
	Result      string   `json:"result"`
	Cost        *float64 `json:"total_cost_usd"`
	Usage       struct {
		Input      int64 `json:"input_tokens"`
		CacheWrite int64 `json:"cache_creation_input_tokens"`
		CacheRead  int64 `json:"cache_read_input_tokens"`
		Output     int64 `json:"output_tokens"`
	} `json:"usage"`
}

// readClaude takes the closing result event's text as the reply.
func readClaude(r proc.Result) answer {
	a := answer{Error: trials.Setup} // until it gets as far as a session
	ended := false
	for _, e := range events[claudeEvent](r.Stdout) {
		switch {
		case e.Subtype == "init":
			a.Model, a.Error = e.Model, ""
		case e.Subtype == "api_retry":
			a.Error, a.Detail = classOf(e.RetryStatus), "claude was still retrying a failed request"
		case e.Type == "assistant":
			a.Error, a.Detail = "", ""
		case e.Type == "result":
			a, ended = e.answer(a.Model), true
		}
	}
	if !ended && r.OK() {
		a.Error, a.Detail = trials.Crash, "claude ended without a result"
	}
	return a.unless(r)
}

func (e claudeEvent) answer(model string) answer {
	u := e.Usage
	a := answer{Model: model, Cost: e.Cost, Tokens: new(u.Input + u.CacheWrite + u.CacheRead + u.Output)}
	switch {
	case !e.IsError:
		a.Reply = e.Result
		return a
	case e.APIError == "no_credential":
		a.Error = trials.Auth
	case e.Reason == "api_error":
		a.Error = classOf(e.Status)
	default:
		a.Error = trials.Crash
	}
	a.Detail = proc.Excerpt(e.Subtype + "\n" + e.Result)
	return a
}
