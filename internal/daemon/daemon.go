// Package daemon serves a store as HTTP and JSON on an owner-only Unix socket.
//
// It has no rules of its own. Requests and replies are those of package service, and
// the store is reached through a [store.Queue], which gives way to any other
// process: so the command line never needs to know that a daemon is running.
//
// Clients are not trusted to be quick. A request is read and checked before it
// joins the queue, and its reply is sent after it has left, so the ledger's lock
// is never held while waiting for a client.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"evolve/contracts/fault"
	"evolve/internal/store"
	"evolve/ledger"
)

// Options says which store to serve, and how.
type Options struct {
	// Store has the root. The daemon sets the mode, and hears of recoveries.
	Store      store.Options
	Socket     string // empty for the default
	Limits     Limits
	SigningKey *ledger.SigningKey // nil for the store's own
	Log        *slog.Logger
	// Spell completes a suggested command for the user's shell.
	Spell func(command string) string
}

// A Daemon has its socket, and is ready to serve.
type Daemon struct {
	opts     Options
	socket   *socket
	listener *cappedListener
	queue    *store.Queue
	patience *patience

	memory   *semaphore.Weighted // bytes held for clients
	checking *semaphore.Weighted // bytes being parsed, which takes many times their size
	scans    *semaphore.Weighted
	warned   atomic.Int64 // when being busy was last logged, in Unix seconds
}

// Listen claims the root and the socket. The root need hold no ledger yet.
// [Daemon.Serve] must follow.
func Listen(opts Options) (*Daemon, error) {
	if err := store.Prepare(opts.Store.Root); err != nil {
		return nil, err
	}
	socket, err := claim(opts.Store.Root, opts.Socket)
	if err != nil {
		return nil, err
	}
	opts.Store.Mode = store.Write
	opts.Store.Notify = func(format string, args ...any) { opts.Log.Warn(fmt.Sprintf(format, args...)) }
	return &Daemon{
		opts:     opts,
		socket:   socket,
		memory:   semaphore.NewWeighted(opts.Limits.Memory),
		checking: semaphore.NewWeighted(mostChecking),
		scans:    semaphore.NewWeighted(mostScans),
	}, nil
}

// Socket returns the path that d listens on.
func (d *Daemon) Socket() string { return d.socket.path }

// Serve answers requests until ctx ends, or until its socket is gone or its ledger
// replaced. It then takes no more, gives those under way time to finish,
// and returns once nothing of d is running or locked.
func (d *Daemon) Serve(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	working, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	limits := d.opts.Limits
	d.queue = store.NewQueue(working, d.opts.Store)
	d.patience = &patience{working: working, length: limits.Patience}
	d.listener = &cappedListener{
		UnixListener: d.socket.listener,
		working:      working,
		most:         limits.Connections,
		onFull:       func() { d.warnBusy("connections") },
	}
	server := d.newServer(working)
	d.opts.Log.Info("serving", "socket", d.Socket(), "state_root", d.opts.Store.Root)
	context.AfterFunc(ctx, func() { d.listener.Close() })
	var watcher errgroup.Group
	watcher.Go(func() error {
		defer stop()
		return d.watch(ctx)
	})
	err := server.Serve(d.listener)
	stop()

	d.opts.Log.Info("draining", "connections", d.listener.open.Load())
	cutOff := time.AfterFunc(limits.Drain, abandon)
	var closer sync.WaitGroup
	closer.Go(func() { _ = server.ShutdownWithContext(working) }) // it closes each connection that falls idle
	d.listener.all.Wait()
	lost := watcher.Wait()
	if lost == nil {
		lost = d.queue.CheckAcknowledged(working)
	}
	inTime := cutOff.Stop()
	abandon()
	closer.Wait()
	d.queue.Close()
	d.opts.Log.Info("stopped", "drained", inTime)
	return errors.Join(lost, err, d.socket.release())
}

// watch returns nil when ctx ends, or before that the reason why d must stop.
func (d *Daemon) watch(ctx context.Context) error {
	ticker := time.NewTicker(watchEvery)
	defer ticker.Stop()
	damaged := false // then each request is told so, and looking again would mean a scan
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		if !damaged {
			err := d.queue.CheckAcknowledged(ctx)
			if fault.Is(err, store.ErrReplaced) {
				return err
			}
			damaged = err != nil
		}
		if err := d.socket.check(); err != nil {
			return err
		}
	}
}

// warnBusy logs at most once a second, since it is called under overload.
func (d *Daemon) warnBusy(lacking string) {
	now := time.Now().Unix()
	if d.warned.Swap(now) != now {
		d.opts.Log.Warn("turning requests away", "lacking", lacking)
	}
}
