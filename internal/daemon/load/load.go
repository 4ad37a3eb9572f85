// Package load puts synthetic receipts through a daemon's socket, and times them.
// It shares its processors with the daemon, so it does as little as it can.
package load

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// A Load is a fixed number of requests, of one receipt each.
type Load struct {
	Socket, Run       string
	Writers, Requests int
	// Receipt appends the nth receipt to buf. The default is [AppendReceipt].
	Receipt func(buf []byte, n int) []byte
}

// A Timing is how fast a Load was acknowledged.
type Timing struct {
	Requests int
	Elapsed  time.Duration
	P50, P99 time.Duration // from sending a request to having its whole reply
}

// PerSecond returns the rate of acknowledged requests.
func (r Timing) PerSecond() float64 { return float64(r.Requests) / r.Elapsed.Seconds() }

// Send has each writer keep one connection, and wait for each reply before its next
// request. Any reply but "this receipt was new, and is stored" is an error.
func (l Load) Send(ctx context.Context) (Timing, error) {
	if l.Receipt == nil {
		l.Receipt = AppendReceipt
	}
	var taken atomic.Int64
	took, began := make([]time.Duration, l.Requests), time.Now()
	writers, ctx := errgroup.WithContext(ctx)
	for range l.Writers {
		writers.Go(func() error { return l.write(ctx, &taken, took) })
	}
	if err := writers.Wait(); err != nil || l.Requests == 0 {
		return Timing{}, err
	}
	elapsed := time.Since(began)
	slices.Sort(took)
	return Timing{Requests: l.Requests, Elapsed: elapsed, P50: took[len(took)/2], P99: took[len(took)*99/100]}, nil
}

func (l Load) write(ctx context.Context, taken *atomic.Int64, took []time.Duration) error {
	conn, err := Dial(l.Socket)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	var receipt []byte
	for path := ReceiptsPath(l.Run); ; {
		n := int(taken.Add(1)) - 1
		if n >= len(took) {
			return nil
		}
		receipt = l.Receipt(receipt[:0], n)
		sent := time.Now()
		status, reply, err := conn.Do(http.MethodPost, path, receipt)
		took[n] = time.Since(sent)
		if err != nil {
			return cmp.Or(ctx.Err(), err)
		}
		if status != http.StatusOK || !bytes.Contains(reply, []byte(`"ingested":1,`)) {
			return fmt.Errorf("receipt %d: status %d: %s", n, status, reply)
		}
	}
}
