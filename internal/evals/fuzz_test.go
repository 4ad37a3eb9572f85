package evals

import (
	"slices"
	"strings"
	"testing"
)

// A slice keeps the rows that have a value which it names, unless that is a range.
func FuzzParseFilter(f *testing.F) {
	for _, seed := range []string{"repeat=12..14", "case=a, B", "model!=gpt-5", "=source=x", "repeat>=3", "time=..2026-03"} {
		f.Add(seed, "13")
	}
	f.Fuzz(func(t *testing.T, text, cell string) {
		filter, err := ParseFilter(text)
		if err != nil {
			return
		}
		if filter.Column == sourceColumn {
			t.Fatalf("%q names the column that is kept for sources", text)
		}
		_, values, _ := strings.Cut(text, "=")
		named := strings.Split(values, ",")
		if kept := filter.matches(cell); !filter.matches(named[0]) || !kept && slices.Contains(named, cell) {
			t.Fatalf("%q drops %q or %q", text, named[0], cell)
		}
	})
}

func FuzzScale(f *testing.F) {
	for _, seed := range []string{"0..10", "5..1", "0..1", "-1 .. 0.5", "1...2", "-1e308..1e308", "0..1e-320"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var scale, again Scale
		if scale.Set(text) != nil || scale == (Scale{}) {
			return
		}
		if err := again.Set(scale.String()); err != nil || again != scale {
			t.Fatalf("%q read as %v, and that as %v (%v)", text, scale, again, err)
		}
		if worst, best := scale.Score(scale.Low).Ratio(), scale.Score(scale.High).Ratio(); worst.Sign() != 0 || best.Float() != 1 {
			t.Fatalf("the ends of %q score %s and %s", text, worst, best)
		}
	})
}
