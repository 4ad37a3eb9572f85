package store

import (
	"cmp"
	"time"

	"evolve/internal/state"
	"evolve/ledger"
)

// Submit judges a request and, unless an entry says the same already, appends
// it. It returns the entry once that is on disk; added is false for a retry.
func Submit[Req, Out any](s *Store, kind state.Kind[Req, Out], req state.Request) (r state.Record[Req, Out], added bool, err error) {
	ref, added, err := s.Append(req)
	if err == nil {
		err = s.Read(func(st *state.State) error {
			r = kind.Load(st, ref)
			return nil
		})
	}
	return r, added, err
}

// SubmitValue is Submit for a request that the program has built itself.
func SubmitValue[Req, Out any](s *Store, kind state.Kind[Req, Out], run string, value Req) (r state.Record[Req, Out], added bool, err error) {
	req, err := kind.New(run, value)
	if err != nil {
		return r, false, err
	}
	return Submit(s, kind, req)
}

// Append is Submit for a request of any kind.
func (s *Store) Append(req state.Request) (ledger.Ref, bool, error) {
	var j state.Judgement
	req.Time = time.Now().Truncate(time.Millisecond)
	if s.writer != nil && !s.writer.Committed() { // a compile reads the receipts from the disk
		if err := s.Commit(); err != nil {
			return ledger.Ref{}, false, err
		}
	}
	err := s.Read(func(st *state.State) (err error) {
		j, err = st.Judge(req)
		return err
	})
	if err != nil || j.Payload == nil {
		return j.Same, false, cmp.Or(s.Commit(), err) // the entries that this answer rests on must last
	}
	e, err := s.writer.Stage(req.Kind, req.Run, j.Rules, j.Payload, req.Time)
	if err == nil {
		err = s.commitStaged()
	}
	if err != nil {
		return ledger.Ref{}, false, err
	}
	s.applied(&e)
	if s.state.Apply(&e) != nil {
		err = s.rebuild()
	}
	return e.Ref, true, err
}

// Ingest judges a receipt and, if it is fresh, stages it. Nothing about it may be
// acknowledged before the next Commit has succeeded.
func (s *Store) Ingest(run string, r *state.Receipt) (fresh bool, err error) {
	err = s.Read(func(st *state.State) (err error) {
		fresh, err = st.JudgeReceipt(run, r)
		return err
	})
	if err != nil || !fresh {
		return false, err
	}
	e := ledger.Entry{Kind: state.ReceiptKind}
	if s.opts.Mode != Rehearse {
		e, err = s.writer.Stage(e.Kind, run, s.state.ReceiptRules(), r.Canonical, time.Now())
		if err != nil {
			return false, err
		}
	}
	s.state.ApplyReceipt(r, e.Ref)
	s.applied(&e)
	return true, nil
}

// Commit puts every staged receipt on disk, with one fsync of the log.
func (s *Store) Commit() error {
	if s.writer == nil || s.invalid != nil {
		return s.invalid
	}
	if err := s.commitStaged(); err != nil {
		return err
	}
	if s.saveIfLarge(s.Head()) != nil {
		return s.rebuild()
	}
	return nil
}

// startCommit is Commit in the background. done is also told the last entry on disk.
func (s *Store) startCommit(done func(last ledger.Ref, err error)) {
	if s.cacheIsLarge() && s.Commit() != nil || s.checkCache() != nil {
		done(ledger.Ref{}, s.invalid)
		return
	}
	s.writer.StartCommit(done)
}

func (s *Store) commitStaged() error {
	if s.checkCache() == nil {
		s.invalid = s.writer.Commit()
	}
	return s.invalid
}

// checkCache keeps what was judged by a cache that changed meanwhile from being
// committed. It returns why the state is invalid, if it is.
func (s *Store) checkCache() error {
	if s.invalid == nil && s.index.Overwritten() {
		s.invalid = ledger.Disturbed(IndexFile)
	}
	return s.invalid
}
