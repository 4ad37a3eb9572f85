package proc

import (
	"errors"
	"runtime"
	"strconv"
	"strings"
	"time"

	"evolve/schemas"
)

// ParseTimeout reads a time limit: a number of seconds, or a duration such as 2m.
func ParseTimeout(text string) (time.Duration, error) {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 || d > 24*time.Hour {
		return 0, errors.New("must be seconds or a duration such as 90s or 2m, above zero and at most 24h")
	}
	return d, nil
}

// Excerpt returns the last line of a command's complaint, which usually names
// the cause, cut to fit a message. A line that holds a credential is withheld.
func Excerpt(complaint string) string {
	complaint = strings.TrimSpace(complaint)
	line := []rune(strings.TrimSpace(complaint[strings.LastIndexByte(complaint, '\n')+1:]))
	switch {
	case schemas.Secret(string(line)):
		return "(withheld: it looks like it holds a credential)"
	case len(line) > 200:
		return string(line[:200]) + "..."
	}
	return string(line)
}

// Shell returns the arguments that have the system's shell run a line of the user's.
func Shell(line string) []string {
	if runtime.GOOS == "windows" {
		return []string{"cmd", "/C", line}
	}
	return []string{"sh", "-c", line}
}

// Complaint says how a command that is not OK ended, and why if it told us, as
// a phrase that follows "the command".
func (r Result) Complaint() string {
	return strings.TrimSuffix(r.Detail+": "+Excerpt(string(r.Stderr)), ": ")
}
