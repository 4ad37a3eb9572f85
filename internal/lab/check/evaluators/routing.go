package evaluators

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"evolve/internal/lab/check/loader"
	"evolve/internal/lab/check/rules"
	"evolve/internal/text/lazy"
)

// Budgets of the listing from which a model chooses.
const (
	maxWords       = 150
	maxClaudeEntry = 1536 // characters of one skill
)

var (
	trigger = lazy.Regexp(`\b(when(ever)?|if (the |a )?(user|you)|trigger\w*|activat\w+|invoked?|proactively|before|after|during|while|` +
		`(use[ds]?|useful|apply|applies|load|ideal|best|helpful) (it |this |this skill |only )*(for|to|on|in|with|as|at|any))\b`)
	// handover matches a sentence that sends some requests to another skill first, which is routing.
	handover = lazy.Regexp(`(^|\. )(if|unless) [^.]*|[^.]*\b(the \S+ skill|(use|run|load|invoke) \S+) first\b[^.]*`)
	workflow = lazy.Regexp(`\bdispatch\w* (\w+ ){0,2}subagents?\b|\btwo-stage review\b|(^| )first\b[^.]*\bthen\b|\b(step|phase) 1\b.*\b(step|phase) 2\b`)
)

// routing checks the description: all that a model sees when it chooses a skill.
func routing(s *Subject) (e Evidence) {
	d := s.definition()
	description, line := d.fields.Get("description").Text(), d.lineOf("description")
	if strings.TrimSpace(description) == "" {
		return e
	}
	listed := description + d.fields.Get("when_to_use").Text()
	if n := utf8.RuneCountInString(listed); n > maxClaudeEntry {
		e.add(rules.CutInListing.At(d.path, line, "Claude Code lists only the first %d of %d characters", maxClaudeEntry, n))
		e.Loads.Claude = loader.Degraded
	}
	words := strings.Fields(strings.ToLower(description))
	if len(words) > maxWords {
		e.add(rules.Wordy.At(d.path, line, "the description has %d words; the budget is %d", len(words), maxWords))
	}
	e.sharedName(s, d)

	text := strings.Join(words, " ")
	if d.userOnly() || !isEnglish(text, words) {
		return e
	}
	if listed == description && !strings.Contains(text, "use when ") && !trigger().MatchString(text) {
		e.add(rules.NoTrigger.At(d.path, line, "the description says what the skill is, but not when to use it"))
	}
	family, _, _ := strings.Cut(d.fields.Get("name").Text(), "-")
	broad := s.Set.Families[family] > 1 || hasWord(words, "any", "anything", "all", "every", "everything", "always")
	if broad && !setsBoundary(text+" "+strings.ToLower(listed[len(description):])) {
		e.add(rules.NoBoundary.At(d.path, line, "the description names no request that the skill is not for"))
	}
	if hasWord(words, "then", "subagent", "subagents", "two-stage", "step", "phase") {
		if m := workflow().FindString(handover().ReplaceAllString(text, "")); m != "" {
			e.add(rules.WorkflowSummary.At(d.path, line, "the description gives steps: %q", rules.Clip(strings.TrimSpace(m), 80)))
		}
	}
	return e
}

func setsBoundary(text string) bool {
	words := " " + strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' }), " ") + " "
	return containsAny(words, " do not ", " does not ", " don't ", " doesn't ", " avoid ", " not for ", " not when ", " not intended ", " not to ",
		" never ", " instead ", " except ", " unless ", " skip ", " only for ", " only when ", " only if ")
}

func hasWord(words []string, wanted ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, strings.TrimRight(word, ".,;:")) })
}

// isEnglish errs towards no: rules about wording must not fail other languages.
func isEnglish(lower string, words []string) bool {
	other := 0
	for _, r := range lower {
		if r > unicode.MaxASCII && unicode.IsLetter(r) {
			other++
		}
	}
	return other*30 < len(lower) && !hasWord(words, "der", "und", "wenn", "für", "les", "des", "une", "pour", "avec", "quand",
		"para", "cuando", "quando", "una", "uma", "het", "een", "voor", "dla", "gdy", "oraz", "untuk", "yang")
}

func (e *Evidence) sharedName(s *Subject, d definition) {
	name := d.fields.Get("name").Text()
	if !s.IsVersion && len(s.Set.Dirs[name]) > 1 {
		e.add(rules.SharedName.At(d.path, d.lineOf("name"), "another skill beside this one is called %q", rules.Clip(name, 80)))
	}
}
