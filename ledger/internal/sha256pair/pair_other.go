//go:build !amd64 || purego

package sha256pair

import "crypto/sha256"

func (h *Hasher) sum() (sumA, sumB [sha256.Size]byte) { return h.sumInTurn() }
