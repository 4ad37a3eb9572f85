package patterns

import (
	"fmt"
	"testing"
)

func TestSightingsComeBackWholeAndAForkIsItsOwn(t *testing.T) {
	var all sightings
	var want []byte
	add := func(s *sightings, n int) (text string) {
		id := fmt.Sprint("evidence-", n*n)
		s.add(Sighting{EvidenceID: []byte(id), SourceRun: []byte("run"), Actor: []byte("me"), Lineage: []byte("laptop")})
		return id + " run me laptop "
	}
	for n := range 2000 {
		want = append(want, add(&all, n)...)
	}
	fork, wantInFork := all.fork(), string(want)
	for n := range 1000 {
		wantInFork += add(&fork, n)
	}
	if len(all.packed) < 2 || string(all.text()) != string(want) || string(fork.text()) != wantInFork {
		t.Errorf("%d blocks give %d bytes of %d, and the fork's %d of %d", len(all.packed), len(all.text()), len(want), len(fork.text()), len(wantInFork))
	}
}
