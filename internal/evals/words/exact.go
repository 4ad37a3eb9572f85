package words

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// The words of a trigger set's two checks.
const (
	Opens          = "opens the skill"
	LeavesUnopened = "leaves the skill unopened"
)

// The types of an Exact.
const (
	Regex             = "regex"
	Contains          = "contains"
	ContainsInAnyCase = "icontains"
	FileExists        = "file_exists"
	Command           = "command"
)

// An Exact is a check that a suite gives by its type and operands, and so with no words of its own.
type Exact struct {
	Type    string
	Negated bool
	Operand string // the pattern, text, glob or command
	File    string // in which to look for a pattern or a text; "" for the reply

	exitCode string
}

// ReadExact reads an object, given the text of the first of some keys that it has.
// It is not known if its type is another, or its operand is missing.
func ReadExact(text func(keys ...string) string) (e Exact, known bool) {
	kind := strings.ReplaceAll(strings.ToLower(text("type")), "-", "_")
	e = Exact{Type: strings.Replace(kind, "not_", "", 1), Negated: strings.Contains(kind, "not_")}
	if e.Type == "pattern" {
		e.Type = Regex
	}
	switch e.Type {
	case Regex, Contains, ContainsInAnyCase:
		e.Operand, e.File = text("pattern", "value"), text("path", "file")
	case FileExists:
		e.Operand = text("path", "file", "pattern", "value")
	case Command:
		e.Operand, e.exitCode = text("command", "value"), text("exit_code")
	}
	return e, e.Operand != ""
}

// Status returns the status with which a Command must exit.
func (e Exact) Status() (status int, valid bool) {
	n, err := strconv.ParseUint(cmp.Or(e.exitCode, "0"), 10, 8)
	return int(n), err == nil
}

// Words says the check. Ledgers know it by their digest, so other words would make it another check.
func (e Exact) Words() (text string) {
	switch e.Type {
	case FileExists:
		text = "the file " + e.Operand + " exists"
	case Command:
		status, _ := e.Status()
		text = fmt.Sprintf("`%s` exits with %d", e.Operand, status)
	default:
		text = cmp.Or(e.File, "the reply") + " matches " + e.Operand
	}
	if e.Negated {
		return "not: " + text
	}
	return text
}
