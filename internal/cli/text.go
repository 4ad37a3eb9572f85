package cli

import (
	"fmt"

	"evolve/internal/text/plain"
	"evolve/internal/text/terminal"
)

// Printf writes to Stdout. Pass users' text through plain.Safe first.
func (e *Env) Printf(format string, args ...any) { fmt.Fprintf(e.Stdout, format, args...) }

// Next ends text output with what to run next.
func (e *Env) Next(steps ...string) {
	for i, step := range steps {
		label := "\nnext:"
		if i > 0 {
			label = "     "
		}
		e.Printf("%s %s\n", label, step)
	}
}

// Command spells a command line of this program for the user to paste. It
// carries --state-root forward if this command was given one.
func (e *Env) Command(words string) string {
	if e.StateRoot != "" {
		words += " --state-root " + plain.Quote(e.StateRoot)
	}
	return words
}

// Paint styles text if Stdout is a terminal that wants colour.
func (e *Env) Paint(c terminal.Colour, text string) string {
	out := e.Stdout
	if sticky, ok := out.(*stickyWriter); ok {
		out = sticky.Writer
	}
	return terminal.Paint(out, c, text)
}

// Progress starts a bar on Stderr for total units of work; 0 means unknown. Call Stop.
func (e *Env) Progress(label string, total int64) *terminal.Progress {
	return terminal.StartProgress(e.Stderr, label, total)
}
