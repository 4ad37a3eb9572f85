package soak

import (
	"context"
	"math/rand/v2"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"evolve/internal/daemon/load"
)

// settle takes an acknowledgement, whose counts must fit what was sent.
func (w *world) settle(sent batch, reply []byte, count *atomic.Int64) {
	var got struct {
		Ingested   int `json:"ingested"`
		Duplicates int `json:"duplicates"`
	}
	if json.Unmarshal(reply, &got) != nil || got.Ingested+got.Duplicates != len(sent.numbers) || got.Duplicates > sent.resent {
		w.Errorf("sent %d receipts, %d of them again, and got %s", len(sent.numbers), sent.resent, reply)
	}
	w.book.acknowledge(sent)
	count.Add(int64(len(sent.numbers)))
	w.seen.resent.Add(int64(sent.resent))
	w.seen.wereThere.Add(int64(got.Duplicates))
}

// size is mostly 1, and one time in rarely up to most.
func size(random *rand.Rand, rarely, most int) int {
	if random.IntN(rarely) > 0 {
		return 1
	}
	return 1 + random.IntN(most)
}

func (w *world) writeBySocket(ctx context.Context, daemon *process, random *rand.Rand) {
	socket, listening := daemon.socket()
	if !listening {
		return
	}
	conn, err := load.Dial(socket)
	if err == nil {
		defer conn.Close()
	}
	for err == nil && !w.Failed() {
		err = w.post(conn, w.book.take(size(random, 50, 100)))
	}
	if err != nil && ctx.Err() == nil {
		w.Errorf("the daemon failed a client before it was killed: %v", err)
	}
}

func (w *world) post(conn *load.Conn, sent batch) error {
	status, reply, err := conn.Do(http.MethodPost, load.ReceiptsPath(run), sent.text())
	switch {
	case err != nil:
		w.book.doubt(sent)
	case status != http.StatusOK:
		w.Errorf("status %d: %s", status, reply)
	default:
		w.settle(sent, reply, &w.seen.bySocket)
	}
	return err
}

// writeByCommand mostly ingests. Now and then it writes another kind of entry, or
// only reads, which may rebuild the cache.
func (w *world) writeByCommand(round context.Context, random *rand.Rand) {
	for round.Err() == nil && !w.Failed() {
		life := time.Hour
		if random.IntN(3) == 0 {
			life = time.Duration(random.Int64N(int64(200 * time.Millisecond)))
		}
		ctx, cancel := context.WithTimeout(round, life)
		switch random.IntN(12) {
		case 0:
			w.runUntil(ctx, nil, "compile")
		case 1:
			w.runUntil(ctx, nil, "status")
		default:
			sent := w.book.take(size(random, 2, 2000))
			if reply, ended := w.runUntil(ctx, sent.text(), "ingest", "-"); ended {
				w.settle(sent, reply, &w.seen.byCommand)
			} else {
				w.book.doubt(sent)
			}
		}
		cancel()
	}
}
