package formats

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	xunicode "golang.org/x/text/encoding/unicode"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/dev/testenv"
	"evolve/internal/evals"
	"evolve/internal/files/stream"
	"evolve/trials"
	"evolve/trials/stats"
)

func load(t testing.TB, opt Options, contents ...string) (*evals.Set, error) {
	var paths []string
	for _, content := range contents {
		paths = append(paths, write(t, filepath.Join(t.TempDir(), "results"), content))
	}
	return Load(t.Context(), paths, opt)
}

func ids(set *evals.Set) (all []contracts.Digest) {
	for r := range set.All() {
		all = append(all, r.ID())
	}
	slices.Sort(all)
	return all
}

func TestIdentityIgnoresSpelling(t *testing.T) {
	const clean = "case,arm,score,time\nfix bug,baseline,0.5,2026-03-14T10:00:00Z\n2,baseline,1,\n"
	want := ids(testenv.Must(load(t, Options{}, clean)))
	wide := xunicode.UTF16(xunicode.LittleEndian, xunicode.UseBOM)
	for name, text := range map[string]string{
		"UTF-16":     testenv.Must(wide.NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n"))),
		"BOM and CR": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r"),
		"rearranged": "sep=;\nNote; SCORE; Time; Arm; Case\nx; 100%; ; Baseline.; 2.0\ny; 0,5; 2026-03-14 15:30:00+05:30; baseline; fix\u00a0bug\n",
		"Markdown":   "| case | arm | score | time |\n|---|---|---|---|\n| fix bug | baseline | 1/2 | 1773482400 |\n| 2 | baseline | yes | |\n",
		"JSON":       `[{"case":2,"arm":"baseline","passed":true},{"case":"fix bug","arm":"baseline","passed":3,"total":6,"time":"2026-03-14T10:00Z"}]`,
	} {
		set, err := load(t, Options{Model: "gpt-5", Columns: []string{"note"}}, text)
		if err != nil || !slices.Equal(ids(set), want) {
			t.Errorf("%s: other rows, or %v", name, err)
		}
	}
	other := strings.Replace(clean, "0.5", "0.6", 1)
	if both := ids(testenv.Must(load(t, Options{}, other, clean))); len(slices.Compact(both)) != 4 || !slices.Contains(both, want[0]) {
		t.Error("a row's identity depends on the files beside it, or not on its file's content")
	}
}

func TestTimeWithoutZoneIsLocal(t *testing.T) {
	const table = "case,score,time\na,1,2026-03-14 10:00\n"
	defer func(zone *time.Location) { time.Local = zone }(time.Local)
	var rows []evals.Row
	for _, hours := range []int{0, -8} {
		time.Local = time.FixedZone("", hours*3600)
		rows = slices.AppendSeq(rows, testenv.Must(load(t, Options{}, table)).All())
	}
	if rows[1].Time.Sub(rows[0].Time) != 8*time.Hour || rows[0].ID() != rows[1].ID() {
		t.Errorf("times %v and %v, or the zone is part of the identity", rows[0].Time, rows[1].Time)
	}
}

func TestWriteTable(t *testing.T) {
	rows := []evals.Row{
		{Label: "=HYPERLINK(1)", Arm: "@arm", Repeat: 2, Score: stats.NewRatio(1, 3), Scored: true, Cost: new(0.0)},
		{Label: `say "hi", twice`, Repeat: 1, Error: trials.RateLimit, Phase: "initial", CaseDigest: contracts.Sum(nil), Time: time.Unix(1_800_000_000, 0)},
	}
	var out strings.Builder
	if err := WriteTable(&out, rows); err != nil {
		t.Fatal(err)
	}
	if regexp.MustCompile(`(?m)(^|,)"?[=@+-]`).MatchString(out.String()) {
		t.Errorf("a cell is a formula:\n%s", &out)
	}
	back := slices.Collect(testenv.Must(load(t, Options{}, out.String())).All())
	for i, want := range rows {
		got := back[i]
		if got.Case != evals.CaseID(want.Label) || got.Scored != want.Scored || !got.Score.Equal(want.Score) || got.Error != want.Error || got.Repeat != want.Repeat ||
			got.Phase != want.Phase || got.CaseDigest != want.CaseDigest || !got.Time.Equal(want.Time) || (got.Cost == nil) != (want.Cost == nil) {
			t.Errorf("row %d came back as %s", i, spell(got))
		}
	}
}

// endless is start and then filler for ever, so only a refusal can end a test that reads it.
func endless(start, filler string) io.Reader {
	block := []byte(strings.Repeat(filler, 1024/len(filler)))
	return io.MultiReader(strings.NewReader(start), stream.ReaderFunc(func(p []byte) (int, error) { return copy(p, block), nil }))
}

func TestLimits(t *testing.T) {
	for name, c := range map[string]struct {
		input io.Reader
		want  string
	}{
		"string":         {endless(`{"success":true,"promptIdx":0,"error":"`, "x"), "limit of 64 MiB"},
		"unknown value":  {endless(`{"what":"`, "x"), "limit of 64 MiB"},
		"JSON nesting":   {endless(`{"case":"a","score":1,"x":`, "["), "nested deeper"},
		"CSV row":        {endless("case,score\n\"", "x\n"), "limit of 4 MiB"},
		"XML attributes": {endless("<testsuite><testcase", ` a="b>" `), "limit of 10000 attributes"},
		"CSV cells":      {endless("case,score\na,1", ","), "separators"},
		"short rows":     {endless("case,score\n", "a,1\n"), "under 16 bytes"},
		"wide row":       {strings.NewReader(`{"cases":[{"arms":{"with":[` + strings.Repeat("{},", stream.MaxKept)), "limit of 100000 values"},
		"wide benchmark": {endless(`{"runs":[{"configuration":"a","result":{}},`, "{}, "), "limit of 50000 values"},
		"long benchmark": {endless(`{"runs":[{"configuration":"a","result":{}},`, "[1,2,3,4,5,6,7,8,9,10,11,12,13],"), "limit of 500000 values"},
		"wide run":       {endless(`{"runs":[{"eval_id":1,"configuration":"a","result":{}},{"checks":[`, "{}, "), "limit of 50000 values"},
		"held runs":      {endless(`{"task_name":"a","trial_name":"b"}`, `{"task_name":12}`), "limit of 200000 runs"},
		"XML nesting":    {endless("<testsuite>", "<abc>"), "nested deeper"},
	} {
		if _, err := Load(t.Context(), []string{"-"}, Options{Stdin: c.input}); fault.From(err).Exit != fault.Refused || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v", name, err)
		}
	}
	bomb := archive(zstd.ZipMethodWinZip, "header.json", inspectStart, "summaries.json", strings.Repeat(" ", 70<<20))
	if _, err := load(t, Options{}, bomb); !fault.Is(err, "input-too-large") {
		t.Errorf("zip bomb: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	opt := Options{Stdin: endless("case,score\n", "a,1\n"), Progress: func(int64) { cancel() }}
	if _, err := Load(ctx, []string{"-"}, opt); !errors.Is(err, context.Canceled) {
		t.Errorf("after an interrupt: %v", err)
	}
}

func promptfooLog(cases, repeats int) string {
	var text strings.Builder
	for i := cases*repeats - 1; i >= 0; i-- {
		fmt.Fprintf(&text, `{"testIdx":%d,"promptIdx":0,"provider":{"id":"echo"},"testCase":{"vars":{"n":%d}},"success":true,"score":%g,"response":{"output":%q}}`+"\n",
			i, i/repeats, float64(i%repeats)/float64(repeats), strings.Repeat("some words\n", 150))
	}
	return text.String()
}

func TestRepeatOrderAcrossBatches(t *testing.T) {
	rows := slices.Collect(testenv.Must(load(t, Options{}, promptfooLog(500, 4))).All())
	for i, r := range rows {
		if r.Repeat != i%4+1 || !r.Score.Equal(stats.NewRatio(int64(i%4), 4)) || r.Case != rows[i-i%4].Case {
			t.Fatalf("row %d is %s", i, spell(r))
		}
	}
	if len(rows) != 2000 {
		t.Errorf("%d rows", len(rows))
	}
}

func BenchmarkLoad(b *testing.B) {
	table, junit := "case,arm,repeat,score,seconds\n", ""
	for i := range 5000 {
		table += fmt.Sprintf("case-%d,baseline,%d,0.%d,1.5\n", i/5, i%5, i%100)
		junit += fmt.Sprintf(`<testcase classname="suite" name="case%d" time="1.5"/>`, i)
	}
	for name, text := range map[string]string{"promptfoo": promptfooLog(2000, 3), "table": table, "junit": "<testsuite>" + junit + "</testsuite>"} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				testenv.Must(Load(b.Context(), []string{"-"}, Options{Stdin: strings.NewReader(text)}))
			}
		})
	}
}

func TestABenchmarkAsDocumentedMayHaveMoreRunsThanAnyListHolds(t *testing.T) {
	const runs = maxInside + 2
	var text strings.Builder
	for i := range runs {
		fmt.Fprintf(&text, `,{"eval_id":%d,"configuration":"with_skill","result":{"passed":1,"total":2},`, i/2)
		fmt.Fprint(&text, `"expectations":[{"text":"a","passed":true},{"text":"b","passed":false}]}`)
	}
	set := testenv.Must(load(t, Options{}, `{"runs":[`+text.String()[1:]+`],"metadata":{"executor_model":"m1"}}`))
	sum := testenv.Must(set.Summary(evals.Choice{}, evals.PassMark{}))
	if sum.Rows != runs || sum.Cases != runs/2 || *sum.Mean != 0.5 || sum.Models[0] != "m1" {
		t.Errorf("%+v", sum)
	}
}
