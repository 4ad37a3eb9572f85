package compare

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"evolve/contracts/fault"
	"evolve/internal/dev/testenv"
	"evolve/internal/evals"
	"evolve/internal/evals/formats"
	"evolve/trials"
	"evolve/trials/stats"
)

// arm reads "a:1,0 b:timeout" as two runs of case a and an unscored run of b.
func arm(text string) (rows evals.List) {
	for _, field := range strings.Fields(text) {
		name, runs, _ := strings.Cut(field, ":")
		for run := range strings.SplitSeq(runs, ",") {
			row := evals.Row{Case: name}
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

func mustCompare(t testing.TB, baseline, candidate evals.List) Comparison {
	t.Helper()
	c, err := Arms(baseline, candidate, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestVerdict(t *testing.T) {
	for title, tc := range map[string]struct {
		baseline, candidate string
		verdict             Verdict
		vote                [3]int
	}{
		"four wins":                {"a:0 b:0 c:0 d:0", "a:1 b:1 c:1 d:1", Better, [3]int{4, 0, 0}},
		"three are never enough":   {"a:0,0,0 b:0,0,0 c:0,0,0", "a:1,1,1 b:1,1,1 c:1,1,1", Unclear, [3]int{3, 0, 0}},
		"four losses":              {"a:1 b:1 c:1 d:1", "a:0 b:0 c:0 d:0", Worse, [3]int{0, 4, 0}},
		"the mean must agree":      {"a:0 b:0 c:0 d:0 e:0 f:0 g:1", "a:.1 b:.1 c:.1 d:.1 e:.1 f:.1 g:0", Unclear, [3]int{6, 1, 0}},
		"floats tie exactly":       {"a:.1,.2,.3", "a:.3,.2,.1", Unclear, [3]int{0, 0, 1}},
		"no score never helps":     {"a:timeout b:1 c:crash,0", "a:1 b:timeout c:1,0", Unclear, [3]int{0, 1, 2}},
		"the infrastructure fails": {"a:1,0 b:auth", "a:rate-limit,1 b:1", Unclear, [3]int{1, 0, 0}},
		"spare runs do not count":  {"a:0", "a:0,1,1", Unclear, [3]int{0, 0, 1}},
	} {
		c := mustCompare(t, arm(tc.baseline), arm(tc.candidate))
		if got := [3]int{c.Wins, c.Losses, c.Ties}; c.Verdict != tc.verdict || got != tc.vote {
			t.Errorf("%s: %s %v, want %s %v", title, c.Verdict, got, tc.verdict, tc.vote)
		}
	}
}

func TestCasesAndCaveats(t *testing.T) {
	baseline := arm("edited:0 cached:0 old:1 fell:1,1,1 lost:auth wobbly:1,0 limited:1,rate-limit")
	candidate := arm("edited:1 cached:1 new:1 fell:timeout,0 lost:1 wobbly:1,1 limited:1,1")
	baseline[0].CaseDigest, candidate[0].CaseDigest = "aa", "bb"
	baseline[1].Cached, baseline[1].Tokens, candidate[1].Tokens = true, new(0.0), new(90.0)
	baseline[1].Model, candidate[1].Model = "small", "large"
	c := mustCompare(t, baseline, candidate)
	got := [][]string{c.Named(Changed), c.Named(BaselineOnly), c.Named(CandidateOnly), c.Named(Unscored), c.Named(Loss), c.Flaky()}
	if want := [][]string{{"edited"}, {"old"}, {"new"}, {"lost"}, {"fell"}, {"wobbly"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("cases %v, want %v", got, want)
	}
	want := Caveats{Pairs: 6, SpareRows: 1, MissingPairs: 2, UnscoredCandidate: 1, CachedBaseline: 1, Models: Mismatch{1, "small", "large"}}
	if c.Caveats != want || c.Usage.Tokens.Pairs != 0 {
		t.Errorf("caveats %+v and usage %+v, want %+v and none", c.Caveats, c.Usage, want)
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
	for _, arms := range [][2]string{{"a:1", "b:1"}, {"a:auth", "a:1"}, {"", ""}} {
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
		if back.Verdict != mirror[there.Verdict] || back.Vote != there.Reversed() || back.MoreCases() != there.MoreCases() {
			r.Fatalf("%s %+v, but swapped %s %+v", there.Verdict, there.Vote, back.Verdict, back.Vote)
		}
	})
}

func TestLargeVotesStayAccurate(t *testing.T) {
	for _, lead := range []int{0, 20, 50, 77, 150} {
		v := stats.Vote{Wins: maxExact/2 + 1 + lead, Losses: maxExact/2 - lead}
		if got, want := pValue(v).Float(), v.P().Float(); math.Abs(got-want) > 1e-5 {
			t.Errorf("%+v: p is %g, exactly %g", v, got, want)
		}
	}
}

func TestRealReruns(t *testing.T) {
	set, err := formats.Load(t.Context(), []string{testenv.Shared(t, "samples/reruns/gke.tsv")}, formats.Options{})
	if err != nil {
		t.Fatal(err)
	}
	runs := map[evals.Role]map[int]evals.List{evals.Baseline: {}, evals.Candidate: {}}
	for r := range set.All() {
		byRun := runs[evals.RoleOf(r.Arm)]
		byRun[r.Repeat] = append(byRun[r.Repeat], r)
	}
	same, falselyBetter, better := 0, 0, 0
	for i, baseline := range runs[evals.Baseline] {
		for j, rerun := range runs[evals.Baseline] {
			if i == j {
				continue
			}
			if same++; mustCompare(t, baseline, rerun).Verdict == Better {
				falselyBetter++
			}
		}
		if mustCompare(t, baseline, runs[evals.Candidate][i]).Verdict == Better {
			better++
		}
	}
	t.Logf("BETTER in %d of %d pairs of no-skill runs, and in %d runs with the skill", falselyBetter, same, better)
	if same != 380 || 16*falselyBetter > same || better != 20 {
		t.Error("want at most 1 in 16 of 380, and all 20")
	}
}

func BenchmarkArms(b *testing.B) {
	var arms [2]evals.List
	for i := range 200_000 {
		arms[i%2] = append(arms[i%2], evals.Row{Case: fmt.Sprint("case-", i/10), Scored: true, Score: stats.NewRatio(int64(i*i/7%12), 11)})
	}
	for b.Loop() {
		mustCompare(b, arms[0], arms[1])
	}
}
