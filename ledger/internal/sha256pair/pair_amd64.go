//go:build !purego

package sha256pair

import (
	"crypto/sha256"
	"encoding/binary"
	"math"
	"slices"
	"sync"
)

// A state is the working variables in the order that the instructions want:
// f, e, b, a, h, g, d, c.
type state [8]uint32

// place says where in a state each of a to h is.
var place = [8]int{3, 2, 7, 6, 1, 0, 5, 4}

// constants are those of FIPS 180-4: the first 32 bits of the fractions of the
// square roots of 8 primes, and of the cube roots of 64.
type constants struct {
	initial state
	rounds  [64]uint32
}

// setUp returns nil if the processor has no SHA instructions.
var setUp = sync.OnceValue(func() *constants {
	if !hasSHA() {
		return nil
	}
	c := new(constants)
	for i, prime := range firstPrimes(len(c.rounds)) {
		c.rounds[i] = fraction(math.Cbrt(float64(prime)))
		if i < len(place) {
			c.initial[place[i]] = fraction(math.Sqrt(float64(prime)))
		}
	}
	return c
})

func firstPrimes(count int) (primes []int) {
	for n := 2; len(primes) < count; n++ {
		if !slices.ContainsFunc(primes, func(p int) bool { return n%p == 0 }) {
			primes = append(primes, n)
		}
	}
	return primes
}

func fraction(x float64) uint32 { return uint32(uint64(x * (1 << 32))) }

func (h *Hasher) sum() (sumA, sumB [sha256.Size]byte) {
	c := setUp()
	if c == nil {
		return h.sumInTurn()
	}
	h.a, h.b = pad(h.a), pad(h.b)
	a, b, shared := c.initial, c.initial, min(len(h.a), len(h.b))
	blocks(&c.rounds, &a, &b, h.a[:shared], h.b[:shared])
	var unused state // what is left of the longer message is paired with itself
	blocks(&c.rounds, &a, &unused, h.a[shared:], h.a[shared:])
	blocks(&c.rounds, &b, &unused, h.b[shared:], h.b[shared:])
	return a.digest(), b.digest()
}

// pad makes whole blocks of a message: it adds a one bit, zeros, and the length in bits.
func pad(message []byte) []byte {
	size := len(message)
	zeros := -(size + 1 + 8) & (sha256.BlockSize - 1)
	message = append(append(message, 0x80), make([]byte, zeros)...)
	return binary.BigEndian.AppendUint64(message, uint64(size)*8)
}

func (s *state) digest() (sum [sha256.Size]byte) {
	for i, at := range place {
		binary.BigEndian.PutUint32(sum[4*i:], s[at])
	}
	return sum
}

// blocks takes each state through its text. The texts are whole blocks, equally many.
//
//go:noescape
func blocks(rounds *[64]uint32, a, b *state, textA, textB []byte)

func hasSHA() bool
