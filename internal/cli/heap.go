package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// leastRoom is how much the heap may always grow between collections. It is enough
// for an everyday command to need none, which saves a quarter of its time.
const leastRoom = 16 << 20

var askedRoom atomic.Uint64

// AllowGarbage lets the heap grow by so many bytes between collections, for a
// command that makes much garbage and keeps little.
func AllowGarbage(bytes uint64) { askedRoom.Store(bytes) }

// paceCollector lets the heap grow, after each collection, by what it costs to
// collect: the part that holds pointers. Go's default is the whole heap, which
// doubles the memory of a large ledger's keys or of packed rows for no gain.
func paceCollector() {
	if os.Getenv("GOGC") == "" {
		setRoom(0, 0)
	}
}

func setRoom(live, withPointers uint64) {
	const smallestHeap = 4 << 20 // Go scales its own minimum by the percentage too
	room := max(leastRoom, askedRoom.Load(), withPointers, live/16)
	debug.SetGCPercent(int(100 * room / max(live, smallestHeap)))
	runtime.AddCleanup(new(*byte), func(struct{}) { // so, after the next collection
		heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
		metrics.Read(heap)
		live := heap[0].Value.Uint64()
		setRoom(live, min(live, heap[1].Value.Uint64()))
	}, struct{}{})
}
