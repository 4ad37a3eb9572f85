package daemon

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"runtime/debug"
	"time"

	"github.com/valyala/fasthttp"
	"golang.org/x/sync/semaphore"

	"evolve/contracts/fault"
	"evolve/internal/files"
	"evolve/internal/service"
	"evolve/internal/store"
)

// A call is one request being answered.
type call struct {
	*Daemon
	// working ends when the daemon gives up. A whole request is carried out even if
	// its sender has stopped listening.
	working  context.Context
	exchange *fasthttp.RequestCtx

	route   string     // its pattern, once that is known
	names   pathNames  // what its path has for the pattern's placeholders
	query   url.Values // its parameters
	held    int64      // of the daemon's memory
	failure *fault.Error
}

func (c *call) target() service.Target {
	return service.Target{Run: c.names.run, Candidate: c.names.candidate}
}

// hold accounts for n bytes until the reply is sent. It never waits, since those who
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
	c.exchange.SetUserValue("call", c) // the server closes it when the exchange is over
	return nil
}

// Close gives back what c holds.
func (c *call) Close() error {
	c.memory.Release(c.held)
	return nil
}

func (c *call) lacking(what string) error {
	c.warnBusy(what)
	return errBusy(what)
}

// await runs wait, and calls the daemon busy if that outlasts its patience.
func (c *call) await(what string, wait func(context.Context) error) error {
	err := wait(c.patience.begin())
	if errors.Is(err, context.Canceled) {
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

// inChunks is the length that the server gives a body which comes so.
const inChunks = -1

// run answers the call with what handle sends, or else with its failure.
func (c *call) run(handle func(*call) error) {
	if err := c.catchPanic(handle); err != nil {
		c.fail(err)
		if c.exchange.Request.Header.ContentLength() == inChunks {
			c.exchange.SetConnectionClose() // more may be left than the server will skip, and the client must know now
		}
		c.exchange.SetContentType(jsonType)
		_ = files.WriteJSON(c.exchange, c.failure.Wire()) // it is only strings
	}
	c.log()
}

// catchPanic keeps a fault in one call from ending all the others.
func (c *call) catchPanic(handle func(*call) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fault.New(fault.System, "internal", "internal error: panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return handle(c)
}

// log names the route and the outcome, and nothing that the client chose. Only
// the system's own errors are given in words: a refusal's may quote a record.
func (c *call) log() {
	level, status := slog.LevelDebug, c.exchange.Response.StatusCode()
	if status == http.StatusInternalServerError && c.working.Err() == nil {
		level = slog.LevelError
	}
	if !c.opts.Log.Enabled(c.working, level) {
		return
	}
	about := []any{"route", c.route, "status", status}
	if c.route != "" {
		about = append(about, "took", time.Since(c.exchange.Time()))
	}
	if f := c.failure; f != nil {
		about = append(about, "code", f.Code)
		if f.Exit == fault.System {
			about = append(about, "error", f.Message)
		}
	}
	c.opts.Log.Log(c.working, level, "request", about...)
}
