package report

import (
	"fmt"
	"slices"
	"testing"

	"evolve/contracts"
	"evolve/internal/state"
	"evolve/trials"
)

func TestStretchesJoinOneActorsSequentialBatches(t *testing.T) {
	var batches []state.Batch
	add := func(actor string, phase trials.Phase, pairs int) {
		b := state.Batch{By: contracts.Actor{ID: actor}, Phase: phase, Pairs: pairs}
		b.Seq = int64(len(batches) + 1)
		batches = append(batches, b)
	}
	add("me", "", 1)
	add("me", "", 2)
	add("me", "", 1)
	add("ci", "", 5)
	add("ci", trials.InitialPhase, 6)
	add("ci", trials.InitialPhase, 7)
	var got []string
	for _, s := range Stretches(batches) {
		got = append(got, fmt.Sprintf("%s: %d in %d to %d", s.By.ID, s.Pairs, s.Entries, s.Seq))
	}
	want := []string{"me: 4 in 3 to 3", "ci: 5 in 1 to 4", "ci: 6 in 1 to 5", "ci: 7 in 1 to 6"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
