package service

import (
	"testing"

	"evolve/schemas"
	"evolve/trials/seqplan"
)

// In base 32, one seed in 32,768 would start like a web token.
func TestNoRandomSeedLooksLikeACredential(t *testing.T) {
	for range 400_000 {
		if seed := newRequest(nil, seqplan.Terms{}, "").Baseline.Seed; !schemas.Plain(seed) {
			t.Fatalf("the ledger would refuse %s", seed)
		}
	}
}
