package daemon

import (
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/valyala/fasthttp"

	"evolve/internal/files"
)

// A cappedListener lets in only so many connections at once, and cuts them off when
// working ends.
type cappedListener struct {
	*net.UnixListener
	working context.Context
	most    int64
	onFull  func()

	open atomic.Int64
	all  sync.WaitGroup
}

// Accept implements net.Listener. Its only error is that the listener is closed.
func (l *cappedListener) Accept() (net.Conn, error) {
	for {
		accepted, err := l.AcceptUnix()
		switch {
		case errors.Is(err, net.ErrClosed):
			return nil, err
		case err != nil: // such as the system's limit on open files
			l.onFull()
			time.Sleep(refusalTime)
		case l.open.Load() >= l.most:
			l.onFull()
			refuseConnection(accepted)
		default:
			return &connection{UnixConn: accepted, forget: context.AfterFunc(l.working, func() { accepted.Close() })}, nil
		}
	}
}

// track is a server's ConnState. A connection is closed only after its call has ended.
func (l *cappedListener) track(conn net.Conn, state fasthttp.ConnState) {
	conn.(*connection).inRequest.Store(state == fasthttp.StateActive)
	switch state {
	case fasthttp.StateNew:
		l.open.Add(1)
		l.all.Add(1)
	case fasthttp.StateClosed:
		conn.(*connection).forget()
		l.open.Add(-1)
		l.all.Done()
	}
}

// A connection is one that was let in.
type connection struct {
	*net.UnixConn
	inRequest atomic.Bool
	forget    func() bool // it then needs no cutting off
}

// Close implements net.Conn.
func (c *connection) Close() error {
	if c.inRequest.Load() {
		return hangUp(c.UnixConn, hangUpTime)
	}
	return c.UnixConn.Close()
}

// hangUp listens for a moment before it closes, since a client that cannot finish
// sending may never read the answer.
func hangUp(conn *net.UnixConn, moment time.Duration) error {
	if conn.CloseWrite() == nil && conn.SetReadDeadline(time.Now().Add(moment)) == nil {
		_, _ = io.Copy(io.Discard, conn)
	}
	return conn.Close()
}

// refuseConnection answers without waiting for the question.
func refuseConnection(conn *net.UnixConn) {
	var reply fasthttp.Response
	refusal := errBusy("connections")
	setStatus(&reply, refusal)
	reply.Header.SetContentType(jsonType)
	reply.SetConnectionClose()
	_ = files.WriteJSON(reply.BodyWriter(), refusal.Wire()) // it is only strings
	_, _ = reply.WriteTo(conn)                              // a new socket has room for it
	_ = hangUp(conn, refusalTime)
}
