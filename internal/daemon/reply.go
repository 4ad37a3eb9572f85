package daemon

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"time"

	"evolve/internal/files"
	"evolve/internal/store/hints"
)

const jsonType = "application/json"

func (c *call) deadline() time.Time { return time.Now().Add(c.opts.Limits.Patience) }

// send sets the whole reply, which is held for as long as the client takes over it.
func (c *call) send(contentType string, reply []byte) error {
	if err := c.hold(len(reply)); err != nil {
		return err
	}
	c.exchange.SetContentType(contentType)
	c.exchange.Response.SetBodyRaw(reply)
	return nil
}

// json sends a reply, unless there is an error in its place.
func (c *call) json(reply any, err error) error {
	if err != nil {
		return err
	}
	text := buffer{call: c}
	if err := files.WriteJSON(&text, reply); err != nil {
		return err
	}
	return c.send(jsonType, text.text)
}

// fail sets the status of a call that has failed.
func (c *call) fail(err error) {
	c.failure = hints.Shown(err)
	setStatus(&c.exchange.Response, c.failure)
}

// sendAsWritten sends JSON of any length while write is making it. A failure after its
// first byte drops the connection, so that a part cannot pass for the whole.
func (c *call) sendAsWritten(write func(io.Writer) error) error {
	from, to := io.Pipe()
	reply := &longReply{call: c, pipe: from, text: bufio.NewReader(from), ended: make(chan struct{})}
	go func() {
		defer close(reply.ended)
		to.CloseWithError(c.catchPanic(func(*call) error { return write(to) }))
	}()
	if _, err := reply.text.Peek(1); err != nil {
		return err
	}
	c.exchange.SetContentType(jsonType)
	if !c.exchange.Request.Header.IsHTTP11() {
		reply.sendUnchunked()
		return nil
	}
	c.exchange.SetBodyStream(reply, -1)
	return nil
}

// A longReply is read by the server, a piece at a time, after its call has returned.
type longReply struct {
	call  *call
	pipe  *io.PipeReader
	text  *bufio.Reader
	ended chan struct{} // its writer has
}

// Read gives the client time to take one more piece. One that stops loses its connection.
func (r *longReply) Read(p []byte) (int, error) {
	n, err := r.text.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		r.call.fail(err)
		r.call.log()
	}
	_ = r.call.exchange.Conn().SetWriteDeadline(r.call.deadline()) // a failure shows in the write
	return n, err
}

// sendUnchunked is for a client of HTTP/1.0, to which the server would send chunks
// that it cannot read. Its reply ends with its connection.
func (r *longReply) sendUnchunked() {
	defer r.Close()
	conn := r.call.exchange.Conn()
	defer conn.Close()
	header := strings.NewReader("HTTP/1.0 200 OK\r\nContent-Type: " + jsonType + "\r\n\r\n")
	_, _ = io.Copy(conn, io.MultiReader(header, r)) // there is nobody left to tell
}

func (r *longReply) Close() error {
	err := r.pipe.Close()
	<-r.ended
	return err
}
