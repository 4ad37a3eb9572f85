package state

import (
	"bytes"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evolve/contracts/fault"
	"evolve/ledger"
	"evolve/schemas"
)

// Replay judges a stored entry again, and adds it to the history. It takes what a
// scan of every run visits, which has passed its schema.
func (s *State) Replay(e *ledger.Entry, receipt *Receipt) error {
	switch {
	case receipt != nil:
		return s.replayReceipt(e, receipt)
	case e.Kind == ledger.Genesis:
		return nil
	}
	if err := s.recheck(e); err != nil {
		return err
	}
	return s.Apply(e)
}

// storedRequest returns the request in an entry of any kind but genesis and receipt, with its rule.
func storedRequest(e *ledger.Entry) (rule, jsontext.Value, error) {
	r, err := ruleOf(e)
	if err != nil {
		return r, nil, err
	}
	var stored payload[jsontext.Value, jsontext.Value]
	if json.Unmarshal(e.Payload, &stored) != nil {
		return r, nil, breach(e, "its payload is unreadable")
	}
	return r, stored.Request, nil
}

// checkSchema holds a stored request against its schema. It needs no State, so a scan does it in parallel.
func checkSchema(e *ledger.Entry) error {
	r, request, err := storedRequest(e)
	if err != nil {
		return err
	}
	if err := schemas.Get(r.schema).Verify(request); err != nil {
		return refusedOnReplay(e, err)
	}
	return nil
}

// recheck proves that the rules, given the history before it, make exactly this entry of the request in it.
func (s *State) recheck(e *ledger.Entry) error {
	r, request, err := storedRequest(e)
	if err != nil {
		return err
	}
	var j Judgement
	if err = s.checkVersion(e); err == nil {
		j, err = s.judge(r, Request{Kind: e.Kind, Run: e.Run, Body: request, Time: e.Time(), rules: e.Rules, own: true})
	}
	switch {
	case s.err != nil:
		return s.err
	case err != nil:
		return refusedOnReplay(e, err)
	case j.Payload == nil:
		return breach(e, "it repeats entry %d", j.Same.Seq)
	case !bytes.Equal(j.Payload, e.Payload):
		return breach(e, "the stored %s is not what the rules give for the entries before it", e.Kind)
	}
	return nil
}

func refusedOnReplay(e *ledger.Entry, err error) error {
	f := fault.From(err).At("", 0)
	return breach(e, "the rules refuse this %s (%s: %v)", e.Kind, f.Code, f)
}

func breach(e *ledger.Entry, format string, args ...any) *fault.Error {
	return ledger.Broken("state-invalid", e.Seq, e.Seq-1, format, args...)
}
