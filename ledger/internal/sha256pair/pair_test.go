package sha256pair

import (
	"crypto/sha256"
	"math/rand/v2"
	"slices"
	"testing"
)

func agree(t *testing.T, h *Hasher, prefix, a, b []byte) {
	gotA, gotB := h.Sum(prefix, a, b)
	if gotA != sha256.Sum256(slices.Concat(prefix, a)) || gotB != sha256.Sum256(slices.Concat(prefix, b)) {
		t.Fatalf("wrong for %d and %d bytes after %d", len(a), len(b), len(prefix))
	}
}

func TestEveryPairOfLengthsAgreesWithTheLibrary(t *testing.T) {
	text := make([]byte, 2*longest+4)
	_, _ = rand.NewChaCha8([32]byte{}).Read(text) // it cannot fail
	lengths := []int{longest, longest + 1}
	for n := range 200 {
		lengths = append(lengths, n)
	}
	var h Hasher
	for _, a := range lengths {
		for _, b := range lengths {
			agree(t, &h, text[:(a+b)%2], text[:a], text[len(text)-b:])
		}
	}
}

func FuzzSum(f *testing.F) {
	f.Add([]byte{0}, []byte("abc"), make([]byte, 55))
	f.Fuzz(func(t *testing.T, prefix, a, b []byte) { agree(t, new(Hasher), prefix, a, b) })
}

func BenchmarkTwoLines(b *testing.B) {
	line := make([]byte, 780)
	b.Run("together", func(b *testing.B) {
		var h Hasher
		for b.Loop() {
			h.Sum(nil, line, line)
		}
	})
	b.Run("in turn", func(b *testing.B) {
		h := Hasher{line, line}
		for b.Loop() {
			h.sumInTurn()
		}
	})
}
