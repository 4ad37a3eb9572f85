package ingest

import (
	"cmp"
	"context"
	"runtime"

	"evolve/internal/pipeline"
	"evolve/internal/store"
)

// Drain stores all that source yields. A refusal is counted, and is no error.
//
// Its steps overlap: while one batch is synced, the next is staged, and those after
// it are read and checked.
func (j *Job) Drain(ctx context.Context, source Source) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	batches := &reader{source: source, spare: make(chan *Batch, 2*runtime.GOMAXPROCS(0)+6)}
	commits := make(chan *commit)
	var readErr, commitErr error
	go func() {
		defer close(commits)
		readErr = pipeline.Ordered(ctx, batches.next, j.check, func(b *Batch) error {
			tooMany := j.checkMalformed(b)
			c, err := j.startCommit(b)
			commits <- c
			return cmp.Or(err, tooMany)
		})
	}()
	for c := range commits {
		<-c.done
		if c.err != nil {
			commitErr = cmp.Or(commitErr, c.err)
			stop()
			continue
		}
		j.count(c.batch)
		batches.spare <- c.batch
	}
	return cmp.Or(commitErr, readErr)
}

// A commit is a batch on its way to the disk.
type commit struct {
	batch *Batch
	done  chan struct{}
	err   error // set before done is closed
}

// startCommit returns once b is staged, or has failed.
func (j *Job) startCommit(b *Batch) (*commit, error) {
	c, staged := &commit{batch: b, done: make(chan struct{})}, make(chan error, 1)
	go func() {
		defer close(c.done)
		c.err = j.commit(b, func(s *store.Store, b *Batch) error {
			err := j.stage(s, b)
			staged <- err
			return err
		})
	}()
	select {
	case err := <-staged:
		return c, err
	case <-c.done:
		return c, c.err
	}
}

// A reader fills batches from a source.
type reader struct {
	source Source
	end    error
	// spare has room for all the batches that can be under way. A sync.Pool would
	// lose them to each collection, and growing new ones causes the next.
	spare chan *Batch
}

func (r *reader) next() (*Batch, error) {
	if r.end != nil {
		return nil, r.end
	}
	b := new(Batch)
	if len(r.spare) > 0 {
		b = <-r.spare
		b.Reset()
	}
	r.end = r.source(b) // what was read before a failure is still stored
	return b, nil
}
