// Package fault is the error that evolve shows to people and scripts: a stable
// code, what went wrong and where, what to do about it, and an exit status.
package fault

import (
	"errors"
	"fmt"
)

// Exit is a process exit status. Both programs use the same ones.
type Exit int

// The exit statuses.
const (
	Done     Exit = 0
	Negative Exit = 1 // the command worked and its verdict is negative
	Refused  Exit = 2 // the input or the request breaks a rule
	System   Exit = 3 // the machine failed us: a missing file, a full disk
	Broken   Exit = 4 // the history does not verify
)

// Error is a failure with a stable code. Its text never holds a refused value,
// since that value may be the very secret that was refused.
type Error struct {
	Code    string
	Message string
	Hint    string // what to do next
	File    string
	Line    int    // from 1; 0 if unknown
	Field   string // a path such as observations[2].test_id
	Exit    Exit
	Err     error // the cause, if any
}

// New returns an Error. A %w verb in format sets its cause.
func New(exit Exit, code, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: err.Error(), Exit: exit, Err: errors.Unwrap(err)}
}

// Refuse returns the Error for input or a request that breaks a rule.
func Refuse(code, format string, args ...any) *Error { return New(Refused, code, format, args...) }

// From returns err as an *Error. Errors from elsewhere are system errors.
func From(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return New(System, "system", "%w", err)
}

// InFile returns err as an *Error in a file, at whatever line it names.
func InFile(err error, file string) *Error {
	e := From(err)
	return e.At(file, e.Line)
}

// Is reports whether err is an *Error with the given code.
func Is(err error, code string) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == code
}

// WithHint says what to do next, and returns e.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// At sets the file and line, and returns e.
func (e *Error) At(file string, line int) *Error {
	e.File, e.Line = file, line
	return e
}

// In sets the field, and returns e.
func (e *Error) In(field string) *Error {
	e.Field = field
	return e
}

// Error reads "file:line: field: message", leaving out what is unknown.
func (e *Error) Error() string {
	text := e.Message
	if e.Field != "" {
		text = e.Field + ": " + text
	}
	switch {
	case e.File != "" && e.Line > 0:
		return fmt.Sprintf("%s:%d: %s", e.File, e.Line, text)
	case e.File != "":
		return e.File + ": " + text
	case e.Line > 0:
		return fmt.Sprintf("line %d: %s", e.Line, text)
	}
	return text
}

func (e *Error) Unwrap() error { return e.Err }

// Wire is the JSON form of an Error, on stderr and in the daemon's replies.
type Wire struct {
	Status  string `json:"status"`
	Code    string `json:"code"`
	Message string `json:"message"`
	Hint    string `json:"hint,omitzero"`
	File    string `json:"file,omitzero"`
	Line    int    `json:"line,omitzero"`
	Field   string `json:"field,omitzero"`
}

// Wire returns the JSON form of e.
func (e *Error) Wire() Wire {
	return Wire{Status: "ERROR", Code: e.Code, Message: e.Error(), Hint: e.Hint, File: e.File, Line: e.Line, Field: e.Field}
}
