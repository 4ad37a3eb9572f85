package scalar

import (
	"math"
	"testing"

	"evolve/trials/stats"
)

// Whatever is taken as a score lies from 0 to 1, also once it is made exact.
func FuzzParseScore(f *testing.F) {
	for _, seed := range []string{"0.8", "0,8", "4/5", "80%", "PASS", "n/a", "6/5", "1/0", "-0", "1e-320", "0x1p-2/3%"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		score, ok := ParseScore(text)
		if !ok || !score.Known() {
			return
		}
		exact := score.Ratio()
		if exact.Sign() < 0 || exact.Cmp(stats.NewRatio(1, 1)) > 0 || math.Abs(exact.Float()-score.Part/float64(score.Whole)) > 1e-9 {
			t.Fatalf("%q read as %v, which is exactly %s", text, score, exact)
		}
	})
}

// A time that is read can be written to the ledger, and read from there as the same.
func FuzzParseMoment(f *testing.F) {
	for _, seed := range []string{"2026-03-01", "2026-03-01 09:30 UTC", "2026-03-01t09:30:00.123456+0530", "1772357400", "1772357400123", "9999-12-31T23:59-05"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		moment, ok := ParseMoment(text)
		if year := moment.Time().Year(); !ok || moment.Micros == 0 || year < 0 || year > 9999 {
			return // a zone can move a time out of these years, and such a row is refused for its date
		}
		written, err := moment.Time().MarshalText()
		if again, ok := ParseMoment(string(written)); err != nil || !ok || again.Micros != moment.Time().UnixMicro() {
			t.Fatalf("%q read as %s, and that as %s (%v)", text, moment.Time(), again.Time(), err)
		}
	})
}
