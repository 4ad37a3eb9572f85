// Package complaint puts a failed command into words that are safe to show.
package complaint

import (
	"strings"

	"evolve/internal/lab/run/proc"
	"evolve/schemas"
)

// Of says how a command that is not OK ended, and why if it told us, as a phrase
// that follows "the command".
func Of(r proc.Exit) string {
	return strings.TrimSuffix(r.Detail+": "+Excerpt(string(r.Stderr)), ": ")
}

// Excerpt returns the last line of a command's complaint, which usually names
// the cause, cut to fit a message. A line that holds a credential is withheld.
func Excerpt(text string) string {
	text = strings.TrimSpace(text)
	line := []rune(strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:]))
	switch {
	case schemas.Secret(string(line)):
		return "(withheld: it looks like it holds a credential)"
	case len(line) > 200:
		return string(line[:200]) + "..."
	}
	return string(line)
}
