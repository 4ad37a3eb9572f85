package daemon

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"

	"evolve/contracts/fault"
	"evolve/internal/files"
	"evolve/internal/service"
	"evolve/internal/store"
)

const jsonType = "application/json"

// A call is one request being answered.
type call struct {
	*Daemon
	// working ends when the daemon gives up. It is not the request's context: a
	// whole request is carried out even if its sender has stopped listening.
	working context.Context
	w       http.ResponseWriter
	r       *http.Request

	held    int64 // of the daemon's memory
	status  int
	failure *fault.Error
	started bool // the reply has begun
}

func (c *call) target() service.Target {
	return service.Target{Run: c.r.PathValue("run"), Candidate: c.r.PathValue("candidate")}
}

// hold accounts for n bytes until the call ends. It never waits, since those who
// hold the memory may be waiting for more themselves.
func (c *call) hold(n int) error {
	more := min(int64(n)-allowance, c.opts.Limits.Memory) - c.held
	if more <= 0 {
		return nil
	}
	if !c.memory.TryAcquire(more) {
		return c.lacking("memory")
	}
	c.held += more
	return nil
}

func (c *call) lacking(what string) error {
	c.warnBusy(what)
	return errBusy(what)
}

// await runs wait, and calls the daemon busy if that outlasts its patience.
func (c *call) await(what string, wait func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(c.working, c.opts.Limits.Patience)
	defer cancel()
	err := wait(ctx)
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		return c.lacking(what)
	}
	return err
}

// using runs work with a share of something scarce.
func (c *call) using(what string, scarce *semaphore.Weighted, share int64, work func() error) error {
	if err := c.await(what, func(ctx context.Context) error { return scarce.Acquire(ctx, share) }); err != nil {
		return err
	}
	defer scarce.Release(share)
	return work()
}

// check runs work that parses about size bytes. Small ones, of size 0, never wait.
func (c *call) check(size int64, work func() error) error {
	if size == 0 {
		return work()
	}
	return c.using("time to parse it", c.checking, min(size, mostChecking), work)
}

// scan runs work that reads the whole ledger.
func (c *call) scan(work func() error) error {
	if err := c.queue.CheckAcknowledged(c.working); fault.Is(err, store.ErrReplaced) {
		return err // the scan would find nothing wrong, and vouch for it
	}
	return c.using("a turn to read the whole ledger", c.scans, 1, work)
}

// do runs work with the store, and returns once what it wrote is on disk.
func (c *call) do(work func(*store.Store) error) error {
	return c.await("the ledger's lock", func(ctx context.Context) error { return c.queue.DoWithin(ctx, work) })
}

func (c *call) lender() service.Lender { return service.LendFrom(c.do, c.opts.Spell) }

// ask puts one request to the store.
func ask[Reply any](c *call, request func(service.Session) (Reply, error)) (Reply, error) {
	return service.Ask(c.lender(), request)
}

// askOrCreate is ask for a request that may be a ledger's first.
func askOrCreate[Reply any](c *call, request func(service.Session) (Reply, error)) (reply Reply, err error) {
	if err := c.create(); err != nil {
		return reply, err
	}
	return ask(c, request)
}

// create makes the ledger if there is none.
func (c *call) create() error {
	if store.Exists(c.opts.Store.Files()) {
		return nil
	}
	if err := c.queue.CheckAcknowledged(c.working); err != nil {
		return err
	}
	opts := c.opts.Store
	opts.Mode = store.Create
	return c.await("the ledger's lock", func(ctx context.Context) error {
		return store.With(ctx, opts, func(*store.Store) error { return nil })
	})
}

// run answers the call by its route.
func (c *call) run(handle func(*call) error) {
	defer func() {
		if c.held > 0 {
			c.memory.Release(c.held)
		}
	}()
	defer c.log(time.Now())
	c.w.Header().Set("Content-Type", jsonType)
	err := handle(c)
	if err == nil {
		return
	}
	c.fail(err)
	if c.started {
		panic(http.ErrAbortHandler) // drops the connection, so that a part cannot pass for the whole
	}
	c.w.Header().Set("Content-Type", jsonType)
	_ = files.WriteJSON(c, c.failure.Wire())
}

// log names the route and the outcome, and nothing that the client chose. Only
// the system's own errors are given in words: a refusal's may quote a record.
func (c *call) log(began time.Time) {
	level := slog.LevelDebug
	if c.status == http.StatusInternalServerError && c.r.Context().Err() == nil {
		level = slog.LevelError
	}
	if !c.opts.Log.Enabled(c.working, level) {
		return
	}
	about := []any{"route", c.r.Pattern, "status", c.status, "took", time.Since(began)}
	if f := c.failure; f != nil {
		about = append(about, "code", f.Code)
		if f.Exit == fault.System {
			about = append(about, "error", f.Message)
		}
	}
	c.opts.Log.Log(c.working, level, "request", about...)
}
