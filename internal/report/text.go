package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/mattn/go-runewidth"

	"evolve/internal/text/plain"
	"evolve/internal/text/terminal"
)

// What fits a terminal.
const (
	textRows  = 40 // of a table or a list
	textName  = 36 // characters of a case's name in a chart
	textTrack = 20 // steps from a score of 0 to 1
)

// A painter styles text, or leaves it as it is.
type painter func(terminal.Colour, string) string

func unpainted(_ terminal.Colour, text string) string { return text }

func (p painter) tone(t tone, text string) string {
	return p(map[tone]terminal.Colour{good: terminal.Green, bad: terminal.Red, unclear: terminal.Yellow, neutral: terminal.Dim}[t], text)
}

type textPage struct {
	strings.Builder
	paint painter
}

// drawText draws blocks for a terminal, with a blank line between them.
func drawText(paint painter, blocks []block) string {
	var parts []string
	for _, b := range blocks {
		page := textPage{paint: paint}
		page.draw(b)
		if page.Len() > 0 {
			parts = append(parts, page.String())
		}
	}
	return strings.Join(parts, "\n")
}

func (p *textPage) draw(b block) {
	switch b := b.(type) {
	case banner:
		fmt.Fprintf(p, "%s  %s\n%s\n", p.paint.tone(b.tone, b.verdict), b.subject, b.summary)
	case aside:
		fmt.Fprintln(p, p.paint(terminal.Dim, line(b).String()))
	case list:
		items, more := first(b, textRows)
		for _, it := range items {
			fmt.Fprintf(p, "  %s %s\n", p.paint.tone(it.tone, it.tone.mark()), it.text)
		}
		p.more(more)
	case facts:
		var rows [][]string
		for _, f := range b {
			rows = append(rows, []string{f.label, f.value.String()})
		}
		plain.Table(p, "  ", rows)
	case table:
		p.table(b)
	case chart:
		p.chart(b)
	case section:
		fmt.Fprintf(p, "%s\n%s", p.paint(terminal.Bold, b.title), drawText(p.paint, b.blocks))
	}
}

func (p *textPage) more(rows int) {
	if rows > 0 {
		fmt.Fprintf(p, "  … and %s more\n", number(rows))
	}
}

func (p *textPage) table(t table) {
	rows := [][]string{t.head}
	shown, more := t.shown(textRows)
	for _, row := range shown {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = cell.String()
		}
		rows = append(rows, cells)
	}
	plain.Table(p, "  ", rows)
	p.more(more)
}

func (p *textPage) chart(c chart) {
	label := func(pt point) string { return clip(plain.Safe(pt.name), textName) }
	width := 0
	for _, s := range c {
		shown, _ := first(s.points, s.inTerminal)
		for _, pt := range shown {
			width = max(width, runewidth.StringWidth(label(pt)))
		}
	}
	fmt.Fprintln(p, p.paint(terminal.Dim, fmt.Sprintf("  %*s  0%*s  ○ baseline  ● candidate", width, "", textTrack, "1")))
	for _, s := range c {
		fmt.Fprintln(p, s.title)
		shown, more := first(s.points, s.inTerminal)
		for _, pt := range shown {
			numbers := ""
			if len(pt.pairs) > 0 {
				numbers = fmt.Sprintf("%s  %6s  ", scores(pt.mean), points(pt.gain))
			}
			row := fmt.Sprintf("  %s  %s  %s%s", runewidth.FillRight(label(pt), width), track(p.paint, pt), numbers, pt.remark)
			fmt.Fprintln(p, strings.TrimRight(row, " "))
		}
		p.more(more)
	}
}

// track draws a case on the scale from 0 to 1: "····○───────●········".
func track(paint painter, pt point) string {
	dots := func(n int) string { return paint(terminal.Dim, strings.Repeat("·", n)) }
	if len(pt.pairs) == 0 {
		return dots(textTrack + 1)
	}
	from := int(math.Round(pt.mean.Baseline.Float() * textTrack))
	to := int(math.Round(pt.mean.Candidate.Float() * textTrack))
	move := "●"
	if from < to {
		move = "○" + strings.Repeat("─", to-from-1) + "●"
	} else if to < from {
		move = "●" + strings.Repeat("─", from-to-1) + "○"
	}
	return dots(min(from, to)) + paint.tone(pt.tone(), move) + dots(textTrack-max(from, to))
}

// String returns the line as plain text.
func (l line) String() string {
	var b strings.Builder
	for _, s := range l {
		if s.kind == commandSpan {
			s.text = "`" + s.text + "`"
		}
		b.WriteString(s.text)
	}
	return b.String()
}
