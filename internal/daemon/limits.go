package daemon

import "time"

// Limits bound what clients can cost. docs/daemon.md states the defaults.
type Limits struct {
	Connections int64
	Memory      int64 // bytes of bodies and replies held at once, beyond each request's allowance
	Record      int64 // bytes in a body that is one record
	Stream      int64 // bytes in a body of receipts
	// Patience is how long a client may take over a record, a batch of receipts or
	// a piece of a reply, and how long a request may wait for its turn. Headers get
	// a third of it, and an idle connection twice.
	Patience time.Duration
	// Drain is how long the requests under way get when the daemon stops.
	Drain time.Duration
}

// DefaultLimits returns the limits of evolve serve.
func DefaultLimits() Limits {
	return Limits{Connections: 2048, Memory: 64 << 20, Record: 8 << 20, Stream: 1 << 30, Patience: 30 * time.Second, Drain: 5 * time.Second}
}

const (
	mostHeader = 8 << 10
	// allowance is what any request may hold without asking, so that small ones are
	// served however much the large ones have taken.
	allowance = 16 << 10
	// mostValues bounds a record's JSON values. Parsing one can take hundreds of
	// bytes, however short its text.
	mostValues = 100_000
	// mostChecking bounds the bytes being parsed at once. A larger record is parsed alone.
	mostChecking = 2 << 20
	// mostScans bounds the requests that are reading the whole ledger.
	mostScans = 4

	// watchEvery is how often the daemon looks for its socket and its last entry.
	watchEvery = 250 * time.Millisecond

	// A client that is turned away while it is sending gets hangUpTime to notice. At the
	// door it gets only refusalTime, since the next client waits meanwhile.
	hangUpTime  = 500 * time.Millisecond
	refusalTime = 10 * time.Millisecond

	// shortBody is room for a few receipts, which are not worth streaming.
	shortBody = 4 << 10
	// A stream's receipts are committed once they take batchBytes, or have been
	// arriving for batchTime.
	batchBytes = 512 << 10
	batchTime  = 100 * time.Millisecond
)
