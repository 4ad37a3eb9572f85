package ledger_test

import (
	"strings"
	"testing"

	"evolve/ledger"
)

// A signing key that is read signs what its public half verifies.
func FuzzSigningKey(f *testing.F) {
	var secret strings.Builder
	check(ledger.GenerateKey(&secret, "test"))
	f.Add(secret.String())
	f.Add("PRIVATE+KEY+test+00000000+")
	f.Fuzz(func(t *testing.T, text string) {
		key, err := ledger.ParseSigningKey(text)
		if err != nil {
			return
		}
		note := must(ledger.Checkpoint{LedgerID: "one", Size: 1}.Sign(key))
		if signer, err := must(ledger.ParseCheckpoint(note)).SignedBy(key.Public); signer == nil {
			t.Fatalf("%q signed %q: %v", text, note, err)
		}
	})
}
