package evals

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"evolve/contracts/fault"
	"evolve/internal/evals/scalar"
	"evolve/trials"
	"evolve/trials/stats"
)

// rowsOf reads runs such as "a#2=0.5,content=q": a case, a stated repeat, a score or an error, and more about the run.
func rowsOf(text string) (rows List) {
	counts := map[string]int{}
	for field := range strings.FieldsSeq(text) {
		parts := strings.Split(field, ",")
		name, result, _ := strings.Cut(parts[0], "=")
		name, repeat, numbered := strings.Cut(name, "#")
		counts[name]++
		row := Row{Case: name, Label: name, Repeat: counts[name], Numbered: numbered, Anonymous: true, Run: text}
		if n, ok := scalar.ParseCount(repeat); ok {
			row.Repeat = int(n)
		}
		if score, err := stats.ParseRatio(result); err == nil {
			row.Score, row.Scored = score, true
		} else {
			row.Error = trials.ErrorClass(result)
		}
		for _, part := range parts[1:] {
			describe(&row, part)
		}
		rows = append(rows, row)
	}
	return rows
}

func describe(row *Row, part string) {
	key, value, _ := strings.Cut(part, "=")
	number, _ := scalar.ParseNumber(value)
	switch key {
	case "content":
		row.Content = FingerprintOf(value)
	case "label":
		row.Label = value
	case "run":
		row.Run, row.Anonymous = value, false
	case "reply":
		row.Reply = ReplyOf([]byte(value))
	case "seconds":
		row.Seconds = &number
	case "cached":
		row.Cached = true
	case "model":
		row.Model = value
	case "pass", "fail":
		row.Checks = append(row.Checks, Check{Name: value, Verdict: VerdictOf(key == "pass")})
	case "weight":
		row.Checks[len(row.Checks)-1].Weight = number
	}
}

// spellPairs gives each case's pairs, as in "a:0>1,1>absent".
func spellPairs(m *Matching) string {
	result := func(r Row) string {
		if r.Scored {
			return r.Score.String()
		}
		return string(r.Error)
	}
	var cases []string
	for one := range m.Cases() {
		var words []string
		for _, g := range one.Alike() {
			for i := range min(len(g.Baseline), len(g.Candidate)) {
				words = append(words, result(g.Baseline[i])+">"+result(g.Candidate[i]))
			}
		}
		if one.Changed {
			words = append(words, "changed")
		}
		for _, check := range one.LeftOut {
			words = append(words, "-"+check)
		}
		cases = append(cases, one.ID+":"+strings.Join(words, ","))
	}
	return strings.Join(cases, " ")
}

func TestMatch(t *testing.T) {
	long := strings.Repeat("word", 50)
	for title, tc := range map[string][3]string{
		"in the order of their names": {"t10=0 t9=1", "t9=0 t10=1", "t9:1>0 t10:0>1"},
		"a case that is absent":       {"a=0 b=1", "a=1", "a:0>1 b:1>absent"},
		"a repeat that is absent":     {"a#1=0 a#2=1 b#1=0 b#2=1", "a#2=1 b#1=1 b#2=0", "a:0>absent,1>1 b:0>1,1>0"},
		"fewer repeats throughout":    {"a=0 a=1 b=1 b=0", "a=1 b=1", "a:0>1 b:1>1"},
		"like with like":              {"a=0,model=s a=1,model=l", "a=1,model=l", "a:1>1"},

		"each case lacks another repeat":  {"a#1=0 a#2=1 b#1=1 b#2=0", "a#2=1 b#1=1", "a:0>absent,1>1 b:1>1,0>absent"},
		"every case lacks the middle one": {"a#1=0 a#2=1 a#3=0", "a#1=1 a#3=0", "a:0>1,1>absent,0>0"},
		"fewer numbered repeats":          {"a#1=0 a#2=1 b#1=1 b#2=0", "a#1=1 b#1=1", "a:0>1 b:1>1"},
		"later repeats":                   {"a#1=0 a#2=1 a#3=0", "a#4=1 a#5=0", "a:0>1,1>0"},
		"rows numbered straight through":  {"a#1=0 a#2=1 b#3=1 b#4=0", "a#1=1 b#2=1", "a:0>1 b:1>1"},
		"one case is run again": {
			"a#1=0 a#2=1 a#3=0 b#1=1 b#2=0", "a#1=1 a#2=0 b#1=1", "a:0>1,1>0 b:1>1",
		},

		"shuffled ids":             {"1=0,content=x 2=1,content=y", "1=1,content=y 2=0,content=x", "1:0>0 2:1>1"},
		"a renamed case":           {"a=0,content=x", "b=1,content=x", "a:0>1"},
		"an edited case":           {"a=0,content=x", "a=1,content=y", "a:changed"},
		"content on one side":      {"a=0,content=x", "a=1", "a:0>1"},
		"an id on one side":        {"0=0,label=a", "a=1", "0:0>1"},
		"cases that share content": {"a=0,content=x b=1,content=x", "b=0,content=x a=1,content=x", "a:0>1 b:1>0"},

		"a failing check is deleted": {"a=.5,pass=p,fail=q", "a=1,pass=p", "a:1>1,-q"},
		"an easy check is added":     {"a=0,fail=p", "a=.5,fail=p,pass=q", "a:0>0,-q"},
		"weights are kept":           {"a=.6,pass=p,weight=3,fail=q,fail=r", "a=1,pass=p,weight=3,pass=q", "a:3/4>1,-r"},
		"a check is copied loosely":  {"a=.2,fail=Says'hi'.,pass=q", "a=.9,pass=q,pass=says“hi”", "a:1/5>9/10"},
		"no check is shared":         {"a=0,fail=p", "a=1,pass=q", "a:changed,-p,-q"},

		"every repeat scores the same": {"a=0 a=0 b=1 b=1", "a=1 a=0 b=1 b=1", "a:0>1 b:1>1"},
		"but has a run id":             {"a=0,run=x a=0,run=y", "a=1,run=x a=1,run=y", "a:0>1,0>1"},
		"or a duration":                {"a=0,seconds=1 a=0,seconds=2", "a=1,seconds=1 a=1,seconds=2", "a:0>1,0>1"},
		"one reply in the same time":   {"a=1,reply=r,seconds=2 a=1,reply=r,seconds=2 a=0", "a=1 a=0 a=1", "a:1>1,0>0"},
		"one reply in another time":    {"a=1,reply=r,seconds=2 a=1,reply=r,seconds=3 a=0", "a=1 a=0 a=1", "a:1>1,1>0,0>1"},
		"one long reply in two files":  {"a#1=1,reply=" + long + " a#1=1,reply=" + long + " a#2=0", "a=1 a=0 a=1", "a:1>1,0>0"},
		"one long reply, twice made":   {"a#1=1,reply=" + long + " a#2=1,reply=" + long + " a#3=0", "a=1 a=0 a=1", "a:1>1,1>0,0>1"},
		"one short reply in two files": {"a#1=1,reply=r a#1=1,reply=r a#2=0", "a=1 a=0 a=1", "a:1>1,1>0,0>1"},
		"cached copies":                {"a=1,reply=r a=1,reply=r,cached a=0,reply=s,cached", "a=1 a=0 a=1", "a:1>1,0>0"},
	} {
		if got := spellPairs(Match(rowsOf(tc[0]), rowsOf(tc[1]))); got != tc[2] {
			t.Errorf("%s: %s, want %s", title, got, tc[2])
		}
	}
}

func tracesOf(rows List) (traces []Trace) {
	for _, r := range rows {
		traces = append(traces, Trace{Case: r.Case, Slot: r.Slot(), Result: r.Result(), Spend: r.Spend(), Time: r.Time})
	}
	return traces
}

// Both arms have the same rows here, so each sifts alike.
func TestALaterBatch(t *testing.T) {
	for title, tc := range map[string][3]string{
		"a table that grew":             {"a#1=0 b#1=1", "a#1=0 b#1=1 a#2=1 b#2=1", "a:1>1 b:1>1, 4 again"},
		"the next repeat alone":         {"a#1=0 b#1=1", "a#2=1 b#2=1", "a:1>1 b:1>1, 0 again"},
		"new runs with the old scores":  {"a=0,run=x b=1,run=x", "a=0,run=y b=1,run=y", "a:0>0 b:1>1, 0 again"},
		"a lost run is made again":      {"a#1=auth", "a#1=1", "a:1>1, 0 again"},
		"durations tell runs apart":     {"a#1=0,seconds=1", "a#1=1,seconds=2", "a:1>1, 0 again"},
		"a new unnumbered file":         {"a=0 b=1", "a=1 b=1", "a:1>1 b:1>1, 0 again"},
		"noise was shown before":        {"a#1=0 a#2=1", "a#3=1 a#4=1", "a:1>1,1>1, 0 again"},
		"one repeat, two scores":        {"a#1=0", "a#1=1", "duplicate-row"},
		"an unnumbered table grew":      {"a=0 b=1", "a=0 b=1 a=1 b=1", "duplicate-row"},
		"a replay under the old run id": {"a#1=0,run=x", "a#2=0,run=x", "rows-reused"},
		"a replay under a new number":   {"a#1=0 b#1=1", "a#2=0 b#2=1", "rows-reused"},
	} {
		traces := tracesOf(rowsOf(tc[0]))
		m, again, err := MatchNew(rowsOf(tc[1]), rowsOf(tc[1]), Recorded{traces, slices.Clone(traces)})
		if err != nil {
			if !fault.Is(err, tc[2]) {
				t.Errorf("%s: %v, want %s", title, err, tc[2])
			}
		} else if got := fmt.Sprintf("%s, %d again", spellPairs(m), again); got != tc[2] {
			t.Errorf("%s: %s, want %s", title, got, tc[2])
		}
	}
}
