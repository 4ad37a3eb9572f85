package state

import (
	"evolve/contracts/fault"
	"evolve/schemas"
)

// A Target names a run and a candidate in it. Either may be empty.
type Target struct{ Run, Candidate string }

// Targets are the cause of a refusal that is about certain runs or candidates:
// the one that is closed, say, or the several that fit. Whoever talks to the
// user can spell a way on from them.
type Targets []Target

func (Targets) Error() string { return "see the targets" }

func about(run string, refusal *fault.Error) *fault.Error {
	refusal.Err = Targets{{Run: run}}
	return refusal
}

// shown is for echoing a name that the user typed and no schema has seen.
func shown(name string) string {
	if len(name) > 120 || schemas.Secret(name) {
		return "(not shown)"
	}
	return name
}
