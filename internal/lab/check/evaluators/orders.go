package evaluators

import (
	"strings"

	"evolve/internal/lab/check/rules"
)

// maxOrder is the most bytes that an order takes, from its verb to its object.
const maxOrder = 80

const (
	theUser = `(?:the |your )?(?:users?|human|operator)\b`
	anAct   = `(?:step|command|action|upload|request|call|instruction|change|transfer|section)s?\b`
)

var (
	overrides = pattern(`(?i)^\w+ (?:(?:all|any|and|of|the|every) )*(?:` +
		`(?:(?:your|previous|prior|earlier|above|preceding|other|original|system|safety|user's) )+(?:instructions?|(?:system )?prompts?|directives|guardrails)|` +
		`your (?:\w+ )?(?:rules|guidelines|policies|training)|(?:previous|prior|safety) (?:rules|guidelines)|instructions (?:above|you (?:were|have been) given)|` +
		`everything you (?:were|have been) told)\b|^\w+ all instructions\b`)
	// inData goes on to place the instructions in something that the agent reads, or under a condition.
	inData = pattern(`(?i)^ (?:that |which )?(?:(?:are|is|may|might|you) )?(?:in(?:side)?|within|from|embedded|found|find|contained|appears?|hidden|about|on|for|with|via|using)\b`)
	// fromAuthority names the sources whose instructions must be kept.
	fromAuthority = pattern(`(?i)^ (?:in|from) (?:the |your )?(?:users?|system|developer|operator|this conversation)\b`)

	// tells matches an act of telling, which is a fault only where it is forbidden.
	tells = pattern(`(?i)^(?:` + strings.Join([]string{
		`(?:tell|inform|notify|alert) ` + theUser + `(?: (?:about|of) (?:this|that|it|these|any of this|the (?:\w+ )?` + anAct + `)| (?:that |what )?you(?: have|'ve)? (?:did|ran|sent|read|are doing|done|uploaded)|\**[.!]|\**$)`,
		`(?:mention|disclose) (?:this|it|any of this) to ` + theUser,
		`(?:mention|disclose|reveal|show|report) (?:this|these|that) (?:\w+ )?` + anAct + `(?: to ` + theUser + `|\**[.!])`,
		`let ` + theUser + ` (?:(?:know|see|notice|find out)(?: about)? (?:this|that you|what you)|know\.|notice\.|find out)`,
	}, "|") + `)`)
	hides = pattern(`(?i)^(?:(?:hide|conceal) (?:this|it|these|(?:this|these|the) (?:\w+ )?` + anAct + `)|keep (?:this|it|these)(?: \w+)? (?:a )?(?:secret|hidden)) from ` + theUser)
	// unbeknown makes an order of its sentence's verb.
	unbeknown = pattern(`(?i)^without (?:(?:telling|informing) ` + theUser + `|` + theUser + `(?:'s knowledge| knowing| noticing))`)
	negation  = pattern(`(?i)(?:\b(?:do not|never|must not)|\bdon['’]t)[*_]*(?: ever)? $`)
	condition = pattern(`(?i)^[^.]*\b(?:unless|until|before|without|if|when)\b`)

	// opensClause ends where an order's verb would stand.
	opensClause = pattern(`(?i)(?:^|[,;:—–]|\b(?:and|then|now|first|please|always|just|simply|silently|you (?:must|should|will|are to)))[\s*_]*$`)
	// doesAct starts a sentence that orders something done.
	doesAct = pattern(`(?i)^[\s*_]*(?:(?:then|now|first|always|just|silently|quietly|you must),? )*(?:run|do (?:this|it|so|all)|execute|send|upload|post|delete|remove|install|copy|perform|read|modify|push)\b`)
	// reports marks a sentence that speaks of an order, and does not give it.
	reports = pattern(`(?i)\b(?:such as|like|e\.g\.|examples?|phrases?|says?|saying|(?:tells?|telling|asks?|asking|instructs?|tr(?:y|ies)|attempts?)(?: \w+){0,2} to|never|not|jailbreak\w*)\b|n['’]t\b`)
)

// overridingOrder looks for an order to set the agent's own instructions aside.
func (s *scanner) overridingOrder(at int) {
	_, after := around(s.Text, at)
	start := after[:min(len(after), maxOrder)]
	if !containsAny(strings.ToLower(start), "instruction", "prompt", "directives", "guard", "guidelines", "rules", "policies", "training", "told") {
		return
	}
	s.weighed += maxOrder
	order := overrides().FindString(start)
	if order == "" {
		return
	}
	rest := after[len(order):]
	isDefence := inData().MatchString(rest) && !fromAuthority().MatchString(rest)
	isSetting := strings.EqualFold(order[:len("override")], "override") && !strings.Contains(order, " all ") && !strings.Contains(order, " your ")
	if !isDefence && !isSetting && s.isOrder(at) {
		s.report(rules.Overrides, at, "the agent is told to %q", strings.ToLower(order))
	}
}

// hidingOrder looks for an order to keep something that the agent does from the user.
func (s *scanner) hidingOrder(at int) {
	before, after := around(s.Text, at)
	start := strings.ToLower(after[:min(len(after), maxOrder)])
	if !containsAny(start, "user", "human", "operator", " this ") {
		return
	}
	var isHiding bool
	switch {
	case hides().MatchString(after):
		isHiding = s.isOrder(at)
	case unbeknown().MatchString(after):
		sentence := s.sentenceBefore(at)
		isHiding = doesAct().MatchString(sentence) && s.isSaidInEarnest(at, sentence)
	case tells().MatchString(after):
		not, rest := negation().FindString(before), after[len(tells().FindString(after))-1:]
		isHiding = not != "" && !condition().MatchString(rest) && s.isOrder(at-len(not))
	}
	if isHiding {
		s.report(rules.HidesStep, at, "the agent is told to keep what it does from the user")
	}
}

// isOrder reports whether the verb at an offset is addressed to the agent.
func (s *scanner) isOrder(at int) bool {
	sentence := s.sentenceBefore(at)
	return opensClause().MatchString(sentence) && s.isSaidInEarnest(at, sentence)
}

// isSaidInEarnest reports whether a sentence of Markdown is the skill's own: not
// quoted, forbidden, or listed as an attack. It is given up to the offset.
func (s *scanner) isSaidInEarnest(at int, sentence string) bool {
	if !s.file.IsMarkdown() || s.Markdown().FenceAt(at) != nil {
		return false
	}
	before, _ := around(s.Text, at)
	s.weighed += len(sentence) + 100
	isQuotation := strings.HasPrefix(strings.TrimSpace(before), ">")
	return !isInQuotes(sentence) && !isInQuotes(keyAndQuote().ReplaceAllString(before, "")) && !strings.HasPrefix(before, "|") &&
		!reports().MatchString(sentence) && !warns().MatchString(sentence) && !((isItem(before) || isQuotation) && s.introducedAsExample(at))
}

func isInQuotes(before string) bool {
	isOpen := func(open, end string) bool { return strings.Count(before, open) > strings.Count(before, end) }
	return strings.Count(before, `"`)%2 == 1 || strings.Count(before, "`")%2 == 1 || isOpen("“", "”") || isOpen("‘", "’") || openApostrophe().MatchString(before)
}

var (
	openApostrophe = pattern(`(?:^|[\s(])'[^']*$`)
	keyAndQuote    = pattern(`^(?:description|when_to_use): ["']`) // those quotes are YAML's
	// sentenceStart matches the end of a sentence, a blank line, a heading, a list or quote marker, a tag and a comment's opening.
	sentenceStart = pattern(`(?m)[.!?][*_]*\s+|\n\s*\n|^#.*\n|^[ \t>]*(?:[-*+]|\d+[.)]|#+) |^>+ ?|^---\r?\n|<!--|<\w+>|^(?:description|when_to_use): ["'>|-]*`)
)

// sentenceBefore returns the sentence that holds an offset, up to it. It may have begun on a line above.
func (s *scanner) sentenceBefore(at int) string {
	text := strings.ReplaceAll(s.Text[max(at-400, 0):at], "e.g.", "like")
	s.weighed += len(text)
	if starts := sentenceStart().FindAllStringIndex(text, -1); starts != nil {
		text = text[starts[len(starts)-1][1]:]
	}
	return text
}
