package blind

import (
	"errors"
	"slices"

	"evolve/contracts"
)

// A Signal is the answer to one question about an artifact. In JSON it is true,
// false or "unknown".
type Signal int

// The signals. One that was left out is Unknown.
const (
	Unknown Signal = iota
	No
	Yes
)

var signalJSON = []string{Unknown: `"unknown"`, No: "false", Yes: "true"}

// MarshalJSON writes true, false or "unknown".
func (s Signal) MarshalJSON() ([]byte, error) { return []byte(signalJSON[s]), nil }

// UnmarshalJSON reads what MarshalJSON writes.
func (s *Signal) UnmarshalJSON(data []byte) error {
	i := slices.Index(signalJSON, string(data))
	if i < 0 {
		return errors.New(`a signal is true, false or "unknown"`)
	}
	*s = Signal(i)
	return nil
}

// Signals are an Observation without its free text.
type Signals struct {
	Bound       bool             `json:"bound"` // it named its variant and the trial's condition
	Artifact    contracts.Digest `json:"artifact_sha256,omitzero"`
	Discovery   Signal           `json:"discovery"`
	Action      Signal           `json:"action"`
	Correctness Signal           `json:"correctness"`
}

// complete reports whether the reviewer examined the frozen artifact and could
// answer every question. Nothing is complete where nothing was frozen.
func (o *Signals) complete(frozen contracts.Digest) bool {
	return o != nil && o.Bound && frozen != "" && o.Artifact == frozen &&
		o.Discovery != Unknown && o.Action != Unknown && o.Correctness != Unknown
}

// failed reports whether any signal is false.
func (o *Signals) failed() bool {
	return o != nil && (o.Discovery == No || o.Action == No || o.Correctness == No)
}
