// Package report explains verdicts. What is said about a decision, a comparison
// or a run is written once, as blocks, and text.go, markdown.go and html.go each
// know how to draw a block and how to keep users' text inert in their medium.
package report

// A block is one of the types below, or a picture: a chart, an evidencePlot, figures or a trend.
type block interface{ isBlock() }

type (
	// A banner states a verdict.
	banner struct {
		tone    tone
		verdict string
		subject line
		summary line
	}
	// A consequence says what follows from the banner before it. It may have a verdict
	// of its own: the decision that a finding leads to.
	consequence struct {
		banner
		next line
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
	// A section is detail under a title. In a comment it starts folded.
	section struct {
		title  string
		blocks []block
	}
	// An appendix is a section that few readers need. On a page too it starts folded.
	appendix section
	// A heading starts a part that is never folded. Only HTML shows it.
	heading string
	// forPages holds what a terminal leaves out: help for someone who was sent the report.
	forPages []block
)

func (banner) isBlock()   {}
func (aside) isBlock()    {}
func (list) isBlock()     {}
func (facts) isBlock()    {}
func (table) isBlock()    {}
func (section) isBlock()  {}
func (appendix) isBlock() {}
func (heading) isBlock()  {}
func (forPages) isBlock() {}

func (t *table) add(cells ...line) { t.rows = append(t.rows, cells) }

// shown returns the first rows of t that fit, and counts the rest.
func (t table) shown(room int) (rows [][]line, more int) {
	rows, more = first(t.rows, room)
	return rows, more + t.more
}

// spelled returns the head and the rows that fit as text, and counts the rest.
func (t table) spelled(room int, spell func(line) string) (rows [][]string, more int) {
	shown, more := t.shown(room)
	rows = [][]string{t.head}
	for _, row := range shown {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = spell(cell)
		}
		rows = append(rows, cells)
	}
	return rows, more
}

// tabled returns a section that holds a table and its notes, or nothing if the
// table is empty.
func tabled(title string, t table, notes ...block) section {
	if len(t.rows) == 0 {
		return section{}
	}
	return section{title, append([]block{t}, notes...)}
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
	label string // empty if it goes on from the fact before
	value line
}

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

// toneOfSign is good for a rise, and bad for a fall.
func toneOfSign(sign int) tone { return [...]tone{bad, neutral, good}[sign+1] }

func (t tone) mark() string {
	return map[tone]string{good: "✓", bad: "✗", unclear: "!", neutral: "·"}[t]
}
