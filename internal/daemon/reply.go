package daemon

import (
	"net/http"
	"time"

	"evolve/internal/files"
	"evolve/internal/store/hints"
)

// Write sends part of the reply. A client that stops reading loses its connection.
func (c *call) Write(p []byte) (int, error) {
	_ = http.NewResponseController(c.w).SetWriteDeadline(c.deadline()) // a failure shows in the write
	if !c.started {
		c.started = true
		c.w.WriteHeader(c.status)
	}
	return c.w.Write(p)
}

func (c *call) deadline() time.Time { return time.Now().Add(c.opts.Limits.Patience) }

// send writes a whole reply, which is held for as long as the client takes over it.
func (c *call) send(reply []byte) error {
	if err := c.hold(len(reply)); err != nil {
		return err
	}
	_, _ = c.Write(reply) // there is nobody left to tell
	return nil
}

// json sends a reply, unless there is an error in its place.
func (c *call) json(reply any, err error) error {
	text := buffer{call: c}
	if err == nil {
		err = files.WriteJSON(&text, reply)
	}
	if err != nil {
		return err
	}
	return c.send(text.text)
}

// fail sets the status of a call that has failed.
func (c *call) fail(err error) {
	c.failure = hints.Shown(err)
	c.status = statusOf(c.failure, c.w.Header())
}
