// Package replay proves a history: it checks the chain, and puts every stored
// request through the state machine again. It trusts no cache and writes nothing.
package replay

import (
	"bytes"
	"context"
	"io"

	"evolve/internal/state"
	"evolve/internal/store/index"
	"evolve/ledger"
	"evolve/patterns"
)

// A History is a ledger that verified.
type History struct {
	State    *state.State
	LedgerID string
	Head     ledger.Head
	Kinds    map[string]int64 // entries of each kind
	Runs     map[string]int64 // entries of each run
}

// Options says what else Verify should do, or leave undone.
type Options struct {
	// ChainOnly skips the rules, so the History has only its LedgerID and Head.
	ChainOnly bool
	// Tree, if set, is grown from the entries.
	Tree  *ledger.Tree
	Visit Visitor // or nil
}

// A Visitor sees each entry that has passed, and the state just after it.
type Visitor func(*ledger.Entry, *state.State) error

// Verify replays the ledger that r holds, from its first entry to head. It reads
// r once, in order.
func Verify(ctx context.Context, r io.Reader, head ledger.Head, opts Options) (*History, error) {
	if head.Size == 0 {
		return nil, ledger.Broken("event-chain", 1, 0, "it is missing, so there is nothing to verify")
	} else if opts.ChainOnly {
		return verifyChain(ctx, r, head, opts.Tree)
	}
	return verifyRules(ctx, r, head, opts)
}

func verifyChain(ctx context.Context, r io.Reader, head ledger.Head, tree *ledger.Tree) (*History, error) {
	h := &History{Head: head}
	return h, ledger.ScanTree(ctx, r, ledger.Head{}, head, tree, nil, func(e *ledger.Entry, _ *struct{}, _ int) (err error) {
		if e.Seq == 1 {
			h.LedgerID, err = ledger.Identity(e)
		}
		return err
	})
}

func verifyRules(ctx context.Context, r io.Reader, head ledger.Head, opts Options) (*History, error) {
	log := memory{map[int64]*ledger.Entry{}, map[string]*patterns.Tally{}}
	h := &History{State: state.New(index.NewFor(head.Seq), log), Head: head, Kinds: map[string]int64{}, Runs: map[string]int64{}}
	return h, state.ScanAll(ctx, r, head, opts.Tree, func(e *ledger.Entry, receipt *state.Receipt) (err error) {
		switch {
		case receipt != nil:
			log.tally(e.Run).Add(receipt.Sighting)
		case e.Seq == 1:
			h.LedgerID, _ = ledger.Identity(e) // the scan has checked it
		default:
			log.keep(e)
		}
		err = h.State.Replay(e, receipt)
		h.Kinds[e.Kind]++
		h.Runs[e.Run]++
		if err == nil && opts.Visit != nil {
			err = opts.Visit(e, h.State)
		}
		return err
	})
}

// memory is a state.Log of what has streamed past: the few entries that are
// not receipts, and running tallies of those that are.
type memory struct {
	entries map[int64]*ledger.Entry
	tallies map[string]*patterns.Tally
}

func (m memory) keep(e *ledger.Entry) {
	kept := *e
	kept.Payload, kept.Line = bytes.Clone(e.Payload), nil
	m.entries[e.Seq] = &kept
}

func (m memory) tally(run string) *patterns.Tally {
	t := m.tallies[run]
	if t == nil {
		t = new(patterns.Tally)
		m.tallies[run] = t
	}
	return t
}

func (m memory) Entry(ref ledger.Ref) (*ledger.Entry, error) { return m.entries[ref.Seq], nil }

func (m memory) Tally(span state.Span) (*patterns.Tally, error) { return m.tally(span.Run), nil }
