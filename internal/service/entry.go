package service

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evolve/internal/state"
)

// EntryReply answers Append.
type EntryReply struct {
	Status  string         `json:"status"`
	Kind    string         `json:"kind"`
	Seq     int64          `json:"seq"`
	Outcome jsontext.Value `json:"outcome"` // what the rules made of the request
	Shadow
	Footer
}

// Append takes a request for any kind of entry, and answers with what was stored.
func (s Session) Append(req state.Request) (reply EntryReply, err error) {
	ref, added, err := s.Store.Append(req)
	if err != nil {
		return reply, err
	}
	e, err := s.Store.Log().Entry(ref)
	if err != nil {
		return reply, err
	}
	var payload struct {
		Outcome jsontext.Value `json:"outcome"`
	}
	if err := json.Unmarshal(e.Payload, &payload); err != nil {
		return reply, err
	}
	reply = EntryReply{Status: "RECORDED", Kind: e.Kind, Seq: e.Seq, Outcome: payload.Outcome}
	reply.Footer, err = s.footer(Target{Run: e.Run}, added)
	return reply, err
}
