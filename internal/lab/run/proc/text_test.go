package proc

import "testing"

func FuzzParseTimeout(f *testing.F) {
	for _, seed := range []string{"90", "1.5", "2m", "24h", "25h", "0", "1e3", "inf"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		limit, err := ParseTimeout(text)
		if err != nil {
			return
		}
		if again, err := ParseTimeout(limit.String()); err != nil || again != limit || limit <= 0 {
			t.Fatalf("%q read as %s, and that as %s (%v)", text, limit, again, err)
		}
	})
}
