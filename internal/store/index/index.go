// Package index is the state machine's index: in memory, on top of an optional
// snapshot in a bbolt file.
//
// The file is only a cache of the ledger. bbolt does not checksum its pages, so
// everything in it hangs from one checksummed root that says what else must be
// there. Damage can therefore neither change an answer nor hide an entry: it
// shows as [ErrDamaged], and the caller rebuilds.
package index

import (
	"errors"
	"math"

	"github.com/cespare/xxhash/v2"

	"evolve/internal/state"
	"evolve/ledger"
)

// ErrDamaged means that the file cannot be believed.
var ErrDamaged = errors.New("the cache is damaged")

// Topics are stored in shards, so that a command reads only a small part of them.
const shardCount = 256

type shard struct {
	topics map[string]state.Topic
	dirty  bool
}

// An Index implements state.Index. It is not safe for concurrent use.
type Index struct {
	file    *file // nil until there is one
	root    root
	shards  [shardCount]*shard // as they are read
	recent  table              // keys that are in no segment yet
	pending int                // how many
	most    int                // that recent will have to hold; 0 if unknown
}

// root is the top of a snapshot.
type root struct {
	Format   int                `json:"format"`
	Head     ledger.Head        `json:"head"`
	Shards   [shardCount]uint64 `json:"shards"` // checksums; 0 for an empty shard
	Segments []*segment         `json:"segments"`
}

// format changes whenever the layout or the topics do; other files are rebuilt.
const format = 3

// New returns an empty index.
func New() *Index { return &Index{root: root{Format: format}, recent: newTable(1024)} }

// NewFor returns an empty index that will stay in memory, for a ledger that says it
// has this many entries. That is believed only as the receipts arrive.
func NewFor(entries int64) *Index {
	x := New()
	x.most = int(min(entries, math.MaxInt32/4)) * 2 // a receipt has two keys
	return x
}

// Saved returns the point in the ledger up to which the file is complete.
func (x *Index) Saved() ledger.Head { return x.root.Head }

func shardOf(name string) int { return int(xxhash.Sum64String(name) % shardCount) }

// Topic implements state.Index.
func (x *Index) Topic(name string) (state.Topic, error) {
	n := shardOf(name)
	if x.shards[n] == nil {
		s := &shard{topics: map[string]state.Topic{}}
		if sum := x.root.Shards[n]; sum != 0 {
			if err := x.file.readShard(n, sum, &s.topics); err != nil {
				return state.Topic{}, err
			}
		}
		x.shards[n] = s
	}
	return x.shards[n].topics[name], nil
}

// SetTopic implements state.Index. The topic must have been read first.
func (x *Index) SetTopic(name string, t state.Topic) {
	if s := x.shards[shardOf(name)]; s != nil { // else reading it failed, and x is to be rebuilt
		s.topics[name], s.dirty = t, true
	}
}

// Lookup implements state.Index.
func (x *Index) Lookup(key state.Key) (value uint32, found bool, err error) {
	if offset, found := x.recent.find(key[:]); found {
		return x.recent.value(offset), true, nil
	}
	if len(x.root.Segments) == 0 {
		return 0, false, nil
	}
	err = guard(func() (err error) {
		value, found, err = x.lookupSaved(key)
		return err
	})
	return value, found, err
}

func (x *Index) lookupSaved(key state.Key) (uint32, bool, error) {
	for _, s := range x.root.Segments {
		if s.data == nil {
			if err := x.file.readSegment(s); err != nil {
				return 0, false, err
			}
		}
		if value, found, err := s.lookup(key[:]); found || err != nil {
			return value, found, err
		}
	}
	return 0, false, nil
}

// Insert implements state.Index.
func (x *Index) Insert(key state.Key, value uint32) {
	x.pending++
	if x.pending > x.recent.capacity() {
		larger := newTable(x.nextSize())
		larger.putAll(x.recent)
		x.recent = larger
	}
	x.recent.put(key[:], value)
}

// nextSize doubles, unless the final size is known. Then it goes up in steps of four
// that end at that size, so the last table wastes nothing and the one before is small.
func (x *Index) nextSize() int {
	if x.most < x.pending {
		return 2 * x.pending
	}
	size := x.most
	for size/4 > x.pending {
		size /= 4
	}
	return size
}
