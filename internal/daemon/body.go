package daemon

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"net/http"
	"os"

	"github.com/valyala/fasthttp"

	"evolve/contracts/fault"
	"evolve/internal/files"
	"evolve/schemas"
)

// A body is a request's body, whose failures are the client's and not the system's.
type body struct {
	io.Reader
	declared    int64 // negative if it comes in chunks
	read, limit int64
}

func (c *call) body(limit int64) *body {
	return &body{
		Reader:   cmp.Or[io.Reader](c.exchange.RequestBodyStream(), http.NoBody),
		declared: int64(c.exchange.Request.Header.ContentLength()),
		limit:    limit,
	}
}

func (b *body) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	b.read += int64(n)
	switch {
	case b.read > b.limit:
		return 0, errTooLarge(b.limit, "bytes")
	case err == nil || errors.Is(err, io.EOF) && b.read >= b.declared:
		return n, err
	case timedOut(err):
		return n, errTooSlow()
	}
	return n, fault.Refuse("body-unreadable", "the body was cut short, or its chunks are malformed")
}

func timedOut(err error) bool {
	return errors.Is(err, os.ErrDeadlineExceeded) || errors.Is(err, fasthttp.ErrTimeout)
}

// A buffer pays for what it takes in. So a client costs what it has sent, and
// not what it has promised.
type buffer struct {
	call *call
	text []byte
}

func (b *buffer) Write(p []byte) (int, error) {
	if err := b.call.hold(len(b.text) + len(p)); err != nil {
		return 0, err
	}
	b.text = append(b.text, p...)
	return len(p), nil
}

// text reads the whole body.
func (c *call) text(limit int64) ([]byte, error) {
	all := buffer{call: c}
	_, err := io.Copy(&all, files.NewReader(c.body(limit)))
	return all.text, err
}

// withRecord reads a body that is one record, and gives use its canonical form. A
// bad one thus never reaches the queue, and creates no ledger.
//
// A large record keeps its share of the parsing until use returns. The store reads
// it again, so this lets only a few of them stand in the queue before a small one.
func withRecord[Reply any](c *call, schema string, use func(canonical []byte) (Reply, error)) (Reply, error) {
	return withEitherRecord(c, func([]byte) string { return schema }, use)
}

// withEitherRecord is withRecord for a body whose text says which schema it must meet.
func withEitherRecord[Reply any](c *call, schemaOf func(text []byte) string, use func([]byte) (Reply, error)) (reply Reply, err error) {
	text, err := c.text(c.opts.Limits.Record)
	if err != nil {
		return reply, err
	}
	values := bytes.Count(text, []byte(",")) + bytes.Count(text, []byte("[")) + bytes.Count(text, []byte("{"))
	if values > mostValues {
		return reply, errTooLarge(mostValues, "JSON values")
	}
	share := c.held
	if share > 0 {
		share = max(share, int64(values)*mostChecking/mostValues)
	}
	err = c.check(share, func() error {
		canonical, err := schemas.Get(schemaOf(text)).Read(text)
		if err == nil {
			reply, err = use(canonical)
		}
		return err
	})
	return reply, err
}
