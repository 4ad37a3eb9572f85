package evals

import (
	"slices"
	"time"

	"evolve/trials"
)

// A replay is a row that only repeats an earlier run. Counted again, it would pass
// chance off as a steady difference.

// HowToShowRuns says how a source can show that its repeats are separate runs.
const HowToShowRuns = "if they are separate runs, give each its own value in a run, time, tokens or seconds column (in a skill-creator workspace, its timing.json)"

// WhatATableNeeds is said before any run is paid for.
const WhatATableNeeds = "In a table of results, give every row a value of its own in a run or time column. Without that, repeats that score the same count as one run."

// marks are all that can tell two runs apart besides their scores.
type marks struct {
	run, rowID, model, runtime string
	micros                     int64
	tokens, cost, seconds      float64
	reply                      Reply
	repeat                     int // only where that is what a cache goes by
}

func marksOf(r Row) marks {
	m := spendMarks(r.Spend(), r.Time)
	m.model, m.runtime, m.reply = r.Model, r.Runtime, r.Reply
	if !r.Anonymous {
		m.run = r.Run
	}
	if r.stated != nil {
		m.rowID = r.stated.RowID
	}
	return m
}

func spendMarks(spend trials.Spend, when time.Time) marks {
	known := func(value *float64) float64 {
		if value == nil {
			return -1
		}
		return *value
	}
	return marks{micros: when.UnixMicro(), tokens: known(spend.Tokens), cost: known(spend.Cost), seconds: known(spend.Seconds)}
}

// sameResult reports whether two runs came to the same score, or failed to.
func sameResult(a, b trials.Score) bool {
	if a.Value == nil || b.Value == nil {
		return a.Value == nil && b.Value == nil
	}
	return a.Value.Equal(*b.Value)
}

// isFlat reports whether every case scores the same in each of its repeats.
func (s *side) isFlat() bool {
	first := map[[2]string]trials.Score{}
	for _, runs := range s.runs {
		if len(runs) < 2 {
			continue
		}
		clear(first)
		for _, at := range runs {
			row := s.rows.At(int(at))
			condition := [2]string{row.Model, row.Runtime}
			earlier, seen := first[condition]
			switch {
			case row.Lost():
			case !seen:
				first[condition] = row.Result()
			case !sameResult(earlier, row.Result()):
				return false
			}
		}
	}
	return true
}

// withoutReplays returns one row for each run among one arm's rows of a case. In
// a flat arm, only rows that have marks of their own are separate runs.
func withoutReplays(rows []Row, flat bool) []Row {
	if len(rows) < 2 {
		return rows
	}
	rows = onceEach(withoutCachedCopies(rows), func(r Row) (marks, bool) {
		if r.Cached {
			return marks{model: r.Model, reply: r.Reply}, true
		}
		m := marksOf(r)
		if m.seconds <= 0 { // as in promptfoo's CSV, where two files may hold one cached reply
			m.repeat = r.Repeat
			return m, m.reply&longReply != 0
		}
		// Two runs may well give one answer, but hardly in the same time.
		return marks{model: m.model, reply: m.reply, tokens: m.tokens, seconds: m.seconds}, m.reply != 0 && m.seconds > 0
	})
	if flat {
		rows = onceEach(rows, func(r Row) (marks, bool) { return marksOf(r), true })
	}
	return rows
}

// withoutCachedCopies leaves out each cached row that may be the replay of a fresh one.
func withoutCachedCopies(rows []Row) []Row {
	if !slices.ContainsFunc(rows, func(r Row) bool { return r.Cached }) {
		return rows
	}
	fresh := map[marks]bool{}
	for _, r := range rows {
		if !r.Cached && !r.Lost() {
			fresh[marks{model: r.Model}], fresh[marks{model: r.Model, reply: r.Reply}] = true, true
		}
	}
	return slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return r.Cached && fresh[marks{model: r.Model, reply: r.Reply}] })
}

// onceEach keeps one of the rows that have the same key. A judge may grade one
// reply differently each time, so it is the one with the middle score.
func onceEach(rows []Row, key func(Row) (k marks, known bool)) []Row {
	var groups [][]int
	at := map[marks]int{}
	for i, r := range rows {
		k, known := key(r)
		known = known && !r.Lost()
		if n, seen := at[k]; known && seen {
			groups[n] = append(groups[n], i)
			continue
		}
		if known {
			at[k] = len(groups)
		}
		groups = append(groups, []int{i})
	}
	if len(groups) == len(rows) {
		return rows
	}
	kept := make([]Row, len(groups))
	for n, group := range groups {
		slices.SortStableFunc(group, func(i, j int) int { return rows[i].Score.Cmp(rows[j].Score) })
		middle := rows[group[(len(group)-1)/2]].Score
		kept[n] = rows[group[slices.IndexFunc(group, func(i int) bool { return rows[i].Score.Equal(middle) })]]
	}
	return kept
}
