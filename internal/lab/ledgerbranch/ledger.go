package ledgerbranch

import (
	"context"
	"time"

	"evolve/contracts/fault"
	"evolve/internal/service"
	"evolve/internal/store"
	"evolve/ledger"
)

// A request is one use of a borrowed session. It may be made any number of times.
type request = func(service.Session) error

// mostDeferred is how many requests start a push, however quickly they came. Jobs on one
// test must not get far on evidence of their own, or each would be another chance at a finding.
const mostDeferred = 16

// A Ledger is one skill's ledger on a Branch, by way of a private copy.
type Ledger struct {
	branch *Branch
	skill  string
	root   string // of the copy

	base     base
	spoiled  bool      // the copy may hold more than base and deferred
	deferred []request // made of the copy, and not yet pushed
}

// Reader lends the ledger as it was last fetched, for reading.
func (l *Ledger) Reader(ctx context.Context) service.Lender {
	return func(use request) error {
		l.branch.mu.Lock()
		defer l.branch.mu.Unlock()
		if _, err := l.refresh(ctx); err != nil {
			return err
		}
		return l.lend(ctx, store.Read)(use)
	}
}

// Lender lends the ledger as it is on the branch. A call returns nil only once what it
// added is pushed, with all deferred requests, and its reply is of the ledger that was pushed.
func (l *Ledger) Lender(ctx context.Context) service.Lender {
	return func(use request) error {
		l.branch.mu.Lock()
		defer l.branch.mu.Unlock()
		return l.submit(ctx, use)
	}
}

// Deferring lends the copy, and pushes within the branch's Delay. A reply is
// provisional: the request may yet be made again, after another job's.
func (l *Ledger) Deferring(ctx context.Context) service.Lender {
	return func(use request) error {
		l.branch.mu.Lock()
		defer l.branch.mu.Unlock()
		if _, err := l.refresh(ctx); err != nil {
			return err
		}
		if err := l.lend(ctx, store.Create)(use); err != nil {
			l.spoil()
			return err
		}
		l.deferred = append(l.deferred, use)
		switch len(l.deferred) {
		case 1:
			l.flushAfter(ctx, l.branch.Delay)
		case mostDeferred:
			l.flushAfter(ctx, 0)
		}
		return nil
	}
}

// flushAfter keeps trying, since origin may be back before the test is over.
func (l *Ledger) flushAfter(ctx context.Context, delay time.Duration) {
	time.AfterFunc(delay, func() {
		err := l.Flush(ctx)
		if ctx.Err() == nil && fault.Is(err, ErrUnreachable) {
			l.branch.Notify("%v; the test goes on, and the push will be tried again", err)
			l.flushAfter(ctx, l.branch.Delay)
		}
	})
}

// Flush pushes the deferred requests, if there are any.
func (l *Ledger) Flush(ctx context.Context) error {
	l.branch.mu.Lock()
	defer l.branch.mu.Unlock()
	if len(l.deferred) == 0 {
		return nil
	}
	return l.submit(ctx, func(service.Session) error { return nil })
}

func (l *Ledger) submit(ctx context.Context, use request) error {
	var made bool // of the copy as it is
	var log string
	err := l.branch.publish(ctx, "Add to the ledger of "+l.skill, func() (map[string]string, error) {
		replaced, err := l.refresh(ctx)
		if err == nil && (replaced || !made) {
			made, err = true, l.lend(ctx, store.Create)(use)
		}
		if err != nil {
			return nil, err
		}
		files, err := l.outgoing(ctx)
		log = files[l.path(ledger.LogFile)]
		return files, err
	})
	if err != nil {
		l.spoil()
		return err
	}
	l.deferred = nil
	if log != "" && !l.branch.readOnly {
		l.base = base{l.branch.remote.Blobs[l.path(ledger.LogFile)], log}
	}
	return nil
}

// spoil has the copy made again before its next use. A scratch copy is all that there is.
func (l *Ledger) spoil() { l.spoiled = !l.branch.readOnly }

func (l *Ledger) lend(ctx context.Context, mode store.Mode) service.Lender {
	return service.Lend(ctx, store.Options{Root: l.root, Mode: mode}, nil)
}
