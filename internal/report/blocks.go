// Package report explains verdicts. What is said about a decision, a comparison
// or a run is written once, as blocks, and text.go, markdown.go and html.go each
// know how to draw a block and how to keep users' text inert in their medium.
package report

import (
	"cmp"
	"fmt"
	"strings"

	"evolve/internal/text/plain"
	"evolve/trials"
	"evolve/trials/stats"
)

// A block is one of the types below.
type block interface{ isBlock() }

type (
	// A banner states a verdict.
	banner struct {
		tone    tone
		verdict string
		subject line
		summary line
	}
	// An aside is small print.
	aside line
	// A list holds findings, each marked with its tone.
	list []item
	// facts are labelled values.
	facts []fact
	// A table shows as many of its first rows as the medium has room for.
	table struct {
		head []string
		rows [][]line
		more int // rows that were never built
	}
	// A chart plots each case's baseline and candidate scores.
	chart []series
	// figures draws a vote and a gain. Only HTML shows it, so it never holds
	// anything that the words around it do not say.
	figures struct {
		vote     stats.Vote
		gain     float64
		interval *stats.Interval
	}
	// A section is detail under a title. In a comment it starts folded.
	section struct {
		title  string
		blocks []block
	}
)

func (banner) isBlock()  {}
func (aside) isBlock()   {}
func (list) isBlock()    {}
func (facts) isBlock()   {}
func (table) isBlock()   {}
func (chart) isBlock()   {}
func (figures) isBlock() {}
func (section) isBlock() {}

// shown returns the first rows of t that fit, and counts the rest.
func (t table) shown(room int) (rows [][]line, more int) {
	rows, more = first(t.rows, room)
	return rows, more + t.more
}

// first returns at most room of all, and counts the rest.
func first[S ~[]E, E any](all S, room int) (S, int) {
	n := min(len(all), room)
	return all[:n], len(all) - n
}

type item struct {
	tone tone
	text line
}

type fact struct {
	label string
	value line
}

// A series is a titled group of a chart's cases.
type series struct {
	title      string
	points     []point
	inTerminal int // how many of them a terminal shows
}

type point struct {
	name   string
	mean   trials.Pair
	pairs  []trials.Pair // none if the case has not been run
	gain   float64
	remark string
}

func newPoint(name string, mean trials.Pair, pairs []trials.Pair) point {
	return point{name: name, mean: mean, pairs: pairs, gain: mean.Gain().Float()}
}

// tone is good for a win, bad for a loss.
func (p point) tone() tone { return [...]tone{bad, neutral, good}[cmp.Compare(p.gain, 0)+1] }

// A tone says how a finding bears on the candidate.
type tone string

const (
	good    tone = "good"
	bad     tone = "bad"
	unclear tone = "unclear"
	neutral tone = "neutral"
)

func toneOf(held bool) tone {
	if held {
		return good
	}
	return bad
}

func (t tone) mark() string {
	return map[tone]string{good: "✓", bad: "✗", unclear: "!", neutral: "·"}[t]
}

// A line is running text. Its spans keep our words apart from other people's.
type line []span

type span struct {
	text string
	kind spanKind
}

type spanKind int

const (
	ourWords spanKind = iota
	nameSpan
	commandSpan
)

// maxName is how much of a name is shown, in characters. A whole digest fits.
const maxName = 120

// name is text that came from outside: an id, a case's name, a path.
func name[S ~string](text S) line { return line{{clip(plain.Safe(string(text)), maxName), nameSpan}} }

// command is something to type.
func command(text string) line { return line{{text, commandSpan}} }

// say builds a line. Each %v in format takes a line, or a value to print.
func say(format string, args ...any) (l line) {
	for i, words := range strings.Split(format, "%v") {
		if i > 0 {
			part, ok := args[i-1].(line)
			if !ok {
				part = line{{text: plain.Safe(fmt.Sprint(args[i-1]))}}
			}
			l = append(l, part...)
		}
		l = append(l, span{text: words})
	}
	return l
}

func join(parts []line, separator string) (l line) {
	for i, part := range parts {
		if i > 0 {
			l = append(l, span{text: separator})
		}
		l = append(l, part...)
	}
	return l
}

// maxListed is how many names a sentence lists.
const maxListed = 6

// names lists the first few of all, and counts the rest.
func names(all []string) line {
	var parts []line
	listed, rest := first(all, maxListed)
	for _, text := range listed {
		parts = append(parts, name(text))
	}
	if rest > 0 {
		return say("%v and %v more", join(parts, ", "), number(rest))
	}
	return join(parts, ", ")
}

// clip shortens text from the middle, since long names differ at either end.
func clip(text string, most int) string {
	runes := []rune(text)
	if len(runes) <= most {
		return text
	}
	return string(runes[:most/2]) + "…" + string(runes[len(runes)-(most-1)/2:])
}
