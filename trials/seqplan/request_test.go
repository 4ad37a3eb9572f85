package seqplan

import "testing"

// A margin that is read is one that a request may have, and reads back as itself.
func FuzzParseMargin(f *testing.F) {
	for _, seed := range []string{"5", "5 %", "0.05", "1/20", "1", "100", "-1", "%", "1e308"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		margin, err := ParseMargin(text)
		if err != nil {
			return
		}
		if again, err := ParseMargin(margin.String()); err != nil || !again.Equal(margin) || !validMargin(margin) {
			t.Fatalf("%q read as %s, and that as %s (%v)", text, margin, again, err)
		}
	})
}
