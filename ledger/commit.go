package ledger

import "io/fs"

// Commit returns nil only once every staged entry, and then the head that covers
// them, is on stable storage, in files that still have the ledger's names. After an
// error the entries may or may not be present, and the Writer refuses all further
// work: reopen it to find out.
//
// With nothing staged it makes the same promise of the entries that it found, so
// that a retry can be acknowledged and a head can be signed.
func (w *Writer) Commit() error { return w.carryOut(w.takeStaged()) }

// StartCommit is Commit in the background, so that more can be staged meanwhile.
// done gets its result and the last entry that it covers, in the order of starting.
func (w *Writer) StartCommit(done func(last Ref, err error)) {
	c := w.takeStaged()
	c.report = done
	go w.carryOut(c) //nolint:errcheck // done is told
}

// Staged returns how many bytes wait for the next commit.
func (w *Writer) Staged() int { return len(w.staged) }

// Committed reports whether the head covers all that was staged.
func (w *Writer) Committed() bool { return w.Head() == w.end.Head }

// LogIdle returns a channel that is closed once a new commit would not have to wait
// for the log. What is staged until then shares that commit's syncs.
func (w *Writer) LogIdle() <-chan struct{} { return w.newest().logged }

// Idle returns a channel that is closed once the commits under way are over.
func (w *Writer) Idle() <-chan struct{} { return w.newest().done }

// A commit writes and syncs the log, and then the head. Commits take each of those
// steps in order, so one's head can be synced together with the next one's log.
type commit struct {
	previous     *commit
	lines        []byte
	last         Ref // the last entry, be it in lines or before them
	report       func(Ref, error)
	logged, done chan struct{}
}

// committed returns a commit that is over, for the first real one to follow.
func committed(last Ref) *commit {
	over := make(chan struct{})
	close(over)
	return &commit{last: last, logged: over, done: over}
}

func (w *Writer) newest() *commit {
	if w.latest == nil {
		return committed(Ref{})
	}
	return w.latest
}

func (w *Writer) takeStaged() *commit {
	w.latest = &commit{previous: w.newest(), lines: w.staged, last: w.end, logged: make(chan struct{}), done: make(chan struct{})}
	w.staged = nil
	return w.latest
}

func (w *Writer) carryOut(c *commit) error {
	defer close(c.done)
	<-c.previous.logged
	_ = w.step(c, w.writeLog) // the next step returns its failure
	w.keepSpare(c.lines)
	close(c.logged)

	<-c.previous.done
	err := w.step(c, w.writeHead)
	c.previous, c.lines = nil, nil // or every commit would stay in memory
	if c.report != nil {
		c.report(c.last, err)
	}
	return err
}

// step does nothing once any step has failed, and returns that first failure.
func (w *Writer) step(c *commit, do func(*commit) error) error {
	if err := w.Err(); err != nil {
		return err
	}
	err := explainWrite(do(c))
	if err != nil {
		w.failed.CompareAndSwap(nil, &err)
	}
	return err
}

// Err returns the first failure of a commit.
func (w *Writer) Err() error {
	if w.log == nil {
		return fs.ErrClosed
	}
	if failure := w.failed.Load(); failure != nil {
		return *failure
	}
	return nil
}

func (w *Writer) keepSpare(lines []byte) {
	if lines != nil {
		w.spare.Store(new(lines[:0]))
	}
}

func (w *Writer) writeLog(c *commit) error {
	if err := w.checkLogUntouched(); err != nil || len(c.lines) == 0 {
		return err
	}
	before := c.previous.last
	if _, err := w.log.WriteAt(c.lines, before.Size); err != nil {
		return err
	}
	written, err := w.log.Stat()
	if err != nil {
		return err
	}
	// A log that was cut short just before the write has its full size again, with
	// a hole where the last entries were.
	if written.Size() != c.last.Size || before.Seq > 0 && !w.Holds(before) {
		return Disturbed(LogFile)
	}
	w.files.written = written
	return w.log.Sync()
}

func (w *Writer) writeHead(c *commit) error {
	if err := w.checkNames(c.last); err != nil { // or the head would count entries that the log lacks
		return err
	}
	if len(c.lines) == 0 {
		return w.slots.confirm(w.headFile)
	}
	if err := w.slots.advance(w.headFile, c.last.Head); err != nil {
		return err
	}
	if err := w.checkNames(c.last); err != nil {
		return err
	}
	if !w.Holds(c.last) {
		return Disturbed(LogFile)
	}
	w.head.Store(new(c.last.Head))
	return nil
}

// Settled waits for the commits under way. It reports whether the log then holds
// exactly what was staged: all of it committed, and nothing changed by anyone else.
func (w *Writer) Settled() bool {
	<-w.Idle()
	return w.Err() == nil && len(w.staged) == 0 && w.checkLogUntouched() == nil && w.checkNames(w.end) == nil
}
