package patterns

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"evolve/schemas"
)

// run returns one run of a case that has four checks.
func run(id int, caseID, by string, failed ...string) Sighting {
	r := receipt(skips, id, "run-"+by, by, by)
	r.Signature.Case, r.FailedChecks, r.Score = caseID, failed, fmt.Sprint(1-float64(len(failed))/4)
	if len(failed) == 0 {
		r.Signature.Outcome, r.Score = Success, ""
	}
	return r.Sighting(int64(id))
}

func TestChecksAreRankedByWhatFixingThemWouldGain(t *testing.T) {
	all, err := new(Pool).Compile(tallyOf(
		run(1, "a", "me", "always", "often"), run(2, "a", "me", "always"), run(3, "a", "ci", "always", "often"), run(4, "a", "ci", "always"),
		run(5, "b", "me", "mine"), run(6, "b", "me", "mine"), run(7, "b", "me", "mine"), run(8, "b", "ci"), run(9, "c", "me"), run(10, "c", "ci"),
	))
	var got []string
	for _, p := range all.Patterns {
		got = append(got, fmt.Sprintf("%s/%s %s %d of %d %v", p.Signature.Case, p.Signature.Check, p.Status, p.Evidence, p.CaseRuns, p.CaseGain))
		if err := schemas.Get("pattern").Verify(schemas.Canonical(p)); err != nil {
			t.Error(err)
		}
	}
	want := []string{
		"a/always ELIGIBLE 4 of 4 0.25", "a/often ELIGIBLE 2 of 4 0.125", "b/mine NEEDS_EVIDENCE 3 of 4 0.1875",
		"c/ ELIGIBLE 2 of 2 0", "b/ NEEDS_EVIDENCE 1 of 4 0",
	}
	if err != nil || !slices.Equal(got, want) || all.Receipts != 10 || all.Gain(all.Patterns[0]) != 0.25/3 || all.Kinds() != 2 {
		t.Errorf("got %q of %d receipts and %d cases (%v)", got, all.Receipts, all.Cases, err)
	}
}

func TestARowCountsOnceForWhoeverGaveItFirst(t *testing.T) {
	first, again := run(1, "a", "me", "x"), run(1, "a", "ci", "x", "y")
	again.Seq = 7
	for _, tallies := range [][]*Tally{{tallyOf(first), tallyOf(again)}, {tallyOf(again), tallyOf(first)}} {
		all, _ := new(Pool).Compile(tallies...)
		if len(all.Patterns) != 1 || all.Patterns[0].Evidence != 1 || all.Patterns[0].Status == Eligible {
			t.Errorf("got %+v", all)
		}
	}
}

// A replay counts step by step, and a command all at once. They must agree.
func TestEarlierCompilesMakeNoDifference(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 1))
		tallies := []*Tally{{}, {}, {}, {}}
		var pool Pool
		for seq := range int64(400) {
			by := fmt.Sprint("a", random.IntN(2))
			s := run(random.IntN(300), []string{"", "a", "b"}[random.IntN(3)], by, []string{"x", "y", "z"}[random.IntN(4):]...)
			s.Seq = seq + 1
			tallies[random.IntN(4)].Add(s)
			if random.IntN(15) > 0 {
				continue
			}
			some := tallies[:min(4, 1+int(seq/100)+random.IntN(8)/7)]
			got, _ := pool.Compile(some...)
			some = slices.Clone(some)
			slices.Reverse(some)
			if want, _ := new(Pool).Compile(some...); !reflect.DeepEqual(got, want) {
				t.Fatalf("seed %d: they differ after entry %d", seed, seq)
			}
		}
	}
}

func TestLeadingKeepsEveryModel(t *testing.T) {
	var ranked []Pattern
	for i, model := range []string{"m1", "m1", "m1", "m2", "m2", "m3"} {
		ranked = append(ranked, Pattern{Status: Eligible, Signature: Signature{ModelFamily: model, Case: fmt.Sprint(i)}})
	}
	if got := Leading(ranked, 2, 3); !slices.Equal(got, []Pattern{ranked[0], ranked[1], ranked[3]}) {
		t.Errorf("got %+v", got)
	}
}
