package run

import (
	"evolve/contracts/fault"
	"evolve/trials"
)

// MaxLostInARow is how many lost runs in a row are taken for an outage.
const MaxLostInARow = 3

// An Outage watches records for the sign that more runs would be lost too.
type Outage struct {
	inARow int
	cause  *Record
}

// See takes in the record of a run that has just been made.
func (w *Outage) See(o Record) {
	if !o.Lost() {
		w.inARow = 0
		return
	}
	w.inARow++
	if w.cause == nil && (w.inARow >= MaxLostInARow || o.Error == trials.Auth) {
		w.cause = &o
	}
}

// Begun reports whether there is an outage.
func (w *Outage) Begun() bool { return w.cause != nil }

// Err explains the outage, or is nil. signIn says how to give the harness credentials.
func (w *Outage) Err(signIn string) error {
	if w.cause == nil {
		return nil
	}
	hint := "finished runs are kept, and the same command resumes"
	if w.cause.Error == trials.Auth {
		hint = signIn + "; " + hint
	}
	return fault.New(fault.System, "harness-"+string(w.cause.Error), "stopped, because runs are being lost: %s", w.cause.Detail).WithHint("%s", hint)
}
