package soak

import (
	"bytes"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"evolve/internal/daemon/load"
)

// A book is what the writers know: which receipts were acknowledged, and which
// were sent with no answer. It shares no code with the ledger.
type book struct {
	mu           sync.Mutex
	sent         int
	doubtful     []int
	acknowledged map[string]bool // for every receipt that was sent
}

func newBook() *book { return &book{acknowledged: map[string]bool{}} }

// A batch is receipts by number, and how many of them were sent before.
type batch struct {
	numbers []int
	resent  int
}

func (b batch) text() (lines []byte) {
	for _, n := range b.numbers {
		lines = load.AppendReceipt(lines, n)
	}
	return lines
}

// take returns receipts to send: those in doubt first, as a real producer would.
func (b *book) take(size int) (taken batch) {
	b.mu.Lock()
	defer b.mu.Unlock()
	taken.resent = min(size, len(b.doubtful))
	taken.numbers, b.doubtful = append(taken.numbers, b.doubtful[:taken.resent]...), b.doubtful[taken.resent:]
	for ; len(taken.numbers) < size; b.sent++ {
		taken.numbers, b.acknowledged[load.EvidenceID(b.sent)] = append(taken.numbers, b.sent), false
	}
	return taken
}

func (b *book) doubt(sent batch) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.doubtful = append(b.doubtful, sent.numbers...)
}

func (b *book) acknowledge(sent batch) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, n := range sent.numbers {
		b.acknowledged[load.EvidenceID(n)] = true
	}
}

// compare holds the first entries of a log to the book.
func (b *book) compare(log []byte, entries int) error {
	found := map[string]bool{}
	for line := range bytes.Lines(log) {
		entries--
		if entries < 0 {
			break
		}
		if _, rest, ok := bytes.Cut(line, []byte(`"evidence_id":"`)); ok && bytes.Contains(line, []byte(`"kind":"receipt"`)) {
			id, _, _ := bytes.Cut(rest, []byte(`"`))
			if _, sent := b.acknowledged[string(id)]; !sent || found[string(id)] {
				return fmt.Errorf("%s is there more often than it was sent", id)
			}
			found[string(id)] = true
		}
	}
	for id, acknowledged := range b.acknowledged {
		if acknowledged && !found[id] {
			return fmt.Errorf("%s was acknowledged, and is not there", id)
		}
	}
	return nil
}

func TestBookNoticesLossAndRepeats(t *testing.T) {
	b := newBook()
	b.acknowledge(b.take(2))
	b.doubt(b.take(1))
	for _, c := range []struct {
		log     []int
		entries int
		sound   bool
	}{
		{[]int{0, 1}, 2, true}, {[]int{1, 2, 0}, 3, true},
		{[]int{0, 2}, 2, false}, {[]int{0, 1}, 1, false}, {[]int{0, 1, 2, 2}, 4, false}, {[]int{0, 1, 3}, 3, false},
	} {
		var log []byte
		for _, n := range c.log {
			log = fmt.Appendf(log, `{"kind":"receipt","payload":{"evidence_id":%q}}`+"\n", load.EvidenceID(n))
		}
		if err := b.compare(log, c.entries); (err == nil) != c.sound {
			t.Errorf("%d entries of %v: %v", c.entries, c.log, err)
		}
	}
}

// A tally says what a soak really exercised.
type tally struct {
	bySocket, byCommand atomic.Int64 // receipts acknowledged
	resent, wereThere   atomic.Int64 // of those, sent before with no answer; and stored even so
	commandsKilled      atomic.Int64
	midCommit           atomic.Int64 // rounds that left bytes past the head
}

func (t *tally) String() string {
	return fmt.Sprintf("%d receipts acknowledged by the daemon and %d by commands; %d were sent again after a kill, and %d of those were there already; "+
		"%d commands killed; %d rounds ended with a commit half done",
		t.bySocket.Load(), t.byCommand.Load(), t.resent.Load(), t.wereThere.Load(), t.commandsKilled.Load(), t.midCommit.Load())
}
