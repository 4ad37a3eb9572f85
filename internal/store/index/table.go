package index

import (
	"encoding/binary"
	"math/bits"

	"evolve/internal/state"
)

// A table is an open-addressed hash table of 16-byte slots: a key, then its
// value. Keys are hashes already, so a key's first eight bytes place it, and an
// all-zero start marks a free slot. The same bytes serve in memory and on disk.
type table []byte

const (
	slotSize = 16
	keySize  = len(state.Key{})
)

// newTable returns a table that holds n keys at most three quarters full. It
// has room to spare for a segment's checksums.
func newTable(n int) table {
	size := (n + n/3 + 1) * slotSize
	return make(table, size, size+(size/pageSize+1)*sumSize)
}

func (t table) capacity() int { return len(t) / slotSize * 3 / 4 }

// front returns a key's first eight bytes, made non-zero.
func front(key []byte) uint64 { return binary.LittleEndian.Uint64(key) | 1 }

// home returns the offset at which the search for key starts.
func (t table) home(key []byte) int {
	slot, _ := bits.Mul64(front(key), uint64(len(t)/slotSize))
	return int(slot) * slotSize
}

// probe reports what the slot at offset means for key, and where to look next.
func (t table) probe(offset int, key []byte) (match, free bool, next int) {
	slot := t[offset : offset+slotSize]
	held := binary.LittleEndian.Uint64(slot)
	next = offset + slotSize
	if next == len(t) {
		next = 0
	}
	return held == front(key) && [4]byte(slot[8:]) == [4]byte(key[8:]), held == 0, next
}

func (t table) value(offset int) uint32 { return binary.LittleEndian.Uint32(t[offset+keySize:]) }

// find returns the offset of key's slot, or of the free slot where it would go.
func (t table) find(key []byte) (offset int, found bool) {
	for offset = t.home(key); ; {
		match, free, next := t.probe(offset, key)
		if match || free {
			return offset, match
		}
		offset = next
	}
}

func (t table) put(key []byte, value uint32) {
	offset, _ := t.find(key)
	binary.LittleEndian.PutUint64(t[offset:], front(key))
	copy(t[offset+8:offset+keySize], key[8:])
	binary.LittleEndian.PutUint32(t[offset+keySize:], value)
}

// putAll copies another table's keys. Both are in hash order, so it is one pass
// through each.
func (t table) putAll(other table) {
	for offset := 0; offset < len(other); offset += slotSize {
		if binary.LittleEndian.Uint64(other[offset:]) != 0 {
			t.put(other[offset:], other.value(offset))
		}
	}
}
