package graders

import (
	"slices"

	"evolve/internal/lab/run/agents"
)

// An Account is as much of an agent's tool calls as is kept, and shown to a judge.
type Account struct {
	Calls   []agents.Call `json:"tool_calls,omitzero"`          // nil if the harness does not say
	LeftOut int           `json:"tool_calls_left_out,omitzero"` // from the middle
}

// The limits of an Account.
const (
	maxCalls     = 500
	maxToolName  = 100
	maxCallInput = 4 << 10
	maxAllInputs = 96 << 10
)

// NewAccount keeps the first and the last calls, and cuts the longest inputs until all fit.
func NewAccount(calls []agents.Call) Account {
	a := Account{Calls: slices.Clone(calls), LeftOut: max(0, len(calls)-maxCalls)}
	if a.LeftOut > 0 {
		a.Calls = slices.Concat(calls[:maxCalls/2], calls[len(calls)-maxCalls/2:])
	}
	limit := maxCallInput
	for a.sizeAt(limit) > maxAllInputs {
		limit /= 2
	}
	for i, call := range a.Calls {
		a.Calls[i].Tool, a.Calls[i].Input = Cut(call.Tool, maxToolName), Cut(call.Input, limit)
	}
	return a
}

func (a Account) sizeAt(limit int) (size int) {
	for _, call := range a.Calls {
		size += min(len(call.Input), limit)
	}
	return size
}

// WithoutOpening leaves out the calls that only open the skill.
func (a Account) WithoutOpening() Account {
	a.Calls = slices.DeleteFunc(slices.Clone(a.Calls), func(call agents.Call) bool { return call.Opens })
	return a
}
