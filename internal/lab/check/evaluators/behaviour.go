package evaluators

import (
	"strings"

	"evolve/internal/lab/check/rules"
	"evolve/internal/text/lazy"
)

var (
	// A skill about a practice is named for it, or says that it enforces it.
	// One that merely mentions TDD or reviews code has no rule to be argued out of.
	disciplineName = lazy.Regexp(`(^|-)(tdd|test-driven|verification-before|discipline)($|-)`)
	disciplineAim  = lazy.Regexp(`discipline-enforcing|\benforc\w+ (\w+ ){0,2}(tdd|test-driven|discipline|verification|code[- ]review)`)
	excuses        = lazy.Regexp(`(?im)^(#|\|).*\b(excuses?|rationali[sz]ations?)\b`)
)

// behaviour checks that a skill which enforces a discipline anticipates the
// ways in which a model talks itself out of it.
func behaviour(s *Subject) (e Evidence) {
	d := s.definition()
	name, description := strings.ToLower(d.fields.Get("name").Text()), strings.ToLower(d.fields.Get("description").Text())
	if !disciplineName().MatchString(name) && (!strings.Contains(description, "enforc") || !disciplineAim().MatchString(description)) {
		return e
	}
	var answers, flags bool
	for _, f := range s.ownFiles() {
		if f.IsMarkdown() {
			text := f.Content().Text
			answers = answers || excuses().MatchString(text)
			flags = flags || strings.Contains(strings.ToLower(text), "red flag")
		}
	}
	if !answers {
		e.add(rules.NoExcuses.At(d.path, d.lineOf("name"), "the skill enforces a discipline, but no table or section answers excuses for skipping it"))
	}
	if !flags {
		e.add(rules.NoRedFlags.At(d.path, d.lineOf("name"), "the skill enforces a discipline, but lists no red flags"))
	}
	return e
}
