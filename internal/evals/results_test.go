package evals

import (
	"archive/zip"
	"cmp"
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
	"evolve/internal/files/stream"
	"evolve/schemas"
	"evolve/trials"
	"evolve/trials/stats"
)

func load(t testing.TB, opt Options, contents ...string) (*Set, error) {
	var paths []string
	for _, content := range contents {
		paths = append(paths, write(t, filepath.Join(t.TempDir(), "results"), content))
	}
	return Load(t.Context(), paths, opt)
}

func ids(set *Set) (all []contracts.Digest) {
	for r := range set.All() {
		all = append(all, r.ID())
	}
	slices.Sort(all)
	return all
}

func TestNames(t *testing.T) {
	for _, c := range [][3]string{ // name, slug, family
		{"claude-sonnet-4-20250514", "claude-sonnet-4-20250514", "claude-sonnet"},
		{"anthropic/claude-3-7-sonnet-latest", "anthropic-claude-3-7-sonnet-latest", "claude-sonnet"},
		{"bedrock:us.anthropic.claude-opus-4-v1:0", "bedrock-us.anthropic.claude-opus-4-v1-0", "claude-opus"},
		{"Opus[1m]", "opus-1m", "claude-opus"},
		{"openai:chat:gpt-4o-mini", "openai-chat-gpt-4o-mini", "gpt-mini"},
		{"gpt-5.2-codex", "gpt-5.2-codex", "gpt-codex"},
		{"Qwen/Qwen3-Coder-30B", "qwen-qwen3-coder-30b", "qwen-coder"},
		{"o3", "o3", "o3"},
		{"", "", "unknown"},
	} {
		if slug := Slug("model", c[0]); slug != c[1] || Family(slug) != c[2] || Family(c[0]) != c[2] {
			t.Errorf("%q: slug %q, family %q", c[0], slug, Family(slug))
		}
	}
	for _, private := range []string{"my own model", "/srv/m", "a/b/c/d", "https://host/v1", "run.py", "openai:sk-proj-abc"} {
		if slug := Slug("model", private); len(slug) != len("model-")+digestDigits || Family(slug) != slug {
			t.Errorf("%q is stored as %q, of the family %q", private, slug, Family(slug))
		}
	}
	if got := RuntimeFamily("claude-code-2.1.91"); got != "claude-code" {
		t.Errorf("runtime family %q", got)
	}
	if CaseID("cafe\u0301\u00a0menu") != CaseID("caf\u00e9 menu") || CaseID("a b") == CaseID("a-b") {
		t.Error("case ids do not follow what names look like")
	}
}

func FuzzNames(f *testing.F) {
	for _, seed := range []string{"1", "a b", "eu.ai", "7-8", "x.sk-1-ant-a", "openai:gpt-4o"} {
		f.Add(seed)
	}
	id := regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{1,63}$`)
	f.Fuzz(func(t *testing.T, name string) {
		if stored := CaseID(name); !schemas.Plain(stored) || CaseID(stored) != stored {
			t.Errorf("case id %q", stored)
		}
		for _, stored := range []string{cmp.Or(Slug("model", name), "none"), Family(name), RuntimeFamily(name)} {
			if !id.MatchString(stored) || schemas.Secret(stored) || Slug("model", stored) != stored {
				t.Errorf("%q cannot be stored", stored)
			}
		}
	})
}

func TestIdentityIgnoresSpelling(t *testing.T) {
	const clean = "case,arm,score,time\nfix bug,baseline,0.5,2026-03-14T10:00:00Z\n2,baseline,1,\n"
	want := ids(must(load(t, Options{}, clean)))
	wide := xunicode.UTF16(xunicode.LittleEndian, xunicode.UseBOM)
	for name, text := range map[string]string{
		"UTF-16":     must(wide.NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n"))),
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
	if both := ids(must(load(t, Options{}, other, clean))); len(slices.Compact(both)) != 4 || !slices.Contains(both, want[0]) {
		t.Error("a row's identity depends on the files beside it, or not on its file's content")
	}
}

func TestTimeWithoutZoneIsLocal(t *testing.T) {
	const table = "case,score,time\na,1,2026-03-14 10:00\n"
	defer func(zone *time.Location) { time.Local = zone }(time.Local)
	var rows []Row
	for _, hours := range []int{0, -8} {
		time.Local = time.FixedZone("", hours*3600)
		rows = slices.AppendSeq(rows, must(load(t, Options{}, table)).All())
	}
	if rows[1].Time.Sub(rows[0].Time) != 8*time.Hour || rows[0].ID() != rows[1].ID() {
		t.Errorf("times %v and %v, or the zone is part of the identity", rows[0].Time, rows[1].Time)
	}
}

func TestChoiceOfArms(t *testing.T) {
	table := func(arms string) *Set {
		text := "case,arm,repeat,score\n"
		for arm := range strings.SplitSeq(arms, " ") {
			text += fmt.Sprintf("a,%s,1,0\na,%[1]s,2,1\n", arm)
		}
		return must(load(t, Options{}, text))
	}
	repeat := func(n string) []Filter { return []Filter{must(ParseFilter("repeat=" + n))} }
	for _, c := range []struct {
		from, to string
		b, c     Choice
		want     string
	}{
		{from: "with_skill old_skill", want: "old_skill/2 with_skill/2"},
		{from: "New-Skill no_skill", want: "no_skill/2 new-skill/2"},
		{from: "x y", want: "the choices are x, y"},
		{from: "x y", b: Choice{Arm: "Y"}, want: "y/2 x/2"},
		{from: "x y", b: Choice{Arm: "z"}, want: `has no arm "z"`},
		{from: "old_skill without_skill new_skill", want: "do not say which is the baseline"},
		{from: "x", want: "a comparison needs two"},
		{from: "x", b: Choice{Where: repeat("1")}, c: Choice{Where: repeat("2..")}, want: "x/1 x/1"},
		{from: "with without", b: Choice{"without", repeat("1")}, c: Choice{"without", repeat("2")}, want: "without/1 without/1"},
		{from: "x", to: "y", want: "x/2 y/2"},
		{from: "x", to: "baseline candidate", want: "x/2 candidate/2"},
		{from: "with_skill without_skill", to: "with_skill", want: "any of them could be the baseline"},
	} {
		from := table(c.from)
		to := from
		if c.to != "" {
			to = table(c.to)
		}
		baseline, candidate, err := Pair(from, to, c.b, c.c)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%s/%d %s/%d", baseline.At(0).Arm, baseline.Len(), candidate.At(0).Arm, candidate.Len())
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%q against %q: %s, want %s", c.from, c.to, got, c.want)
		}
	}
	if rows := must(table("new_skill old_skill").One(Choice{})); rows.At(0).Arm != "old_skill" {
		t.Errorf("the one arm is %s", rows.At(0).Arm)
	}
	if _, err := must(load(t, Options{}, "case,score\na,\n")).One(Choice{}); !fault.Is(err, "no-results") {
		t.Errorf("an arm that was never graded: %v", err)
	}
}

func TestWriteTable(t *testing.T) {
	rows := []Row{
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
	back := slices.Collect(must(load(t, Options{}, out.String())).All())
	for i, want := range rows {
		got := back[i]
		if got.Case != CaseID(want.Label) || got.Scored != want.Scored || !got.Score.Equal(want.Score) || got.Error != want.Error || got.Repeat != want.Repeat ||
			got.Phase != want.Phase || got.CaseDigest != want.CaseDigest || !got.Time.Equal(want.Time) || (got.Cost == nil) != (want.Cost == nil) {
			t.Errorf("row %d came back as %s", i, spell(got))
		}
	}
}

// archive zips members, given as name and content in turn.
func archive(method uint16, members ...string) string {
	var out strings.Builder
	w := zip.NewWriter(&out)
	w.RegisterCompressor(zstd.ZipMethodWinZip, func(w io.Writer) (io.WriteCloser, error) { return frames{w}, nil })
	for pair := range slices.Chunk(members, 2) {
		member := must(w.CreateHeader(&zip.FileHeader{Name: pair[0], Method: method}))
		must(io.WriteString(member, pair[1][:len(pair[1])/2]))
		must(io.WriteString(member, pair[1][len(pair[1])/2:]))
	}
	must(0, w.Close())
	return out.String()
}

// frames makes a Zstandard frame of each write.
type frames struct{ io.Writer }

func (f frames) Close() error { return nil }

func (f frames) Write(p []byte) (int, error) {
	_, err := f.Writer.Write(must(zstd.NewWriter(nil)).EncodeAll(p, nil))
	return len(p), err
}

const inspectStart = `{"eval":{"task":"t","run_id":"r","model":"m1"}}`

func inspectSummary(id int, value string) string {
	return fmt.Sprintf(`{"id":%d,"epoch":1,"limit":"token","scores":{"s":{"value":%s}}}`, id, value)
}

func TestInspectArchive(t *testing.T) {
	for _, method := range []uint16{zip.Deflate, zstd.ZipMethodWinZip} {
		for name, c := range map[string]struct {
			members []string
			want    string
		}{
			"the last member of a name counts": {[]string{
				"summaries.json", "[" + inspectSummary(1, `"I"`) + "]",
				"samples/1_epoch_1.json", "never unpacked",
				"summaries.json", "[" + inspectSummary(1, `"C"`) + "," + inspectSummary(2, "NaN") + "]",
				"reductions.json", "[" + inspectSummary(3, "1") + "]",
				"header.json", `{"status":"success",` + inspectStart[1:],
			}, "t.1=1 t.2=ungraded"},
			"a stopped run has its journal": {[]string{
				"_journal/start.json", inspectStart,
				"_journal/summaries/1.json", "[" + inspectSummary(1, `"I"`) + "]",
				"_journal/summaries/2.json", "[" + inspectSummary(1, `"P"`) + "]",
				"samples/2_epoch_1.json", inspectSummary(2, "true"),
			}, "t.1=1/2 t.2=1 unfinished"},
		} {
			set := must(load(t, Options{}, archive(method, c.members...)))
			var got []string
			for r := range set.All() {
				got = append(got, r.Case+"="+cmp.Or(string(r.Error), r.Score.String()))
			}
			if strings.Contains(fmt.Sprint(set.Warnings), "did not finish") {
				got = append(got, "unfinished")
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("method %d, %s: %v", method, name, got)
			}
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
		"string":        {endless(`{"success":true,"promptIdx":0,"error":"`, "x"), "limit of 64 MiB"},
		"unknown value": {endless(`{"what":"`, "x"), "limit of 64 MiB"},
		"JSON nesting":  {endless(`{"case":"a","score":1,"x":`, "["), "nested deeper"},
		"CSV row":       {endless("case,score\n\"", "x\n"), "limit of 4 MiB"},
		"XML nesting":   {endless("<testsuite>", "<abc>"), "nested deeper"},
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
	rows := slices.Collect(must(load(t, Options{}, promptfooLog(500, 4))).All())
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
				must(Load(b.Context(), []string{"-"}, Options{Stdin: strings.NewReader(text)}))
			}
		})
	}
}
