package formats

import (
	"archive/zip"
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/klauspost/compress/zstd"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/dev/testenv"
	"evolve/schemas"
	"evolve/trials/stats"
)

// fuzzFormat gives a reader any bytes. It must refuse them, or give rows that
// the ledger can take and that all have identities of their own.
func fuzzFormat(f *testing.F, format, fixture string, seeds ...string) {
	for _, file := range fixtures(f)[testenv.Must(filepath.Abs(filepath.Join("testdata", fixture)))].Files {
		if !strings.HasPrefix(file.Name, "read ") {
			f.Add(file.Data)
		}
	}
	for _, seed := range append(seeds, "") {
		f.Add([]byte(seed))
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte) {
		path := "-"
		if looksLikeZip(data) {
			path = write(t, filepath.Join(dir, "log.eval"), string(data))
		}
		set, err := Load(t.Context(), []string{path}, Options{From: format, Stdin: bytes.NewReader(data)})
		if err != nil {
			if fault.From(err).Exit != fault.Refused {
				t.Fatalf("not a refusal: %v", err)
			}
			return
		}
		seen := map[contracts.Digest]bool{}
		for r := range set.All() {
			if r.Score.Sign() < 0 || r.Score.Cmp(stats.NewRatio(1, 1)) > 0 || !r.Scored && r.Error == "" || seen[r.ID()] || len(r.Run) != 64 {
				t.Fatalf("unsound row: %s", spell(r))
			}
			seen[r.ID()] = true
			for _, stored := range []string{r.Case, r.Model, r.Runtime, r.Symptom} {
				if stored != "" && !schemas.Plain(stored) {
					t.Fatalf("%q cannot be stored", stored)
				}
			}
			if _, err := json.Marshal([]any{r.Time, r.Tokens, r.Cost, r.Seconds}); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func FuzzRecognise(f *testing.F)     { fuzzFormat(f, "", "table.txtar", "<testsuite/>", inspectStart) }
func FuzzTable(f *testing.F)         { fuzzFormat(f, "table", "table.txtar") }
func FuzzPromptfoo(f *testing.F)     { fuzzFormat(f, "promptfoo", "promptfoo.txtar") }
func FuzzPluginEval(f *testing.F)    { fuzzFormat(f, "plugin-eval", "plugineval.txtar") }
func FuzzHarbor(f *testing.F)        { fuzzFormat(f, "harbor", "harbor.txtar") }
func FuzzTerminalBench(f *testing.F) { fuzzFormat(f, "terminal-bench", "harbor.txtar") }
func FuzzJUnit(f *testing.F)         { fuzzFormat(f, "junit", "junit.txtar", `<?xml version="1.1"?>`) }
func FuzzSkillCreator(f *testing.F)  { fuzzFormat(f, "skill-creator", "skillcreator.txtar") }
func FuzzShapes(f *testing.F)        { fuzzFormat(f, "skill-creator", "shapes.txtar") }
func FuzzWrappedTable(f *testing.F)  { fuzzFormat(f, "table", "columns.txtar") }
func FuzzDeepEval(f *testing.F)      { fuzzFormat(f, "deepeval", "othertools.txtar") }
func FuzzWaza(f *testing.F)          { fuzzFormat(f, "waza", "othertools.txtar") }
func FuzzVally(f *testing.F)         { fuzzFormat(f, "vally", "othertools.txtar") }

func FuzzInspect(f *testing.F) {
	members := []string{"header.json", inspectStart, "summaries.json", "[" + inspectSummary(1, "1") + "]"}
	fuzzFormat(f, "inspect", "inspect.txtar", archive(zip.Store, members...), archive(zstd.ZipMethodWinZip, members...))
}
