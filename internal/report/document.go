package report

import (
	"io"
	"slices"

	"evolve/internal/files"
	"evolve/internal/text/terminal"
)

// Mark is in the first MarkWithin bytes of every report that is saved to a file.
// It tells a report that may be replaced from a file that may not, and lets a CI
// job find its own earlier comment.
const (
	Mark       = "evolve-report/v1"
	MarkWithin = 128
)

// IsSaved reports whether a file holds a report.
func IsSaved(file io.Reader) bool { return files.Marked(Mark, MarkWithin)(file) }

// A Document is a whole report, ready to be drawn in any medium.
type Document struct {
	title  line // says what was compared
	intro  line // says it again for a newcomer, who then gets a glossary too; a terminal shows neither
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

// pageBody returns the body as HTML and Markdown show it.
func (d Document) pageBody() []block {
	if len(d.intro) == 0 {
		return d.body
	}
	return append(slices.Clip(d.body), glossary(d.intro.String()+d.text(unpainted)))
}

// PrintVerdicts writes only the document's verdicts to Stdout.
func (d Document) PrintVerdicts(env terminal.Printer) {
	verdicts := slices.DeleteFunc(slices.Clone(d.body), func(b block) bool {
		switch b.(type) {
		case banner, consequence:
			return false
		}
		return true
	})
	env.Printf("%s", drawText(env.Paint, verdicts))
}
