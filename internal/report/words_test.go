package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"evolve/trials/stats"
)

func TestNumbersAreForPeople(t *testing.T) {
	for _, tc := range [][2]string{
		{points(-0.0004), "0.0"}, {points(-0.0006), "-0.1"},
		{percentChange(1000, 999), "about the same: "}, {percentChange(1000, 990), "-1%: "}, {percentChange(0, 5), ""},
		{amount(9.5367e-07), "0.000000954"}, {amount(99.96), "100"}, {amount(12345.6), "12,346"}, {amount(0), "0"},
		{often(stats.FromFloat(1 / 57.03)), "about once in 57"}, {often(stats.FromFloat(1 / 15.9)), "about once in 15"},
		{often(stats.NewRatio(2, 9)), "22% of the time"}, {evidence(31.99), "31"}, {evidence(0.079), "0.07"},
	} {
		if tc[0] != tc[1] {
			t.Errorf("%q, want %q", tc[0], tc[1])
		}
	}
}

func TestShortenKeepsWhatDiffers(t *testing.T) {
	const class, method = "org.example.broker.service.persistent.", ".testEveryMessageIsAcknowledgedExactlyOnceAfterARestart"
	got := shorten([]string{class + "TopicOneTest" + method, class + "TopicTwoTest" + method, class + "Short"}, 44)
	for i, own := range []string{"One", "Two", "Short"} {
		if !strings.Contains(got[i], own) || len([]rune(got[i])) > 44 {
			t.Errorf("%q should be 44 characters at most, with %q", got[i], own)
		}
	}
}

func TestShortenedNamesStayApart(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "b", ".", "…", "案", strings.Repeat("a", 30), strings.Repeat("ab.", 20)})
	names := rapid.Map(rapid.SliceOfN(pieces, 1, 7), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(r *rapid.T) {
		all := rapid.SliceOfDistinct(names, rapid.ID).Draw(r, "names")
		short := shorten(all, 24)
		if len(slices.Compact(slices.Sorted(slices.Values(short)))) != len(all) {
			r.Fatalf("some look alike: %q", short)
		}
	})
}

func TestDistributionHoldsEveryCase(t *testing.T) {
	bands, largest := chart{gains: append(make([]float64, 40), -1, -0.6, -0.2, -1e-4, 1e-12, 0.2, 0.21, 1)}.distribution()
	var got []string
	for _, b := range bands {
		if b.cases > 0 {
			got = append(got, fmt.Sprint(b, ": ", b.cases))
		}
	}
	want := "fell 80–100: 1, fell 40–60: 1, fell 0–20: 2, the same: 40, rose 0–20: 2, rose 20–40: 1, rose 80–100: 1"
	if strings.Join(got, ", ") != want || largest != 40 {
		t.Errorf("%v with the largest %d, want %s", got, largest, want)
	}
}
