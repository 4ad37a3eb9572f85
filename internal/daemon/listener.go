package daemon

import (
	"bytes"
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"evolve/internal/files"
)

// A cappedListener lets in only so many connections at once.
type cappedListener struct {
	net.Listener
	most   int64
	onFull func()

	open atomic.Int64
	all  sync.WaitGroup
}

// Accept implements net.Listener.
func (l *cappedListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil || l.open.Load() < l.most {
			return conn, err
		}
		l.onFull()
		refuseConnection(conn)
	}
}

// track is an http.Server's ConnState. A connection is closed only after its
// handler has returned.
func (l *cappedListener) track(_ net.Conn, state http.ConnState) {
	switch state {
	case http.StateNew:
		l.open.Add(1)
		l.all.Add(1)
	case http.StateClosed:
		l.open.Add(-1)
		l.all.Done()
	}
}

// refuseConnection answers without waiting for the question. It then listens for a moment,
// since a client that cannot finish sending may never read the answer.
func refuseConnection(conn net.Conn) {
	defer conn.Close()
	var body bytes.Buffer
	refusal := errBusy("connections")
	_ = files.WriteJSON(&body, refusal.Wire()) // it is only strings
	reply := http.Response{ProtoMajor: 1, ProtoMinor: 1, Header: http.Header{"Content-Type": {jsonType}}, Close: true}
	reply.StatusCode, reply.ContentLength, reply.Body = statusOf(refusal, reply.Header), int64(body.Len()), io.NopCloser(&body)
	if conn.SetDeadline(time.Now().Add(10*time.Millisecond)) == nil && reply.Write(conn) == nil {
		_, _ = io.Copy(io.Discard, conn)
	}
}
