package state

import (
	"bytes"
	"iter"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"evolve/contracts/fault"
	"evolve/ledger"
	"evolve/schemas"
)

// A Kind is one kind of entry, with the types of its request and its outcome.
type Kind[Req, Out any] struct {
	Name   string // in the ledger
	Schema string // of the request
	// keys lists what an entry of this kind can be found by.
	keys func(Record[Req, Out]) []string
}

// A Stamp says where and when an entry was written.
type Stamp struct {
	ledger.Ref
	ID   string
	Time time.Time
	Kind string
	Run  string
}

func stampOf(e *ledger.Entry) Stamp { return Stamp{e.Ref, e.ID.String(), e.Time(), e.Kind, e.Run} }

// A Record is a stored entry, decoded. Records are shared: do not change one.
type Record[Req, Out any] struct {
	Stamp
	Request Req
	Outcome Out
}

// Read makes a request of JSON text from outside, checking it against the
// kind's schema and screening every string.
func (k Kind[Req, Out]) Read(run string, text []byte) (Request, error) {
	body, err := schemas.Get(k.Schema).Read(text)
	return Request{k.Name, run, body}, err
}

// New makes a request of a value, with the same checks as Read.
func (k Kind[Req, Out]) New(run string, value Req) (Request, error) {
	req, err := k.Read(run, schemas.Canonical(value))
	if err != nil {
		return req, fault.From(err).At("", 0) // there is no text for a line to be in
	}
	return req, nil
}

// Load returns the record at ref.
func (k Kind[Req, Out]) Load(s *State, ref ledger.Ref) Record[Req, Out] {
	r, ok := s.records[ref.Seq].(Record[Req, Out])
	if ok {
		return r
	}
	if e, err := s.log.Entry(ref); s.ok(err) {
		r, err = k.decode(s, e)
		s.ok(err)
	}
	return r
}

func (k Kind[Req, Out]) decode(s *State, e *ledger.Entry) (Record[Req, Out], error) {
	var p payload[Req, Out]
	if e.Kind != k.Name || json.Unmarshal(e.Payload, &p, json.RejectUnknownMembers(true)) != nil {
		return Record[Req, Out]{}, breach(e, "it is not a %s that the rules could have written", k.Name)
	}
	r := Record[Req, Out]{stampOf(e), p.Request, p.Outcome}
	s.records[e.Seq] = r
	return r, nil
}

func (k Kind[Req, Out]) refs(s *State, key string) []ledger.Ref {
	return s.topic(k.Name + "/" + key).Refs
}

// find returns the records filed under key, oldest first.
func (k Kind[Req, Out]) find(s *State, key string) []Record[Req, Out] {
	records := slices.Collect(k.newestFirst(s, key))
	slices.Reverse(records)
	return records
}

// newestFirst reads only as many of the records under key as are asked for.
func (k Kind[Req, Out]) newestFirst(s *State, key string) iter.Seq[Record[Req, Out]] {
	return func(yield func(Record[Req, Out]) bool) {
		for _, ref := range slices.Backward(k.refs(s, key)) {
			if r := k.Load(s, ref); s.err != nil || !yield(r) {
				return
			}
		}
	}
}

// last returns the newest record filed under key.
func (k Kind[Req, Out]) last(s *State, key string) (Record[Req, Out], bool) {
	for r := range k.newestFirst(s, key) {
		return r, true
	}
	return Record[Req, Out]{}, false
}

// lastSeq returns the number of the newest entry under key, or 0, without reading it.
func (k Kind[Req, Out]) lastSeq(s *State, key string) int64 {
	if refs := k.refs(s, key); len(refs) > 0 {
		return refs[len(refs)-1].Seq
	}
	return 0
}

// asks reports whether r holds this very request.
func (r Record[Req, Out]) asks(req Req) bool { return equal(r.Request, req) }

// again is a judge's answer when r already says all that the new entry would.
func (r Record[Req, Out]) again() (Out, error) { return r.Outcome, sameAs{r.Ref} }

type sameAs struct{ ledger.Ref }

func (sameAs) Error() string { return "already recorded" }

func equal(a, b any) bool { return bytes.Equal(schemas.Canonical(a), schemas.Canonical(b)) }

// A rule is a Kind and its judge with the types erased, to go in one table.
type rule struct {
	name, schema string
	judge        func(*State, Request) (any, error)
	topics       func(*State, *ledger.Entry) ([]string, error)
}

// bind joins a kind to its judge, which gets the request both as it came and decoded.
func bind[Req, Out any](k Kind[Req, Out], judge func(*State, Request, Req) (Out, error)) rule {
	return rule{
		name: k.Name, schema: k.Schema,
		judge: func(s *State, req Request) (any, error) {
			var value Req
			if err := json.Unmarshal(req.Body, &value); err != nil {
				return nil, schemas.Unreadable(req.Body, err).At("", 0)
			}
			return judge(s, req, value)
		},
		topics: func(s *State, e *ledger.Entry) (topics []string, err error) {
			r, err := k.decode(s, e)
			if err != nil {
				return nil, err
			}
			for _, key := range k.keys(r) {
				topics = append(topics, k.Name+"/"+key)
			}
			return topics, nil
		},
	}
}

// shown is for echoing a name that the user typed and no schema has seen.
func shown(name string) string {
	if len(name) > 120 || schemas.Secret(name) {
		return "(not shown)"
	}
	return name
}
