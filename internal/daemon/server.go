package daemon

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"github.com/valyala/fasthttp"

	"evolve/contracts/fault"
)

// newServer returns the HTTP server, whose calls are given up when working ends. It is
// fasthttp's, since net/http spends more on a request for one receipt than the ledger does.
func (d *Daemon) newServer(working context.Context) *fasthttp.Server {
	patience, table := d.opts.Limits.Patience, routes()
	newCall := func(exchange *fasthttp.RequestCtx) *call {
		return &call{Daemon: d, working: working, exchange: exchange}
	}
	return &fasthttp.Server{
		Handler: func(exchange *fasthttp.RequestCtx) { newCall(exchange).run(table.answer) },
		ErrorHandler: func(exchange *fasthttp.RequestCtx, err error) {
			newCall(exchange).run(func(*call) error { return errUnreadableRequest(err) })
		},
		ExpectHandler: func(exchange *fasthttp.RequestCtx) int {
			err := d.checkDeclaredSize(&exchange.Request.Header)
			if err == nil {
				return http.StatusContinue
			}
			newCall(exchange).run(func(*call) error { return err })
			return exchange.Response.StatusCode()
		},
		HeaderReceived: d.headerReceived,
		ConnState:      d.listener.track,

		// Of a body, the server reads one byte. The rest is the call's to read and pay for.
		StreamRequestBody:            true,
		MaxRequestBodySize:           1,
		DisablePreParseMultipartForm: true,
		ReadBufferSize:               mostHeader,

		ReadTimeout:           patience / 3,
		WriteTimeout:          patience,
		IdleTimeout:           2 * patience,
		MaxIdleWorkerDuration: time.Second,
		CloseOnShutdown:       true,

		NoDefaultServerHeader: true,
		NoDefaultDate:         true,
		Logger:                slog.NewLogLogger(slog.DiscardHandler, slog.LevelError), // its messages quote requests
	}
}

// headerReceived comes between a request's header and its body.
func (d *Daemon) headerReceived(header *fasthttp.RequestHeader) fasthttp.RequestConfig {
	header.SetHost("evolve") // clients of a Unix socket put anything here, even its path
	if d.checkDeclaredSize(header) != nil {
		header.Set("Expect", "100-continue") // so that it is refused without waiting for that byte
	}
	return fasthttp.RequestConfig{ReadTimeout: d.opts.Limits.Patience}
}

// checkDeclaredSize refuses a body that is declared too large.
func (d *Daemon) checkDeclaredSize(header *fasthttp.RequestHeader) error {
	limit := d.opts.Limits.Record
	if path, _, _ := bytes.Cut(header.RequestURI(), []byte("?")); bytes.HasSuffix(path, []byte("/receipts")) {
		limit = d.opts.Limits.Stream
	}
	if int64(header.ContentLength()) > limit {
		return errTooLarge(limit, "bytes")
	}
	return nil
}

// errUnreadableRequest words the server's failure to read a request, without quoting that.
func errUnreadableRequest(err error) error {
	if _, tooLong := errors.AsType[*fasthttp.ErrSmallBuffer](err); tooLong {
		return fault.Refuse("header-too-large", "the header is larger than the limit of %d bytes", mostHeader)
	}
	const hint = `a header needs a Host, and ends each line with \r\n and itself with an empty one`
	if timedOut(err) { // the server may have been waiting for that line
		return errTooSlow().WithHint("send it again; " + hint)
	}
	return fault.Refuse("request-unreadable", "the request is not HTTP/1.1, or was cut short").WithHint(hint)
}
