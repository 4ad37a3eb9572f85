// Package terminal draws colour and progress, where the output is a terminal.
package terminal

import (
	"io"
	"os"

	"golang.org/x/term"
)

// A Printer is where a report goes, without its knowing of any command line.
type Printer interface {
	Printf(format string, args ...any)
	Paint(c Colour, text string) string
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

// Paint styles text that is meant for w, if w is a terminal and NO_COLOR is unset.
func Paint(w io.Writer, c Colour, text string) string {
	if os.Getenv("NO_COLOR") != "" || !Is(w) {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}

// Is reports whether w is a terminal that can be drawn on.
func Is(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}
