package trials

import (
	"slices"

	"evolve/trials/stats"
)

// An ErrorClass says why a run went wrong, without its message.
type ErrorClass string

// The error classes. Those from RateLimit on are the infrastructure's.
const (
	Timeout   ErrorClass = "timeout"
	Crash     ErrorClass = "crash"
	Skipped   ErrorClass = "skipped"
	Ungraded  ErrorClass = "ungraded"
	RateLimit ErrorClass = "rate-limit"
	Auth      ErrorClass = "auth"
	Setup     ErrorClass = "setup"
	Outage    ErrorClass = "outage"    // the model's API, or the judge's, was down or out of reach
	Cancelled ErrorClass = "cancelled" // the tool cancelled or withdrew the run
	Absent    ErrorClass = "absent"    // the other arm reported the run, and this one did not
)

// Infrastructure reports whether the error says nothing about the skill.
func (c ErrorClass) Infrastructure() bool {
	return slices.Contains([]ErrorClass{RateLimit, Auth, Setup, Outage, Cancelled, Absent}, c)
}

// A Score is what one run of one case came to. A run that has a value keeps it,
// whatever its error.
type Score struct {
	Value *stats.Ratio `json:"score,omitzero"` // from 0 to 1; nil if unscored
	Error ErrorClass   `json:"error,omitzero"`
}

// Lost reports whether the run never reached the task, or is absent.
func (s Score) Lost() bool { return s.Value == nil && s.Error.Infrastructure() }

// A Pair is one baseline and one candidate run of a case, as they count.
type Pair struct{ Baseline, Candidate stats.Ratio }

// Gain returns candidate minus baseline.
func (p Pair) Gain() stats.Ratio { return p.Candidate.Sub(p.Baseline) }

// MeanPair returns each side's mean.
func MeanPair(pairs []Pair) Pair {
	return Pair{
		stats.MeanOf(pairs, func(p Pair) stats.Ratio { return p.Baseline }),
		stats.MeanOf(pairs, func(p Pair) stats.Ratio { return p.Candidate }),
	}
}
