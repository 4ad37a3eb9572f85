package tokens

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "evolve/internal/dev/seeded"
)

// Counting word by word, with remembered words and early exits, must give
// exactly what the tokenizer gives for the whole text.
func TestAgreesWithTheTokenizer(t *testing.T) {
	pieces := []string{" ", "  ", "\n", "\r\n", "\t", "/", ".", "'s", "'", "tidy", "Rows", "12345", "7", "A", "a", "'LL", "_", "٣", "\r", "表", "é", "\u00a0", "-", "```", "😀", "\u0301"}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 100).Draw(t, "pieces"), "")
		want, _ := encoding().Count(text)
		budget := rapid.IntRange(max(want-3, 0), want+3).Draw(t, "budget")
		if n, over := Over(text, budget); over != (want > budget) || over && n != want {
			t.Fatalf("Over(%q, %d) = %d, %v; it has %d", text, budget, n, over, want)
		}
		if got := Count(text); got != want {
			t.Fatalf("Count(%q) = %d, want %d", text, got, want)
		}
	})
}
