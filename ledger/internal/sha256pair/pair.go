// Package sha256pair hashes two messages at once. One SHA-256 is a chain of steps
// that each wait for the last, which leaves half of an x86 processor's SHA unit
// idle, and hashing is most of an audit. Elsewhere this is crypto/sha256, twice.
//
// Only readers use it. Entries are written with crypto/sha256, so a mistake here
// would fail every ledger rather than make a wrong one.
package sha256pair

import "crypto/sha256"

// longest bounds the messages that are copied in order to be hashed together.
const longest = 16 << 10

// A Hasher keeps its buffers from call to call. The zero value is ready.
type Hasher struct{ a, b []byte }

// Sum returns the SHA-256 of prefix followed by a, and of prefix followed by b.
func (h *Hasher) Sum(prefix, a, b []byte) (sumA, sumB [sha256.Size]byte) {
	if len(a) > longest || len(b) > longest {
		return sumLong(prefix, a), sumLong(prefix, b)
	}
	h.a = append(append(h.a[:0], prefix...), a...)
	h.b = append(append(h.b[:0], prefix...), b...)
	return h.sum()
}

func (h *Hasher) sumInTurn() (sumA, sumB [sha256.Size]byte) {
	return sha256.Sum256(h.a), sha256.Sum256(h.b)
}

func sumLong(prefix, message []byte) [sha256.Size]byte {
	hash := sha256.New()
	hash.Write(prefix)
	hash.Write(message)
	return [sha256.Size]byte(hash.Sum(nil))
}
