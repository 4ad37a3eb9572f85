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

// A door is a listener that lets in only so many connections at once.
type door struct {
	net.Listener
	most   int64
	onFull func()

	open atomic.Int64
	all  sync.WaitGroup
}

// Accept implements net.Listener.
func (d *door) Accept() (net.Conn, error) {
	for {
		conn, err := d.Listener.Accept()
		if err != nil || d.open.Load() < d.most {
			return conn, err
		}
		d.onFull()
		turnAway(conn)
	}
}

// track is an http.Server's ConnState. A connection is closed only after its
// handler has returned.
func (d *door) track(_ net.Conn, state http.ConnState) {
	switch state {
	case http.StateNew:
		d.open.Add(1)
		d.all.Add(1)
	case http.StateClosed:
		d.open.Add(-1)
		d.all.Done()
	}
}

// turnAway answers without waiting for the question. It then listens for a moment,
// since a client that cannot finish sending may never read the answer.
func turnAway(conn net.Conn) {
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
