// Package ingest streams receipts into a store: checked in parallel, committed in
// batches, in constant memory. A refused receipt costs no other.
package ingest

import (
	"errors"
	"slices"

	"evolve/contracts/fault"
	"evolve/internal/store"
)

// A Summary counts what became of the receipts.
type Summary struct {
	Ingested   int64 `json:"ingested"`
	Duplicates int64 `json:"duplicates"` // the very same receipt was there already
	Refused    int64 `json:"refused"`
	// EvidenceID is that of the only receipt, if there was exactly one.
	EvidenceID string `json:"evidence_id,omitzero"`
}

// Total returns how many receipts were read.
func (s Summary) Total() int64 { return s.Ingested + s.Duplicates + s.Refused }

// A Job puts receipts into one run.
type Job struct {
	Run string
	// Do runs work with the store and commits: a [store.Queue]'s Do. It may be called
	// again once work has returned, while the commit is under way.
	Do func(work func(*store.Store) error) error
	// Refuse hears of each refused receipt, in order.
	Refuse func(*fault.Error)
	// Stored, if set, sees each new receipt once it is committed.
	Stored func(canonical []byte)
	// Summary counts only what is on disk, also after an error.
	Summary Summary

	malformed int // receipts in a row that broke their schema
}

// mostMalformed is where a Job concludes that its input is not receipts at all.
const mostMalformed = 100_000

// Store is one step of Drain, on the caller's goroutine: it checks and commits a
// batch. It is for a server, whose parallelism comes from its clients.
func (j *Job) Store(b *Batch) error {
	j.check(b)
	if err := j.commit(b, j.stage); err != nil {
		return err
	}
	j.count(b)
	return j.checkMalformed(b)
}

func (j *Job) check(b *Batch) {
	if cap(b.canonical) < len(b.text) { // the canonical form is no longer
		b.canonical = make([]byte, 0, cap(b.text))
	}
	for i := range b.items {
		if it := &b.items[i]; it.err == nil {
			b.canonical, it.err = it.receipt.Read(b.canonical, j.Run, b.text[it.start:it.end])
		}
	}
}

// commit runs stage with the store, unless no receipt of b could go in.
func (j *Job) commit(b *Batch, stage func(*store.Store, *Batch) error) error {
	if !slices.ContainsFunc(b.items, func(it item) bool { return it.receipt.Canonical != nil }) {
		return nil
	}
	return j.Do(func(s *store.Store) error { return stage(s, b) })
}

// checkMalformed gives up on input that is not receipts at all. It must see every batch.
func (j *Job) checkMalformed(b *Batch) error {
	for i := range b.items {
		j.malformed++
		if b.items[i].receipt.Canonical != nil {
			j.malformed = 0
		}
	}
	if j.malformed < mostMalformed {
		return nil
	}
	return fault.Refuse("input-too-large", "more than the limit of %d receipts in a row are malformed, so the rest was not read", mostMalformed).
		WithHint("mend the first one that is named, and see whether the others have the same fault")
}

func (j *Job) stage(s *store.Store, b *Batch) error {
	for i := range b.items {
		if it := &b.items[i]; it.err == nil {
			if it.fresh, it.err = s.Ingest(j.Run, &it.receipt); it.err != nil && !concernsOneReceipt(it.err) {
				return it.err
			}
		}
	}
	return nil
}

// concernsOneReceipt reports whether an error concerns one receipt, not the whole job.
func concernsOneReceipt(err error) bool {
	f, ok := errors.AsType[*fault.Error](err)
	return ok && f.Exit == fault.Refused && f.Code != "run-not-found"
}

// count reports on a batch that is on disk.
func (j *Job) count(b *Batch) {
	for i := range b.items {
		j.countOne(&b.items[i])
	}
}

func (j *Job) countOne(it *item) {
	s := &j.Summary
	s.EvidenceID = ""
	if s.Total() == 0 && it.err == nil {
		s.EvidenceID = string(it.receipt.EvidenceID)
	}
	switch {
	case it.err != nil:
		s.Refused++
		f := fault.From(it.err)
		if f.Line == 0 || it.line == 0 {
			f.Line = 1
		}
		j.Refuse(f.At(it.file, it.line+f.Line-1))
	case !it.fresh:
		s.Duplicates++
	default:
		s.Ingested++
		if j.Stored != nil {
			j.Stored(it.receipt.Canonical)
		}
	}
}
