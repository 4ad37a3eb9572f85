package compare

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"evolve/contracts/fault"
	_ "evolve/internal/dev/seeded"
	"evolve/internal/evals"
	"evolve/trials"
	"evolve/trials/stats"
)

// arm reads "a:1,0 b:timeout" as two runs of case a and an unscored run of b.
// Each repeat has a run id of its own.
func arm(text string) (rows evals.List) {
	for field := range strings.FieldsSeq(text) {
		name, runs, _ := strings.Cut(field, ":")
		for i, run := range strings.Split(runs, ",") {
			row := evals.Row{Case: name, Repeat: i + 1, Run: fmt.Sprint(i)}
			if score, err := stats.ParseRatio(run); err == nil {
				row.Score, row.Scored = score, true
			} else {
				row.Error = trials.ErrorClass(run)
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// suite spells n cases that all have the same runs.
func suite(prefix string, n int, runs string) (text string) {
	for i := range n {
		text += fmt.Sprintf(" %s%d:%s", prefix, i, runs)
	}
	return text
}

func times(n int, run string) string { return strings.Repeat(run+",", n-1) + run }

func mustCompare(t testing.TB, baseline, candidate evals.List) Comparison {
	t.Helper()
	c, err := Arms(baseline, candidate, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestVerdict(t *testing.T) {
	lows, highs := suite("a", 5, "0"), suite("a", 5, "1")
	for title, tc := range map[string]struct {
		baseline, candidate string
		verdict             Verdict
		vote                [3]int
	}{
		"four wins":                      {"a:0 b:0 c:0 d:0", "a:1 b:1 c:1 d:1", Better, [3]int{4, 0, 0}},
		"three runs are never enough":    {"a:0 b:0 c:0", "a:1 b:1 c:1", Unclear, [3]int{3, 0, 0}},
		"repeats make up for few cases":  {"a:0,0 b:0,0", "a:1,1 b:1,1", Better, [3]int{2, 0, 0}},
		"arms may differ in repeats":     {"a:0,0,0,0,0,0", "a:1,1", Better, [3]int{1, 0, 0}},
		"four losses":                    {"a:1 b:1 c:1 d:1", "a:0 b:0 c:0 d:0", Worse, [3]int{0, 4, 0}},
		"the mean must agree":            {suite("a", 6, "0") + " g:1", suite("a", 6, ".1") + " g:0", Unclear, [3]int{6, 1, 0}},
		"floats tie exactly":             {"a:.1,.2,.3", "a:.3,.2,.1", Unclear, [3]int{0, 0, 1}},
		"a failure never helps":          {suite("a", 5, "timeout") + " b:1", highs + " b:1", Unclear, [3]int{0, 0, 1}},
		"the candidate's failures are 0": {highs + " b:1", suite("a", 5, "crash") + " b:1", Worse, [3]int{0, 5, 1}},
		"failures on both arms cancel":   {suite("a", 9, "1,timeout"), suite("a", 9, "timeout,1"), Unclear, [3]int{0, 0, 9}},

		"an outage on the baseline":     {suite("a", 5, "rate-limit") + " b:1", highs + " b:1", Unclear, [3]int{0, 0, 1}},
		"an outage is not WORSE":        {highs + " b:1", suite("a", 5, "outage") + " b:1", Unclear, [3]int{0, 0, 1}},
		"failures reported as 429":      {suite("a", 9, "1,0"), suite("a", 9, "1,rate-limit"), Unclear, [3]int{9, 0, 0}},
		"failures that wrote no row":    {suite("a", 20, "1,0") + " b:1,1", suite("a", 20, "1") + " b:1,1", Unclear, [3]int{20, 0, 1}},
		"a candidate that stopped":      {lows + suite("b", 9, "1"), highs, Unclear, [3]int{5, 0, 0}},
		"new cases earn no excuse":      {lows + suite("b", 9, "1"), highs + suite("c", 9, "1"), Unclear, [3]int{5, 0, 0}},
		"equal outages are forgiven":    {lows + " b:1 c:1 d:auth e:auth", highs + " b:auth c:auth d:1 e:1", Better, [3]int{5, 0, 0}},
		"a clear gain survives a loss":  {suite("a", 9, "0") + " b:1", suite("a", 9, "1") + " b:auth", Better, [3]int{9, 0, 0}},
		"a rerun of one case is no due": {suite("a", 5, "0,0,0") + " b:1,1,1,1,1,1", highs + " b:1,1,1,1", Better, [3]int{5, 0, 1}},
	} {
		c := mustCompare(t, arm(tc.baseline), arm(tc.candidate))
		if got := [3]int{c.Wins, c.Losses, c.Ties}; c.Verdict != tc.verdict || got != tc.vote {
			t.Errorf("%s: %s %v, want %s %v", title, c.Verdict, got, tc.verdict, tc.vote)
		}
	}
}

func TestCasesAndCaveats(t *testing.T) {
	baseline := arm("edited:0,0 cached:0,0 old:1,1 fell:1,1 lost:auth,auth wobbly:1,0")
	candidate := arm("edited:1,1 cached:1,1 new:1,1 fell:timeout,1 lost:1,1 wobbly:1,1")
	for i := range 2 {
		baseline[i].CaseDigest, candidate[i].CaseDigest = "aa", "bb"
		baseline[2+i].Cached, baseline[2+i].Tokens, candidate[2+i].Tokens = true, new(0.0), new(90.0)
		baseline[2+i].Model, candidate[2+i].Model = "small", "large"
	}
	c := mustCompare(t, baseline, candidate)
	got := [][]string{c.Named(Changed), c.Named(BaselineOnly), c.Named(CandidateOnly), c.Named(Unscored), c.Named(Loss), c.Flaky()}
	if want := [][]string{{"edited"}, {"old"}, {"new"}, {"lost"}, {"fell"}, {"fell", "wobbly"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("cases %v, want %v", got, want)
	}
	want := Caveats{
		Baseline: RunCounts{Scored: 7, Lost: 4, Absent: 2, Cached: 1, Replayed: 1}, Candidate: RunCounts{Scored: 9, Failed: 1, Lost: 2, Absent: 2},
		Pairs: 5, MissingPairs: 6, Models: Mismatch{1, "small", "large"},
	}
	if c.Caveats != want || c.Usage.Tokens.Pairs != 0 {
		t.Errorf("caveats %+v and usage %+v, want %+v and none", c.Caveats, c.Usage, want)
	}
	if got := c.Mean.Candidate.Float(); got != 1 {
		t.Errorf("the candidate's mean is %g, though every score that it has is 1", got)
	}
}

func TestBrokenAndSuspects(t *testing.T) {
	for _, tc := range []struct{ repeats, broken, suspects int }{{1, 0, 3}, {2, 0, 3}, {3, 3, 0}, {5, 3, 0}} {
		passes, fails := times(tc.repeats, "1"), times(tc.repeats, "0")
		c := mustCompare(t, arm(suite("a", 21, passes)+suite("b", 3, passes)), arm(suite("a", 21, passes)+suite("b", 3, fails)))
		if len(c.Broken()) != tc.broken || len(c.Suspects()) != tc.suspects || c.Harmful() != (tc.repeats > 1) {
			t.Errorf("%d repeats: %s, broken %v, suspects %v", tc.repeats, c.Verdict, c.Broken(), c.Suspects())
		}
	}
	c := mustCompare(t, arm(suite("a", 20, times(8, "0"))+" b:"+times(8, "1")), arm(suite("a", 20, times(8, "1"))+" b:"+times(8, "0")))
	if c.Verdict != Better || !c.Harmful() {
		t.Errorf("one broken case among gains: %s, broken %v", c.Verdict, c.Broken())
	}
}

func TestTheRepeatsAskedForSettleIt(t *testing.T) {
	baseline, candidate := "0,1", "1,1"
	c := mustCompare(t, arm(suite("a", 2, baseline)), arm(suite("a", 2, candidate)))
	if c.Verdict != Unclear || c.MoreRepeats == 0 {
		t.Fatalf("%s, %d more repeats", c.Verdict, c.MoreRepeats)
	}
	rounds := 1 + (c.MoreRepeats+1)/2
	if c = mustCompare(t, arm(suite("a", 2, times(rounds, baseline))), arm(suite("a", 2, times(rounds, candidate)))); c.Verdict != Better {
		t.Errorf("after %d repeats: %s, p %g", 2*rounds, c.Verdict, c.P)
	}
}

func TestLikeIsPairedWithLike(t *testing.T) {
	baseline, candidate := arm("a:0,1"), arm("a:1")
	baseline[0].Model, baseline[1].Model, candidate[0].Model = "small", "large", "large"
	if c := mustCompare(t, baseline, candidate); c.Ties != 1 || c.Models.Pairs != 0 {
		t.Errorf("a stronger model passed for a better skill: %+v", c.Vote)
	}
}

func TestNothingPairs(t *testing.T) {
	for _, arms := range [][2]string{{"a:1", "b:1"}, {"a:auth b:1", "a:1 b:auth"}, {"", ""}} {
		if _, err := Arms(arm(arms[0]), arm(arms[1]), Options{}); !fault.Is(err, "no-pairs") {
			t.Errorf("%q: %v", arms, err)
		}
	}
}

func TestSwappingTheArmsMirrorsTheResult(t *testing.T) {
	mirror := map[Verdict]Verdict{Better: Worse, Worse: Better, Unclear: Unclear}
	rapid.Check(t, func(r *rapid.T) {
		var texts [2]string
		for i := range rapid.IntRange(1, 12).Draw(r, "cases") {
			for side := range texts {
				texts[side] += fmt.Sprintf(" c%d:%d/4,%d/4", i, rapid.IntRange(side, 4).Draw(r, "score"), rapid.IntRange(0, 3+side).Draw(r, "score"))
			}
		}
		there, back := mustCompare(t, arm(texts[0]), arm(texts[1])), mustCompare(t, arm(texts[1]), arm(texts[0]))
		if back.Verdict != mirror[there.Verdict] || back.Vote != there.Reversed() || back.MoreRepeats != there.MoreRepeats {
			r.Fatalf("%s %+v, but swapped %s %+v", there.Verdict, there.Vote, back.Verdict, back.Vote)
		}
	})
}

func BenchmarkArms(b *testing.B) {
	for name, size := range map[string][2]int{"1000x10": {1000, 10}, "100000x1": {100_000, 1}, "100000x3": {100_000, 3}} {
		b.Run(name, func(b *testing.B) {
			rng := rand.New(rand.NewPCG(1, 2))
			var arms [2]evals.List
			for i := range 2 * size[0] * size[1] {
				arms[i%2] = append(arms[i%2], evals.Row{Case: fmt.Sprint("case-", i/2/size[1]), Scored: true, Score: stats.NewRatio(rng.Int64N(12), 11)})
			}
			for b.Loop() {
				mustCompare(b, arms[0], arms[1])
			}
		})
	}
}
