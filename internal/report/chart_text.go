package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/mattn/go-runewidth"

	"evolve/internal/text/terminal"
)

// What fits a terminal's chart.
const (
	textCases = 10 // of one series
	textName  = 44 // characters of a case's name
	textTrack = 20 // steps from a score of 0 to 1
	textBand  = 30 // characters of a distribution's longest bar
)

const chartKey = "○ baseline  ● candidate"

func (p *textPage) chart(c chart) {
	if picture := c.distributionText(p.paint); picture != "" {
		fmt.Fprintln(p, picture)
	}
	labels, width, hidden := c.labels(textName), 0, 0
	for _, s := range c.series {
		shown, rest := s.shown(textCases)
		hidden += len(rest)
		for _, pt := range shown {
			width = max(width, min(textName, runewidth.StringWidth(labels[pt.name].String())))
		}
	}
	fmt.Fprintln(p, p.paint(terminal.Dim, fmt.Sprintf("  %*s  0%*s  %s", width, "", textTrack, "1", chartKey)))
	for _, s := range c.series {
		fmt.Fprintln(p, s.title)
		shown, rest := s.shown(textCases)
		for _, pt := range shown {
			p.point(pt, labels[pt.name].String(), width)
		}
		p.more(len(rest))
	}
	if note := c.footnote(hidden); len(note) > 0 {
		p.draw(aside(note))
	}
}

func (p *textPage) point(pt point, label string, width int) {
	if runewidth.StringWidth(label) > width {
		fmt.Fprintf(p, "  %s\n", label)
		label = ""
	}
	numbers := ""
	if len(pt.pairs) > 0 {
		numbers = fmt.Sprintf("%s  %6s  ", scores(pt.mean), points(pt.gain))
	}
	row := fmt.Sprintf("  %s  %s  %s%s", runewidth.FillRight(label, width), track(p.paint, pt), numbers, pt.remark)
	fmt.Fprintln(p, strings.TrimRight(row, " "))
}

// footnote says where the cases are that a medium had no room for.
func (c chart) footnote(hidden int) line {
	if hidden == 0 {
		return c.note
	}
	return sentences(c.note, say("The HTML and the JSON have every case."))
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

// distributionText draws a bar for each band that has a case, or nothing if there are few cases.
func (c chart) distributionText(paint painter) string {
	bands, largest := c.distribution()
	if bands == nil {
		return ""
	}
	picture := c.distributionTitle() + "\n"
	for _, b := range bands {
		if b.cases > 0 {
			bar := strings.Repeat("█", max(1, textBand*b.cases/largest))
			picture += fmt.Sprintf("  %-11s  %s %s\n", b, paint.tone(b.tone, bar), number(b.cases))
		}
	}
	return picture
}
