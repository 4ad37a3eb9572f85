package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"evolve/internal/cli"
	"evolve/internal/dev/testenv"
)

// marker stands in every field of free text. It has the shape of a harmless
// identifier, so no screen stops it: only not reading the field does.
const marker = "plantedmarker"

// A fakeTool writes synthetic results in one format. In its texts, MARK is the
// marker, RUN names the run, NOW is the time, and ROWS, CASE, SCORE and PASSED
// are what they say. Without a path for each row, the rows fill one file.
// An error is in «», and the first case has none, since an arm of errors is refused.
type fakeTool struct {
	file, document string
	rowFiles       map[string]string
	row, separator string
}

const (
	promptfooRow = `{"testIdx":CASE,"promptIdx":0,"provider":{"id":"exec:MARK","label":"MARK","config":{"key":"MARK"}},"prompt":{"raw":"MARK","label":"MARK"},` +
		`"vars":{"MARK":"MARK"},"testCase":{"description":"MARKCASE","vars":{"MARK":"MARK"},"assert":[{"value":"MARK"}],"metadata":{"note":"MARK"}},` +
		`"success":PASSED,"score":SCORE,"latencyMs":RUN,"error":"MARK","namedScores":{"MARK":1},"gradingResult":{"reason":"MARK"},"response":{"output":"MARK"}}`
	inspectHeader = `"status":"success","eval":{"task":"sums","run_id":"MARKRUN","created":"NOW","model":"openai/gpt-5","solver":"MARK","task_file":"MARK","task_args":{"a":"MARK"}}`
	inspectSample = `{"id":CASE,"epoch":1,"input":"MARK","target":"MARK","metadata":{"a":"MARK"},«"error":{"message":"MARK"},»"limit":"MARK",` +
		`"scores":{"MARK":{"value":SCORE,"answer":"MARK","explanation":"MARK"}},"model_usage":{"MARK":{"total_tokens":1}}}`
	expectation = `"expectations":[{"text":"says MARK","passed":PASSED,"evidence":"MARK"}]`
)

var fakeTools = map[string]fakeTool{
	"table": {file: "MARK.csv", document: "case,score,run,arm,error,model,symptom,MARK\nROWS", separator: "\n",
		row: "about MARK CASE,SCORE,MARKRUN,MARK,«MARK»,/opt/MARK,a MARK,MARK"},
	"promptfoo":       {file: "MARK.json", document: `{"evalId":"MARKRUN","results":{"version":3,"timestamp":"NOW","results":[ROWS]},"config":{"a":"MARK"}}`, row: promptfooRow, separator: ","},
	"promptfoo lines": {file: "MARK.jsonl", document: "ROWS", row: promptfooRow, separator: "\n"},
	"inspect":         {file: "MARK.json", document: `{` + inspectHeader + `,"samples":[ROWS]}`, row: inspectSample, separator: ","},
	"inspect archive": {file: "MARK.eval", document: "[ROWS]", row: inspectSample, separator: ","},
	"junit": {file: "MARK.xml", document: `<testsuite name="MARK" hostname="MARK" timestamp="NOW"><properties><property name="a" value="MARK"/></properties>ROWS</testsuite>`,
		row: `<testcase classname="sums" name="tCASE" file="MARK" time="RUN"><PASSED message="MARK" type="MARK">MARK</PASSED><system-out>MARK</system-out></testcase>`},
	"plugin eval": {file: "aggregate-result.json", separator: ",",
		document: `{"schemaVersion":1,"claudeVersion":"2.1.300","startedAt":"NOW","partial":true,"partialReason":"MARK","suite":{"root":"MARK","plugins":[{"name":"MARK"}]},"cases":[ROWS]}`,
		row: `{"name":"cCASE","dir":"MARK","promptMarkdown":"MARK","graders":[{"name":"MARK"}],"arms":{"with":[{"score":SCORE,"passed":PASSED,«"error":"MARK",»` +
			`"tracePath":"MARK","graders":[{"name":"MARK","scored":false,"explanation":"MARK","evidence":"MARK"}]}]}}`},
	"terminal-bench": {file: "results.json", document: `{"id":"MARK","results":[ROWS]}`, separator: ",",
		row: `{"id":"MARKCASE","trial_name":"MARK.1-of-1.MARKRUN","task_id":"tCASE","instruction":"MARK","is_resolved":PASSED,«"failure_mode":"MARK",»"parser_results":{"tests/MARK.py::test":"passed"}}`},
	"harbor": {rowFiles: map[string]string{"MARKCASE/result.json": `{"id":"MARKCASE","task_name":"tCASE","trial_name":"MARK","trial_uri":"MARK","source":"MARK",` +
		`"task_id":{"path":"MARK"},"config":{"job_id":"MARKRUN","agent":{"import_path":"MARK","kwargs":{"a":"MARK"}}},"agent_info":{"name":"codex"},"started_at":"NOW",` +
		`"verifier_result":{"rewards":{"MARK":SCORE}}«,"exception_info":{"exception_type":"MARK","exception_message":"MARK","exception_traceback":"MARK"}»}`}},
	"benchmark": {file: "benchmark.json", document: `{"metadata":{"skill_name":"MARK","skill_path":"MARK","timestamp":"NOW"},"runs":[ROWS],"notes":["MARK"]}`, separator: ",",
		row: `{"eval_id":CASE,"eval_name":"MARK","configuration":"an arm of MARK","result":{},"notes":["MARK"],` + expectation + `}`},
	"workspace": {rowFiles: map[string]string{
		"eval-CASE-MARK/eval_metadata.json":          `{"eval_id":CASE,"eval_name":"MARK","prompt":"MARK","assertions":["MARK"]}`,
		"eval-CASE-MARK/an arm of MARK/grading.json": `{"claims":["MARK"],` + expectation + `}`,
		"eval-CASE-MARK/an arm of MARK/timing.json":  `{"duration_ms":RUN}`,
	}},
}

var anError = regexp.MustCompile(`«(.*)»`)

func plant(t *testing.T, path, text string) { testenv.Write(t, "", path, text) }

// run writes run number n of 13 cases into a new folder. The baseline passes only three.
func (f fakeTool) run(t *testing.T, n int, improved bool) string {
	dir, now := filepath.Join(t.TempDir(), marker), time.Now().Add(time.Duration(n)*30*time.Second)
	fill := strings.NewReplacer("MARK", marker, "RUN", strconv.Itoa(n), "NOW", now.Format(time.RFC3339)).Replace
	var rows []string
	for c := range 13 {
		score, passed := "0", "false"
		if improved || c < 3 {
			score, passed = "1", "true"
		}
		spell := strings.NewReplacer("CASE", strconv.Itoa(c), "SCORE", score, "<PASSED", "<"+map[string]string{"true": "note", "false": "failure"}[passed],
			"PASSED>", map[string]string{"true": "note", "false": "failure"}[passed]+">", "PASSED", passed).Replace
		row := func(text string) string {
			if c == 0 {
				return anError.ReplaceAllString(spell(text), "")
			}
			return anError.ReplaceAllString(spell(text), "$1")
		}
		rows = append(rows, row(f.row))
		for path, text := range f.rowFiles {
			plant(t, filepath.Join(dir, fill(row(path))), fill(row(text)))
		}
	}
	text := fill(strings.Replace(f.document, "ROWS", strings.Join(rows, f.separator), 1))
	if filepath.Ext(f.file) == ".eval" {
		text = zipped(t, map[string]string{"header.json": fill("{" + inspectHeader + "}"), "summaries.json": text})
	}
	if f.file != "" {
		plant(t, filepath.Join(dir, fill(f.file)), text)
	}
	return dir
}

func zipped(t *testing.T, members map[string]string) string {
	files, out := fstest.MapFS{}, new(strings.Builder)
	for name, text := range members {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	w := zip.NewWriter(out)
	if err := errors.Join(w.AddFS(files), w.Close()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

var markedTranscripts = []string{
	`{"type":"user","sessionId":"MARK","uuid":"MARK","cwd":"MARK","gitBranch":"MARK","version":"MARK","message":{"content":"MARK"}}
{"type":"assistant","sessionId":"MARK","message":{"id":"MARK","content":[{"type":"text","text":"MARK"},{"type":"tool_use","id":"a","name":"Skill","input":{"skill":"MARK:sums","args":"MARK"}},` +
		`{"type":"tool_use","id":"b","name":"Skill","input":{"skill":"MARK"}},{"type":"tool_use","id":"MARK","name":"MARK","input":{"command":"MARK"}}]}}
{"type":"user","sessionId":"MARK","toolUseResult":"MARK","message":{"content":[{"type":"tool_result","tool_use_id":"MARK","is_error":true,"content":"MARK"}]}}`,
	`{"timestamp":"MARK","type":"session_meta","payload":{"id":"MARK2","cwd":"MARK","originator":"MARK","cli_version":"MARK","model_provider":"MARK"}}
{"type":"response_item","payload":{"type":"function_call","name":"MARK","call_id":"MARK","arguments":"cat /MARK/sums/SKILL.md"}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"MARK","output":"Exit code: 1\nOutput:\nMARK"}}`,
}

// TestEveryFormatReachesADecision takes each format through the whole ledger,
// and then looks for the marker in every byte of the store.
func TestEveryFormatReachesADecision(t *testing.T) {
	for name, tool := range fakeTools {
		t.Run(name, func(t *testing.T) {
			work := testenv.TempDir(t)
			evolve := func(want string, args ...string) {
				t.Helper()
				var out strings.Builder
				if args[0] == "record" || args[0] == "ingest" {
					args = append(args, "--name", marker) // a benchmark names its skill so
				}
				args = append(args, "--json", "--state-root", filepath.Join(work, "store"))
				if cli.Run(t.Context(), program, &cli.Env{Stdout: &out, Stderr: &out}, args) != 0 || !strings.Contains(out.String(), want) {
					t.Fatalf("evolve %s: no %s in\n%s", args[0], want, &out)
				}
			}
			for _, version := range []string{"old", "new"} {
				plant(t, filepath.Join(work, version, "SKILL.md"), "---\nname: sums\ndescription: Adds up.\n---\n"+version)
			}
			for i, text := range markedTranscripts {
				plant(t, filepath.Join(work, marker, fmt.Sprint(marker, i, ".jsonl")), strings.ReplaceAll(text, "MARK", marker))
			}
			first, second := tool.run(t, 1, false), tool.run(t, 2, false)
			before, after := tool.run(t, 3, false), tool.run(t, 4, true)
			evolve(`"cases":13,"rows":26,"passed":6,"failed":20`, "results", first, second)
			evolve(`"verdict":"BETTER"`, "compare", "--baseline", first, "--baseline", second, "--candidate", after)
			evolve("INITIALIZED", "init", "--skill", filepath.Join(work, "old"), "--by", "me@laptop")
			evolve(`"ingested":13`, "ingest", "--results", first, "--by", "me@laptop")
			evolve(`"ingested":13`, "ingest", "--results", second, "--by", "nightly@ci")
			evolve(`"ingested":2`, "ingest", "--transcripts", filepath.Join(work, marker), "--by", "me@laptop")
			evolve("PATTERNS_COMPILED", "compile")
			evolve("CANDIDATE_REGISTERED", "register", "--skill", filepath.Join(work, "new"), "--by", "me@laptop")
			evolve("READY", "plan", "--results", first, second, "--repeats", "1")
			evolve("RECORDED", "record", "--phase", "initial", "--by", "nightly@ci", before, after)
			evolve("RECORDED", "record", "--phase", "confirmation", "--by", "nightly@ci", tool.run(t, 5, false), tool.run(t, 6, true))
			evolve(`"finding":"BETTER"`, "record", "--by", "nightly@ci", tool.run(t, 7, false), tool.run(t, 8, true))
			evolve("SHADOW_ACCEPTED", "decide")
			evolve("VALID", "validate")

			stored, _ := filepath.Glob(filepath.Join(work, "store", "*"))
			var all []byte
			for _, path := range stored {
				data, err := os.ReadFile(path)
				if err != nil {
					t.Fatal(err)
				}
				all = append(all, bytes.ToLower(data)...)
			}
			if !bytes.Contains(all, []byte("shadow_accepted")) || bytes.Contains(all, []byte(marker)) {
				t.Errorf("the store holds the marker, or %v is not the store", stored)
			}
		})
	}
}
