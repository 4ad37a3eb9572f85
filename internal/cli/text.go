package cli

import (
	"fmt"
	"io"
	"os"

	"evolve/internal/text/plain"

	"golang.org/x/term"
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

// Colour is an ANSI text style.
type Colour string

// The styles in use.
const (
	Bold   Colour = "1"
	Dim    Colour = "2"
	Red    Colour = "1;31"
	Green  Colour = "1;32"
	Yellow Colour = "1;33"
)

// Paint styles text if Stdout is a terminal and NO_COLOR is unset.
func (e *Env) Paint(c Colour, text string) string {
	if os.Getenv("NO_COLOR") != "" || !IsTerminal(e.Stdout) {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}

// IsTerminal reports whether w is a terminal that can be drawn on.
func IsTerminal(w io.Writer) bool {
	if sticky, ok := w.(*stickyWriter); ok {
		w = sticky.Writer
	}
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}
