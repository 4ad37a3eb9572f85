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
	// keys, if set, lists what an entry of this kind can be found by.
	keys func(Record[Req, Out]) []string
	// streams, if set, lists the topics that it shares with entries of other kinds.
	streams func(*State, Record[Req, Out]) []string
}

// A Stamp says where and when an entry was written.
type Stamp struct {
	ledger.Ref
	ID    string
	Time  time.Time
	Kind  string
	Run   string
	Rules int // the version that admitted it
}

func stampOf(e *ledger.Entry) Stamp {
	return Stamp{Ref: e.Ref, ID: e.ID.String(), Time: e.Time(), Kind: e.Kind, Run: e.Run, Rules: e.Rules}
}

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
	return Request{Kind: k.Name, Run: run, Body: body}, err
}

// New makes a request of a value, with the same checks as Read.
func (k Kind[Req, Out]) New(run string, value Req) (Request, error) {
	req, err := k.Read(run, schemas.Canonical(value))
	if err != nil {
		return req, fault.From(err).At("", 0) // there is no text for a line to be in
	}
	req.own = true
	return req, nil
}

// Load returns the record at ref.
func (k Kind[Req, Out]) Load(s *State, ref ledger.Ref) Record[Req, Out] {
	r, ok := s.records[ref.Seq].(Record[Req, Out])
	if ok || s.log == nil {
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

// stream returns the records of a topic that several kinds share, from its
// from-th on. Each is a [Record] of its own kind.
func (s *State) stream(name string, from int) iter.Seq[any] {
	return func(yield func(any) bool) {
		refs := s.topic(name).Refs
		for _, ref := range refs[min(from, len(refs)):] {
			if r := s.load(ref); s.err != nil || !yield(r) {
				return
			}
		}
	}
}

// load returns the record at ref, whatever its kind.
func (s *State) load(ref ledger.Ref) any {
	if r, ok := s.records[ref.Seq]; ok {
		return r
	}
	e, err := s.log.Entry(ref)
	if !s.ok(err) {
		return nil
	}
	if r, err := ruleOf(e); s.ok(err) {
		s.ok(r.decode(s, e))
	}
	return s.records[ref.Seq]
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
	return s.topic(k.Name + "/" + key).lastSeq()
}

// asks reports whether r holds this very request.
func (r Record[Req, Out]) asks(req Req) bool { return equal(r.Request, req) }

// again is a judge's answer when r already says all that the new entry would.
func (r Record[Req, Out]) again() (Out, error) { return r.Outcome, sameAs{r.Ref} }

type sameAs struct{ ledger.Ref }

func (sameAs) Error() string { return "already recorded" }

func equal(a, b any) bool { return bytes.Equal(schemas.Canonical(a), schemas.Canonical(b)) }

// topics lists all that an entry of this kind is filed under.
func (k Kind[Req, Out]) topics(s *State, e *ledger.Entry) (topics []string, err error) {
	r, err := k.decode(s, e)
	if err != nil {
		return nil, err
	}
	if k.streams != nil {
		topics = k.streams(s, r)
	}
	if k.keys == nil {
		return topics, nil
	}
	for _, key := range k.keys(r) {
		topics = append(topics, k.Name+"/"+key)
	}
	return topics, nil
}
