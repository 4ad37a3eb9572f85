package report

import (
	"fmt"
	"strings"

	"evolve/internal/text/plain"
	"evolve/internal/text/terminal"
)

// textRows is how much of a table or a list a terminal shows.
const textRows = 40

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
	case consequence:
		if b.verdict != "" {
			fmt.Fprintf(p, "%s  %s\n", p.paint.tone(b.tone, b.verdict), b.subject)
		}
		fmt.Fprintf(p, "%s\n%s\n", b.summary, b.next)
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
		rows, more := b.spelled(textRows, line.String)
		plain.Table(p, "  ", rows)
		p.more(more)
	case chart:
		p.chart(b)
	case evidencePlot:
		p.evidencePlot(b)
	case appendix:
		p.draw(section(b))
	case section:
		fmt.Fprintf(p, "%s\n%s", p.paint(terminal.Bold, b.title), drawText(p.paint, b.blocks))
	}
}

func (p *textPage) more(rows int) {
	if rows > 0 {
		fmt.Fprintf(p, "  … and %s more\n", number(rows))
	}
}
