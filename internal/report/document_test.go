package report

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/go-json-experiment/json"
	"pgregory.net/rapid"

	"evolve/contracts"
	_ "evolve/internal/dev/seeded"
	"evolve/internal/dev/testenv"
	"evolve/internal/evals"
	"evolve/internal/evals/compare"
	"evolve/internal/state"
	"evolve/internal/text/plain"
	"evolve/patterns"
	"evolve/trials"
	"evolve/trials/stats"
)

// losing compares arms in which every named case fell, under a model of its name.
func losing(t testing.TB, cases ...string) compare.Comparison {
	var baseline, candidate evals.List
	for i, label := range cases {
		row := evals.Row{Case: fmt.Sprint(i), Label: label, Scored: true, Model: "other"}
		candidate = append(candidate, row)
		row.Score, row.Model = stats.NewRatio(1, 1), label
		baseline = append(baseline, row)
	}
	c, err := compare.Arms(baseline, candidate, compare.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestNamesStayText(t *testing.T) {
	tags := regexp.MustCompile(`<[^ >]*`)
	pages := func(text string) []string {
		d := Comparison(losing(t, text), text, text, text)
		return []string{d.HTML(), testenv.AsOnGitHub(t, d.Markdown()), d.Text()}
	}
	harmless := pages("x")
	pieces := rapid.SampledFrom([]string{
		"<script>", "</code>", "</title>", `"`, "`", "``", "|", `\`, "*", "_", "\n", " ", "@someone", "&amp;", "%s", "%v",
		"![a](https://example.com/a)", "-->", "\x1b[2J", "\u202e", "案",
	})
	rapid.Check(t, func(r *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 1, 4).Draw(r, "name"), "") + "x"
		got := pages(text)
		for i, page := range got[:2] {
			if !slices.Equal(tags.FindAllString(page, -1), tags.FindAllString(harmless[i], -1)) {
				r.Fatalf("the name changed the markup:\n%s", page)
			}
			if !strings.Contains(html.UnescapeString(page), ">"+plain.Safe(text)+"</code>") {
				r.Fatalf("the name is not shown as it is:\n%s", page)
			}
		}
		const ownLine = 1 // in the chart, which a wide name gets
		if strings.Count(got[2], "\n") > strings.Count(harmless[2], "\n")+ownLine || strings.ContainsFunc(got[2], func(c rune) bool { return c != '\n' && !unicode.IsGraphic(c) }) {
			r.Fatalf("the name reached the terminal raw: %q", got[2])
		}
	})
}

func TestPageStandsAlone(t *testing.T) {
	page := Comparison(losing(t, "a", "b"), "old", "new").HTML()
	if found := regexp.MustCompile(`(?i)<script|src=|url\(|@import|https?:|style=|%!`).FindString(page); found != "" {
		t.Errorf("the page holds %q", found)
	}
	sum := sha256.Sum256([]byte(regexp.MustCompile(`(?s)<style>(.*)</style>`).FindStringSubmatch(page)[1]))
	mustContain(t, page, "default-src 'none'", "'sha256-"+base64.StdEncoding.EncodeToString(sum[:])+"'", "prefers-color-scheme: dark")
}

func TestEverySavedReportStartsWithTheMark(t *testing.T) {
	c := losing(t, "a")
	d := Comparison(c, "old", "new")
	quick, _ := json.Marshal(NewComparisonJSON(c, "old", "new", nil))
	whole, _ := json.Marshal(RunReport{}.JSON())
	for _, file := range []string{d.Text(), d.Markdown(), d.HTML(), string(quick), string(whole)} {
		mustContain(t, file[:MarkWithin], Mark)
	}
}

// hugeRun is far larger than any run that people make, with the longest names.
func hugeRun(t testing.TB) RunReport {
	long := func(kind string, i int) string { return fmt.Sprintf("%s-%s%d", kind, strings.Repeat("x", 90), i) }
	r := RunReport{}
	r.PatternCount = 20_000
	r.Receipts, r.Run.Run, r.Head.Hash[0] = 1_000_000, long("run", 0), 0xab
	for i := range 20_000 {
		r.Patterns = append(r.Patterns, patterns.Pattern{ID: fmt.Sprint("pattern-", i), Signature: patterns.Signature{Symptom: long("symptom", i)}})
		r.Timeline = append(r.Timeline, state.Stamp{Kind: "compile"})
	}
	a := assess(t, 1, strings.Repeat("w", 1000)+" === "+strings.Repeat("l", 1000), trials.Outside{})
	for i := range a.Cases {
		a.Cases[i].ID = long("case", i)
	}
	for i := range 100 {
		c := state.CandidateView{Assessment: a, Recorded: true}
		c.ID, c.Digest = long("candidate", i), contracts.Sum(nil)
		r.Candidates, r.Attempts = append(r.Candidates, c), append(r.Attempts, state.AttemptView{})
		r.Attempts[i].Candidate, r.Attempts[i].Plan.Plan = c.Candidate, a.Plan
	}
	return r
}

func TestReportsStaySmall(t *testing.T) {
	var cases []string
	for i := range 300 {
		cases = append(cases, fmt.Sprint(i, strings.Repeat("𝒳`", 500)))
	}
	run := hugeRun(t)
	whole := run.Document()
	for title, d := range map[string]Document{"run": whole, "comparison": Comparison(losing(t, cases...), "old", "new", cases...)} {
		markdown, page, text := d.Markdown(), d.HTML(), d.Text()
		if len(markdown) > 65_536 || len(page) > 5<<20 || len(text) > 100_000 {
			t.Errorf("%s: %d bytes of Markdown, %d of HTML, %d of text", title, len(markdown), len(page), len(text))
		}
		mustContain(t, markdown, "release_authority=false", " more")
	}
	whole.body = slices.Repeat(whole.body, 3)
	if cut := whole.Markdown(); len(cut) > 65_536 || !strings.Contains(cut, "does not fit a comment") || !strings.Contains(cut, "the head: `ab00") {
		t.Errorf("a report cut to %d bytes ends:\n%s", len(cut), cut[len(cut)-500:])
	}
	if j := run.JSON(); len(j.Patterns)+j.PatternsOmitted != 20_000 || len(j.Patterns) != maxPatterns {
		t.Errorf("%d patterns listed, %d omitted", len(j.Patterns), j.PatternsOmitted)
	}
}

func TestTrack(t *testing.T) {
	for want, scores := range map[string][2]int64{
		"○───────────────────●": {0, 20},
		"●───────────────────○": {20, 0},
		"··········●··········": {10, 10},
		"···················○●": {19, 20},
	} {
		pair := trials.Pair{Baseline: stats.NewRatio(scores[0], 20), Candidate: stats.NewRatio(scores[1], 20)}
		if got := track(unpainted, newPoint("", pair, []trials.Pair{pair})); got != want {
			t.Errorf("%v: %s, want %s", scores, got, want)
		}
	}
}

func BenchmarkHugeRun(b *testing.B) {
	r := hugeRun(b)
	for b.Loop() {
		r.Document().HTML()
	}
}
