// Package state is evolve's one state machine. Given the history and a
// request, [State.Judge] returns the entry to append or a refusal. The command
// line, the daemon and the auditor all go through it, so an audit is simply a
// replay: [State.Replay] judges each stored request again and compares.
//
// The state is the ledger itself. An [Index] says which entries concern a topic,
// and the rules read those entries afresh from the [Log]. Each kind of entry has
// a file of its own and a line in rules.go.
package state

import (
	"cmp"
	"errors"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"evolve/ledger"
	"evolve/patterns"
	"evolve/schemas"
)

// An Index finds entries by topic, and remembers which receipts and rows were seen.
type Index interface {
	Topic(name string) (Topic, error)
	SetTopic(name string, t Topic)
	Lookup(Key) (content uint32, found bool, err error)
	Insert(key Key, content uint32)
}

// A Topic is some entries, in order.
type Topic struct {
	Refs []ledger.Ref `json:"refs"`
	// Count is set for a run's receipts, of which Refs has only the first and last.
	Count int64 `json:"count,omitzero"`
}

// lastSeq returns the number of the newest entry, or 0.
func (t Topic) lastSeq() int64 {
	if len(t.Refs) == 0 {
		return 0
	}
	return t.Refs[len(t.Refs)-1].Seq
}

// A Log gives back what the ledger holds, checked against its hashes.
type Log interface {
	Entry(ledger.Ref) (*ledger.Entry, error)
	// Tally groups a run's receipts. It should give the same one again, grown, so
	// that only new receipts need counting.
	Tally(Span) (*patterns.Tally, error)
}

// A State is the history so far. It is not safe for concurrent use. The zero State
// is an empty history that can be asked, and not added to.
//
// If the Index or the Log fails, queries go on as if the entries were absent and
// the failure is kept; [State.Err] must be checked before any answer is believed.
// That keeps error handling out of the rules.
type State struct {
	index     Index
	log       Log
	err       error
	records   map[int64]any           // decoded entries, by sequence number
	folds     map[int64]*fold         // of plans, by their first entry
	known     map[string]*knownScores // by version
	attempts  map[string]*attemptLog  // by skill
	pools     pools
	receiving *receivingRun // the run that last took a receipt
}

// New returns the state that index and log describe.
func New(index Index, log Log) *State {
	return &State{
		index: index, log: log, records: map[int64]any{}, folds: map[int64]*fold{}, known: map[string]*knownScores{},
		attempts: map[string]*attemptLog{}, pools: newPools(),
	}
}

// Err returns the first failure to read the history.
func (s *State) Err() error { return s.err }

func (s *State) ok(err error) bool {
	if s.err == nil {
		s.err = err
	}
	return err == nil
}

func (s *State) topic(name string) Topic {
	if s.index == nil {
		return Topic{}
	}
	t, err := s.index.Topic(name)
	s.ok(err)
	return t
}

// A Request asks for one entry. Make one with a [Kind]'s Read or New.
type Request struct {
	Kind, Run string
	Body      []byte    // canonical, and valid for its kind
	Time      time.Time // that its entry is to have, to the millisecond

	rules int  // the version that it is judged under
	own   bool // this program built it, so it may say what only this program can know
}

// A Judgement is what a sound request comes to: the payload of a new entry, or
// the entry that already says the same, so that retries are safe.
type Judgement struct {
	Payload []byte
	Rules   int // the version that admitted it
	Same    ledger.Ref
}

// payload is what every entry but a receipt holds: the request, which is
// attested, and its outcome, which anyone can recompute.
type payload[Req, Out any] struct {
	Outcome Out `json:"outcome"`
	Request Req `json:"request"`
}

// Judge applies the rules to a request. It changes nothing.
func (s *State) Judge(req Request) (Judgement, error) {
	req.rules = s.rulesOf(req.Run)
	r, _ := ruleFor(req.Kind, req.rules)
	if err := r.admit(req); err != nil {
		return Judgement{}, cmp.Or(s.err, err)
	}
	return s.judge(r, req)
}

func (s *State) judge(r rule, req Request) (Judgement, error) {
	outcome, err := r.judge(s, req)
	if s.err != nil {
		return Judgement{}, s.err
	}
	if same, ok := errors.AsType[sameAs](err); ok {
		return Judgement{Same: same.Ref}, nil
	} else if err != nil {
		return Judgement{}, err
	}
	return Judgement{Payload: schemas.Canonical(payload[jsontext.Value, any]{outcome, req.Body}), Rules: req.rules}, nil
}

// Apply adds an entry, other than a receipt, to the history.
func (s *State) Apply(e *ledger.Entry) error {
	if e.Kind == ledger.Genesis {
		return nil
	}
	r, err := ruleOf(e)
	if err != nil {
		return err
	}
	if s.index == nil {
		return errors.New("state: the zero State takes no entries")
	}
	topics, err := r.topics(s, e)
	if err != nil {
		return err
	}
	if e.Run != "" {
		topics = append(topics, "timeline/"+e.Run)
	}
	for _, name := range topics {
		s.index.SetTopic(name, Topic{Refs: append(s.topic(name).Refs, e.Ref)})
	}
	s.noteRows(s.records[e.Seq])
	s.noteAttempt(s.records[e.Seq])
	s.receiving = nil
	return s.err
}
