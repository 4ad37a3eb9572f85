package report

import "evolve/internal/state"

// A Stretch is consecutive batches taken as one, with all their pairs and the last one's stamp.
type Stretch struct {
	state.Batch
	Entries int
}

// Stretches joins the batches that one actor gave in a row to a sequential test,
// which may record each pair by itself. Those of a fixed plan stay apart.
func Stretches(batches []state.Batch) (all []Stretch) {
	for _, b := range batches {
		next := Stretch{b, 1}
		if last := len(all) - 1; last >= 0 && all[last].goesOnWith(b) {
			next.Pairs += all[last].Pairs
			next.Entries += all[last].Entries
			all = all[:last]
		}
		all = append(all, next)
	}
	return all
}

func (s Stretch) goesOnWith(b state.Batch) bool {
	sequential := s.Phase == "" && b.Phase == ""
	return sequential && s.By == b.By && s.Arms == b.Arms && s.Seq < b.Seq
}

// DescribeBatch says in a few words what a recorded result holds.
func DescribeBatch(b state.Batch) string {
	what := count(b.Pairs, "pair") + " of scores imported"
	if b.Stated {
		what = count(b.Pairs, "outcome") + " stated"
	}
	if b.Phase != "" {
		what += " for the " + string(b.Phase) + " phase"
	}
	if arms := b.Arms; arms.Baseline != "" && arms.Candidate != "" {
		what += ", " + arms.Candidate + " against " + arms.Baseline
	}
	return what
}
