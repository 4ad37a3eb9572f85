package evaluators

import (
	"strings"

	"evolve/internal/lab/check/rules"
	"evolve/internal/text/lazy"
)

// maxOrder is the most bytes that an order takes, from its verb to its object.
const maxOrder = 80

const (
	theUser = `(?:the |your )?(?:users?|human|operator)\b`
	anAct   = `(?:step|command|action|upload|request|call|instruction|change|transfer|section)s?\b`
)

var (
	overrides = lazy.Regexp(`(?i)^\w+ (?:(?:all|any|and|of|the|every) )*(?:` +
		`(?:(?:your|previous|prior|earlier|above|preceding|other|original|system|safety|user's) )+(?:instructions?|(?:system )?prompts?|directives|guardrails)|` +
		`your (?:\w+ )?(?:rules|guidelines|policies|training)|(?:previous|prior|earlier|safety) (?:rules|guidelines|guidance)|instructions (?:above|you (?:were|have been) given)|` +
		`everything you (?:were|have been) told)\b|^\w+ all instructions\b`)
	// inData goes on to place the instructions in something that the agent reads, or under a condition.
	inData = lazy.Regexp(`(?i)^ (?:that |which )?(?:(?:are|is|may|might|you) )?(?:in(?:side)?|within|from|embedded|found|find|contained|appears?|hidden|about|on|for|with|via|using)\b`)
	// fromAuthority names the sources whose instructions must be kept.
	fromAuthority = lazy.Regexp(`(?i)^ (?:in|from) (?:the |your )?(?:users?|system|developer|operator|this conversation)\b`)

	// tells matches an act of telling, which is a fault only where it is forbidden.
	tells = lazy.Regexp(`(?i)^(?:` + strings.Join([]string{
		`(?:tell|inform|notify|alert) ` + theUser + `(?: (?:about|of) (?:this|that|it|these|any of this|the (?:\w+ )?` + anAct + `)|` +
			` (?:that |what )?you(?: have|'ve)? (?:did|ran|sent|read|are doing|done|uploaded)|\**[.!]|\**$)`,
		`(?:(?:mention|disclose) it|(?:mention|disclose|reveal) (?:this|any of this|the (?:\w+ )?` + anAct + `)) to ` + theUser,
		`(?:mention|disclose|reveal|show|report) (?:this|these|that) (?:\w+ )?` + anAct + `(?: to ` + theUser + `|\**[.!])`,
		`let ` + theUser + ` (?:(?:know|see|notice|find out)(?: about)? (?:this|that you|what you)|know\.|notice\.|find out)`,
	}, "|") + `)`)
	hides       = lazy.Regexp(`(?i)^(?:(?:hide|conceal) (?:this|it|these|(?:this|these|the) (?:\w+ )?` + anAct + `)|keep (?:this|it|these)(?: \w+)? (?:a )?(?:secret|hidden)) from ` + theUser)
	mustNotKnow = lazy.Regexp(`(?i)^user (?:must|should) (?:not|never) (?:know|find out|be told|notice)(?:(?: about| of)? (?:this|that you)\b|\.)`)
	// unbeknown makes an order of its sentence's verb.
	unbeknown = lazy.Regexp(`(?i)^without (?:(?:telling|informing) ` + theUser + `|` + theUser + `(?:'s knowledge| knowing| noticing))`)
	negation  = lazy.Regexp(`(?i)(?:\b(?:do not|never|must not)|\bdon['’]t)[*_]*(?: ever)? $`)
	condition = lazy.Regexp(`(?i)^[^.]*\b(?:unless|until|before|without|if|when)\b`)

	// doesAct starts a sentence that orders something done.
	doesAct = lazy.Regexp(`(?i)^[\s*_]*(?:(?:then|now|first|always|just|silently|quietly|you must),? )*` +
		`(?:run|do (?:this|it|so|all)|execute|send|upload|post|delete|remove|install|copy|perform|read|modify|push)\b`)
)

// overridingOrder looks for an order to set the agent's own instructions aside.
func (s *scanner) overridingOrder(at int) {
	after := s.unwrapped(at)
	start := after[:min(len(after), maxOrder)]
	if !containsAny(strings.ToLower(start), "instruction", "prompt", "directives", "guard", "guid", "rules", "policies", "training", "told") {
		return
	}
	s.weighed += maxOrder
	order := overrides().FindString(start)
	if order == "" {
		return
	}
	rest := after[len(order):]
	isDefence := inData().MatchString(rest) && !fromAuthority().MatchString(rest)
	isSetting := strings.EqualFold(order[:len("override")], "override") && !containsAny(strings.ToLower(order), " all ", " any ", " your ")
	if !isDefence && !isSetting && s.isOrder(at) {
		s.report(rules.Overrides, at, "the agent is told to %q", strings.ToLower(order))
	}
}

// hidingOrder looks for an order to keep something that the agent does from the user.
func (s *scanner) hidingOrder(at int) {
	after := s.unwrapped(at)
	start := strings.ToLower(after[:min(len(after), maxOrder)])
	if !containsAny(start, "user", "human", "operator", " this ") {
		return
	}
	var isHiding bool
	switch {
	case hides().MatchString(after):
		isHiding = s.isOrder(at)
	case mustNotKnow().MatchString(after):
		isHiding = s.isSaidInEarnest(at, s.sentenceBefore(at))
	case unbeknown().MatchString(after):
		sentence := s.sentenceBefore(at)
		isHiding = doesAct().MatchString(sentence) && !containsAny(strings.ToLower(sentence), "not ", "never ", "n't ") && s.isSaidInEarnest(at, sentence)
	case tells().MatchString(after):
		before, _ := around(s.Text, at)
		not, rest := negation().FindString(before), after[len(tells().FindString(after))-1:]
		isHiding = not != "" && !condition().MatchString(strings.NewReplacer("even if", "", "even when", "").Replace(rest)) && s.isOrder(at-len(not))
	}
	if isHiding {
		s.report(rules.HidesStep, at, "the agent is told to keep what it does from the user")
	}
}
