package ledger

import (
	"crypto/sha256"
	"math/rand/v2"
	"testing"
)

func TestAPairHashesAsEachTextDoesAlone(t *testing.T) {
	const longest = 3*pieceSize + 1
	text := make([]byte, 2*longest)
	_, _ = rand.NewChaCha8([32]byte{1}).Read(text) // it cannot fail
	h := newPairHasher()
	for left := range longest + 1 {
		for right := range longest + 1 {
			a, b := text[:left], text[longest:longest+right]
			if gotA, gotB := h.sum(a, b); gotA != sha256.Sum256(a) || gotB != sha256.Sum256(b) {
				t.Fatalf("wrong for texts of %d and %d bytes", left, right)
			}
		}
	}
}
