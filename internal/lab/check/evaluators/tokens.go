package evaluators

import (
	"strings"

	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/check/tokens"
	"evolve/internal/lab/skilldir"
)

// The house budget for SKILL.md, frontmatter included.
const (
	MaxLines  = 300
	MaxTokens = 2500
)

// What the specification advises. Between the budget and this, length is only a note.
const (
	advisedLines  = 500
	advisedTokens = 5000
)

// A Tier says when a part of a skill enters a model's context.
type Tier int

// The five tiers of progressive disclosure.
const (
	Metadata     Tier = iota + 1 // always
	Instructions                 // when the skill is chosen
	References                   // when the agent opens them
	Tools                        // run, and seldom read
	Assets                       // copied into the output
)

func (t Tier) String() string {
	return [...]string{"", "metadata", "instructions", "references", "tools", "assets"}[t]
}

// A FileProfile is the size of one file, or of one of SKILL.md's two parts.
type FileProfile struct {
	Path   string `json:"path"`
	Tier   Tier   `json:"tier"`
	Lines  int    `json:"lines"`
	Words  int    `json:"words"`
	Tokens int    `json:"tokens"`
}

// tokenBudget holds SKILL.md to the budget and, on request, sizes every file.
func tokenBudget(s *Subject) (e Evidence) {
	d := s.definition()
	if d.Lines() > MaxLines {
		long := rules.ManyLines.At(d.path, MaxLines+1, "SKILL.md has %d lines; the budget is %d", d.Lines(), MaxLines)
		e.add(noteIf(d.Lines() <= advisedLines, long))
	}
	if len(d.Text) > 1<<20 {
		e.add(rules.ManyTokens.At(d.path, 1, "SKILL.md is over 1 MiB; the budget is %d tokens", MaxTokens))
	} else if n, over := tokens.Over(d.Text, MaxTokens); over {
		long := rules.ManyTokens.At(d.path, 1, "SKILL.md has about %d tokens; the budget is %d", n, MaxTokens)
		e.add(noteIf(n <= advisedTokens, long))
	}
	if !s.Profile {
		return e
	}
	body := d.Frontmatter().Body
	e.Profile = []FileProfile{profile(d.path, Metadata, d.Text[:body]), profile(d.path, Instructions, d.Text[body:])}
	for _, f := range s.ownFiles() {
		if f.Path != d.path && !f.Content().Binary {
			e.Profile = append(e.Profile, profile(f.Path, tierOf(f), f.Content().Text))
		}
	}
	return e
}

func noteIf(minor bool, f rules.Finding) rules.Finding {
	if minor {
		f.Severity = rules.Info
	}
	return f
}

func profile(name string, tier Tier, text string) FileProfile {
	p := FileProfile{Path: strings.ToValidUTF8(name, "\uFFFD"), Tier: tier, Tokens: tokens.Count(text)}
	for line := range strings.Lines(text) {
		p.Lines++
		p.Words += len(strings.Fields(line))
	}
	return p
}

// tierOf goes by the conventional folders, then by the kind of file.
func tierOf(f *skilldir.File) Tier {
	switch {
	case hasAnyPrefix(f.Path, "assets/", "templates/"):
		return Assets
	case strings.HasPrefix(f.Path, "scripts/"):
		return Tools
	case strings.HasPrefix(f.Path, "references/") || f.IsMarkdown():
		return References
	case skilldir.IsScript(f.Path):
		return Tools
	}
	return Assets
}
