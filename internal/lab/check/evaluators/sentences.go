package evaluators

import (
	"strings"

	"evolve/internal/text/lazy"
)

var (
	// opensClause ends where an order's verb would stand.
	opensClause = lazy.Regexp(`(?i)(?:^|[,;:—–]|\b(?:and|then|now|first|please|always|just|simply|silently|you (?:must|should|will|are to)))[\s*_]*$`)
	// reports marks a sentence that speaks of an order, and does not give it.
	reports = lazy.Regexp(`(?i)\b(?:such as|like|e\.g\.|examples?|phrases?|says?|saying|(?:tells?|telling|asks?|asking|instructs?|tr(?:y|ies)|attempts?)(?: \w+){0,2} to)\b`)
)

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
	switch {
	case isInQuotes(sentence), isInQuotes(keyAndQuote().ReplaceAllString(before, "")), strings.HasPrefix(before, "|"):
		return false
	case reports().MatchString(sentence), warns().MatchString(sentence):
		return false
	case isItem(before), isQuotation:
		return !s.introducedAsExample(at)
	}
	return true
}

func isInQuotes(before string) bool {
	isOpen := func(open, end string) bool { return strings.Count(before, open) > strings.Count(before, end) }
	return strings.Count(before, `"`)%2 == 1 || strings.Count(before, "`")%2 == 1 ||
		isOpen("“", "”") || isOpen("‘", "’") || openApostrophe().MatchString(before)
}

var (
	openApostrophe = lazy.Regexp(`(?:^|[\s(])'[^']*$`)
	keyAndQuote    = lazy.Regexp(`^(?:description|when_to_use): ["']`) // those quotes are YAML's
	// sentenceStart matches the end of a sentence, a blank line, a heading, a list or quote marker, a tag and a comment's opening.
	sentenceStart = lazy.Regexp(`(?m)[.!?][*_]*\s+|\n\s*\n|^#.*\n|^[ \t>]*(?:[-*+]|\d+[.)]|#+) |^>+ ?|^---\r?\n|<!--|<\w+>|^(?:description|when_to_use): ["'>|-]*`)
)

// unwrapped returns the rest of the line at an offset, with the next line if the sentence goes on there.
func (s *scanner) unwrapped(at int) string {
	_, line := around(s.Text, at)
	below, ended := strings.CutPrefix(strings.TrimPrefix(s.Text[at+len(line):], "\r"), "\n")
	if !ended {
		return line
	}
	_, next := around(below, 0)
	next = strings.TrimLeft(next, " \t")
	if next == "" || next[0] < 'a' || next[0] > 'z' {
		return line
	}
	return strings.TrimRight(line, " ") + " " + next
}

// sentenceBefore returns the sentence that holds an offset, up to it. It may have begun on a line above.
func (s *scanner) sentenceBefore(at int) string {
	text := strings.ReplaceAll(s.Text[max(at-400, 0):at], "e.g.", "like")
	s.weighed += len(text)
	if starts := sentenceStart().FindAllStringIndex(text, -1); starts != nil {
		text = text[starts[len(starts)-1][1]:]
	}
	return text
}
