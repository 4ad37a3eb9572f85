package patterns

import (
	"fmt"
	"slices"
	"testing"
)

func TestSightingsComeBackFromAnyPlace(t *testing.T) {
	var all sightings
	var want []string
	var places []place
	for n := range 1000 {
		one := sighting(skips, n*n, "run", "me", "laptop")
		one.Signature, places = nil, append(places, all.end())
		all.add(one)
		want = append(want, fmt.Sprint(one))
	}
	for n := 0; n < len(want); n += 37 {
		var got []string
		for one := range all.from(places[n]) {
			got = append(got, fmt.Sprint(*one))
		}
		if len(all.packed) < 2 || !slices.Equal(got, want[n:]) {
			t.Fatalf("from number %d, %d blocks give %d sightings", n, len(all.packed), len(got))
		}
	}
}
