package batches

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"evolve/trials"
)

func TestEachRoundUsesUpOneBatchOfSpares(t *testing.T) {
	cases := strings.Fields("a b c d e")
	p := NewPlanner(cases, 2)
	var got []string
	for round := 1; round <= 4; round++ {
		var owed []trials.Owed
		for _, id := range cases {
			owed = append(owed, trials.Owed{TestID: id, Repeat: round})
		}
		for len(owed) > 0 {
			b := p.Next(owed)
			for _, id := range b.Candidate {
				if !slices.Contains(b.Baseline, id) && !p.Use(id) {
					t.Errorf("round %d has no baseline for %s", round, id)
				}
			}
			got, owed = append(got, strings.Join(b.Baseline, "")+"/"+strings.Join(b.Candidate, "")), owed[len(b.Candidate):]
		}
	}
	const want = "[/ab cd/cd e/e ab/ab /cd e/e ab/ab cd/cd /e ab/ab cd/cd e/e]"
	if fmt.Sprint(got) != want || p.Spares() != 0 {
		t.Errorf("got %v, with %d spares left", got, p.Spares())
	}
}

func TestACaseThatIsOwedTwiceIsAskedForOnce(t *testing.T) {
	b := NewPlanner(nil, Size).Next([]trials.Owed{{TestID: "a", Repeat: 2}, {TestID: "a", Repeat: 3}, {TestID: "b", Repeat: 2}})
	if fmt.Sprint(b) != "{[a b] [a b]}" {
		t.Error(b)
	}
}
