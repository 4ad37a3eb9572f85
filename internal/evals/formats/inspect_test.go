package formats

import (
	"archive/zip"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"evolve/internal/dev/testenv"
	"evolve/internal/evals"
)

// archive zips members, given as name and content in turn.
func archive(method uint16, members ...string) string {
	var out strings.Builder
	w := zip.NewWriter(&out)
	w.RegisterCompressor(zstd.ZipMethodWinZip, func(w io.Writer) (io.WriteCloser, error) { return frames{w}, nil })
	for pair := range slices.Chunk(members, 2) {
		member := testenv.Must(w.CreateHeader(&zip.FileHeader{Name: pair[0], Method: method}))
		testenv.Must(io.WriteString(member, pair[1][:len(pair[1])/2]))
		testenv.Must(io.WriteString(member, pair[1][len(pair[1])/2:]))
	}
	testenv.Must(0, w.Close())
	return out.String()
}

// frames makes a Zstandard frame of each write.
type frames struct{ io.Writer }

func (f frames) Close() error { return nil }

func (f frames) Write(p []byte) (int, error) {
	_, err := f.Writer.Write(testenv.Must(zstd.NewWriter(nil)).EncodeAll(p, nil))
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
				"samples/1_epoch_1.json", "damaged",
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
			set := testenv.Must(load(t, Options{}, archive(method, c.members...)))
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

// inspectFull returns a sample whose events are calls of a model, each with its use of the cache, or "scorer".
func inspectFull(id int, input string, events ...string) string {
	for i, event := range events {
		events[i] = fmt.Sprintf(`{"event":"model","input":[{"cache":"read"}],"cache":%q}`, event)
		if event == "scorer" {
			events[i] = `{"event":"span_begin","type":"scorer"}`
		}
	}
	return fmt.Sprintf(`{"id":%d,"epoch":1,"input":%s,"model_usage":{"m1":{"total_tokens":9}},"scores":{"s":{"value":1}},"events":[%s]}`,
		id, input, strings.Join(events, ","))
}

// bothLogs returns the rows of the samples as a .json log, and as a .eval file with these summaries.
func bothLogs(t *testing.T, summaries []string, samples ...string) (logs [2][]evals.Row) {
	members := []string{"header.json", inspectStart, "summaries.json", "[" + strings.Join(summaries, ",") + "]"}
	for i, sample := range samples {
		members = append(members, fmt.Sprintf("samples/%d_epoch_1.json", i), sample)
	}
	plain := `{"eval":{"task":"t"},"samples":[` + strings.Join(samples, ",") + "]}"
	for i, text := range []string{plain, archive(zip.Deflate, members...)} {
		logs[i] = slices.Collect(testenv.Must(load(t, Options{}, text)).All())
	}
	return logs
}

func TestInspectShowsRepliesFromItsCache(t *testing.T) {
	summaries := []string{inspectFull(0, `"q"`), inspectFull(1, `"q"`), inspectFull(2, `"q"`), inspectFull(3, `"q"`)}
	for _, rows := range bothLogs(t, summaries,
		inspectFull(0, `"q"`, "write"), inspectFull(1, `"q"`, "read", "scorer", ""),
		inspectFull(2, `"q"`, "write", "scorer", "read"), inspectFull(3, `"q"`, "read", "write"),
	) {
		for i, row := range rows {
			if row.Cached != (i == 1) {
				t.Errorf("%s: sample %d: cached is %t", row.File, i, row.Cached)
			}
		}
	}
}

func TestAllOfAnInspectInputIsItsContent(t *testing.T) {
	start := strings.Repeat("The same long instructions. ", 200)
	picture := `[{"role":"user","content":[{"type":"text","text":"Which?"},%s]}]`
	cut := strconv.Quote(start[:5120] + "...\n(content truncated)")
	logs := bothLogs(t,
		[]string{inspectFull(0, cut), inspectFull(1, cut), inspectFull(2, fmt.Sprintf(picture, `{"type":"text","text":"(Image)"}`))},
		inspectFull(0, strconv.Quote(start+"Add.")), inspectFull(1, strconv.Quote(start+"Subtract.")),
		inspectFull(2, fmt.Sprintf(picture, `{"type":"image","image":"a.png"}`)))
	if logs[0][0].Content == logs[0][1].Content {
		t.Error("two questions after the same instructions are one case")
	}
	for i, row := range logs[1] {
		if row.Content != logs[0][i].Content {
			t.Errorf("sample %d has another content in the archive", i)
		}
	}
}
