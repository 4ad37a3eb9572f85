package evals

import "evolve/contracts"

// setApartFrom deals with the rows of s, the candidate's source, that have the ID of a
// baseline's row. People number the runs of old.csv and new.csv alike. If any two such
// rows disagree, the tables are no copies, and the candidate's runs get ids of their own.
func (s *Set) setApartFrom(from *Set, baseline, candidate *selection) {
	o := overlapOf(baseline, candidate)
	if o.disagree && s != from && s.Format == "table" {
		s.renameRuns(o.runs)
	} else if o.rows > 0 {
		s.warn("%d of the candidate's rows are the baseline's own, and show nothing about a change", o.rows)
	}
}

// An overlap is the rows whose ID is on both sides.
type overlap struct {
	rows     int
	runs     map[string]bool
	disagree bool // in a score, a time or what was spent
}

func overlapOf(baseline, candidate *selection) overlap {
	series := func(rows *selection, i int) [2]string {
		sheet := rows.set.sheets[rows.places[i].sheet]
		set := &sheet.Settings[sheet.records[rows.places[i].record].setting]
		return [2]string{set.Run, set.Arm}
	}
	used := map[[2]string]bool{}
	for i := range baseline.Len() {
		used[series(baseline, i)] = true
	}
	indexOf := map[[16]byte]int{}
	for i := range candidate.Len() {
		if used[series(candidate, i)] { // usually none is, and no row needs a hash
			indexOf[keyOf(string(candidate.At(i).ID()))] = i
		}
	}
	o := overlap{runs: map[string]bool{}}
	for i := 0; i < baseline.Len() && len(indexOf) > 0; i++ {
		b := baseline.At(i)
		at, shared := indexOf[keyOf(string(b.ID()))]
		if !shared {
			continue
		}
		c := candidate.At(at)
		o.rows++
		o.runs[b.Run] = true
		o.disagree = o.disagree || !sameResult(b.Result(), c.Result()) || marksOf(b) != marksOf(c)
	}
	return o
}

func (s *Set) renameRuns(runs map[string]bool) {
	for _, sheet := range s.sheets {
		for i, of := range sheet.Settings {
			if runs[of.Run] {
				sheet.Settings[i].Run = string(contracts.Sum([]byte("evolve/candidate-run/v1\n" + of.Run)))
			}
		}
	}
}
