package report

import (
	"slices"

	"evolve/internal/text/terminal"
)

// Mark is in the first MarkWithin bytes of every report that is saved to a file.
// It tells a report that may be replaced from a file that may not, and lets a CI
// job find its own earlier comment.
const (
	Mark       = "evolve-report/v1"
	MarkWithin = 128
)

// A Document is a whole report, ready to be drawn in any medium.
type Document struct {
	title  line
	body   []block
	footer []block // shown even where the body has to be cut short
}

// Text returns the document as a plain text file.
func (d Document) Text() string { return "# " + Mark + "\n\n" + d.text(unpainted) }

// Print writes the document to Stdout, in colour if that is a terminal.
func (d Document) Print(env terminal.Printer) { env.Printf("%s", d.text(env.Paint)) }

func (d Document) text(paint painter) string {
	return drawText(paint, d.body) + "\n" + drawText(paint, d.footer)
}

// PrintVerdicts writes only the document's verdicts to Stdout.
func (d Document) PrintVerdicts(env terminal.Printer) {
	verdicts := slices.DeleteFunc(slices.Clone(d.body), func(b block) bool {
		_, ok := b.(banner)
		return !ok
	})
	env.Printf("%s", drawText(env.Paint, verdicts))
}
