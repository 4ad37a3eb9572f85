package daemon

import (
	"errors"
	"io"
	"sync"
	"time"

	"evolve/contracts/fault"
	"evolve/internal/service"
	"evolve/internal/store/ingest"
)

// receiptsReply counts what is on disk, also when the request has failed. It then
// has the fields of any other failure too.
type receiptsReply struct {
	Status string `json:"status"` // in place of the two below
	service.IngestReply
	RunID string `json:"run_id,omitzero"`
	*fault.Wire
}

// receipts stores a body of one receipt or of millions, a batch at a time.
func receipts(c *call) error {
	var reply receiptsReply
	job := ingest.Job{Run: c.target().Run, Do: c.do, Refuse: reply.Refuse}
	err := c.stream(&job, c.body(c.opts.Limits.Stream))
	reply.Finish(job.Summary)
	if reply.Total() > reply.Refused {
		reply.RunID = job.Run // only now is it known to be a run's name
	}
	reply.Status = reply.IngestReply.Status
	switch {
	case err == nil && reply.Total() == 0:
		return ingest.ErrEmpty()
	case err != nil:
		c.fail(err)
		c.exchange.SetConnectionClose() // the rest of the body is not wanted
		reply.Status, reply.Wire = "ERROR", new(c.failure.Wire())
	case reply.First != nil:
		c.fail(reply.First)
		reply.Wire = new(reply.First.Wire())
		if reply.Total() == 1 {
			reply.Status = "ERROR"
		}
	}
	return c.json(&reply, nil)
}

// smallBatches have never held more than a request's allowance.
var smallBatches = sync.Pool{New: func() any { return new(ingest.Batch) }}

// stream reads and commits in turn, so a client that sends faster than the disk
// takes is simply not read.
func (c *call) stream(job *ingest.Job, body *body) error {
	source, err := sourceOf(body)
	if err != nil {
		return err
	}
	batch, began := smallBatches.Get().(*ingest.Batch), time.Now()
	batch.Enough = func(held int) (bool, error) {
		if batch.Len() == 0 {
			return false, c.hold(held)
		}
		affordable := c.hold(held) == nil // if not, the batches are just smaller
		return !affordable || held >= batchBytes || time.Since(began) > batchTime, nil
	}
	for {
		batch.Reset()
		end := source(batch) // what was read before a failure is still stored
		if err := c.check(c.held, func() error { return job.Store(batch) }); err != nil {
			return err
		}
		if errors.Is(end, io.EOF) {
			break
		} else if end != nil {
			return end
		}
		began = time.Now()
		_ = c.exchange.Conn().SetReadDeadline(c.deadline()) // a failure shows in the read
	}
	batch.Enough = nil
	if c.held == 0 && body.read <= allowance {
		smallBatches.Put(batch)
	}
	return nil
}

// sourceOf reads a short body at once, and any other as it comes.
func sourceOf(body *body) (ingest.Source, error) {
	if body.declared < 0 || body.declared > shortBody {
		return ingest.JSON("", body, allowance), nil
	}
	data := make([]byte, body.declared)
	if _, err := io.ReadFull(body, data); err != nil {
		return nil, err
	}
	return ingest.Bytes("", data)
}
