package transcripts

import (
	"cmp"
	"slices"
	"strings"

	"evolve/internal/evals"
	"evolve/internal/files/stream"
	"evolve/schemas"
)

// A reader holds what the two agents' formats have in common.
type reader struct {
	Transcript
	skill string
	model string
	raw   []byte               // the current line
	calls map[stream.Text]call // that have not ended

	usage   map[stream.Text]usage // Claude Code's, by reply
	settled map[stream.Text]bool  // Codex's calls, which end more than once
	script  script                // Codex's latest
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

func (r *reader) ours(skill string) bool {
	return skill != "" && strings.ReplaceAll(strings.ReplaceAll(skill, "_", "-"), ".", "-") == r.skill
}

// reach notes that the agent asks for a skill, and returns the use if it is ours.
func (r *reader) reach(skill string) *use {
	if !r.ours(skill) {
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

// An ending is how a call ended.
type ending int

const (
	success ending = iota
	failure
	declined // by the user, which is no symptom of the skill
)

func failureIf(failed bool) ending {
	if failed {
		return failure
	}
	return success
}

func (r *reader) ended(c call, end ending) {
	if end != success {
		r.ToolErrors++
	}
	loading := r.reach(c.skill)
	switch {
	case end == success && c.skill != "":
		r.loaded(c.skill)
		if loading != nil && r.Agent == Codex {
			r.sawOutput()
		}
	case end == declined || r.use == nil:
	case loading != nil && !loading.loaded:
		loading.loadFailed = true
	default:
		r.use.toolEnded(cmp.Or(c.tool, otherTool), end == failure)
	}
}
