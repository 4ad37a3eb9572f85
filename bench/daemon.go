//go:build unix

package main

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"

	"evolve/internal/daemon/load"
)

// withDaemon serves a store for as long as use takes, and returns what the daemon cost.
func (b *bench) withDaemon(store string, use func(ctx context.Context, socket string)) sample {
	short, err := os.MkdirTemp("", "evolve-") // a socket's path must be short
	b.check(err)
	if err != nil {
		return sample{}
	}
	defer os.RemoveAll(short)
	socket := filepath.Join(short, "sock")
	daemon := b.start("evolve serve --state-root=" + store + " --socket " + socket)
	if daemon.Cmd == nil {
		return sample{}
	}
	ctx, cancel := context.WithTimeout(b.ctx, 2*time.Minute)
	defer cancel()
	for ctx.Err() == nil && !bytes.Contains(b.read("stdout"), []byte(socket)) {
		time.Sleep(5 * time.Millisecond)
	}
	use(ctx, socket)
	_ = daemon.Process.Signal(syscall.SIGTERM) // if it has died, wait says why
	return b.wait(daemon)
}

// A client sends a daemon one request at a time.
type client struct {
	*bench
	conn *load.Conn
	last []byte // reply
}

// withClient serves a store to one client.
func (b *bench) withClient(store string, use func(*client)) {
	b.withDaemon(store, func(_ context.Context, socket string) {
		conn, err := load.Dial(socket)
		b.check(err)
		if err == nil {
			defer conn.Close()
			use(&client{bench: b, conn: conn})
		}
	})
}

// ask times a request, which must succeed. Its sample has neither processor time nor memory.
func (c *client) ask(method, route string, body []byte) sample {
	if c.err != nil {
		return sample{}
	}
	began := time.Now()
	status, text, err := c.conn.Do(method, "/v1/"+route, body)
	cost := sample{seconds: time.Since(began).Seconds()}
	c.check(err)
	if status != http.StatusOK {
		c.check(fmt.Errorf("%s %s: status %d: %.2000s", method, route, status, text))
	}
	c.last = text
	return cost
}

// reply returns the daemon's last.
func (c *client) reply() (r reply) {
	c.check(json.Unmarshal(c.last, &r))
	return r
}

func (c *client) post(route string, body []byte) sample { return c.ask(http.MethodPost, route, body) }
