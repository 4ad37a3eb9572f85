package formats

import (
	"bufio"
	"bytes"
	"sync"

	"evolve/internal/files/stream"
)

// A format is one kind of file: how to recognise it, and how to read it.
type format struct {
	name string

	looks    func(head []byte) bool // recognises all but JSON
	keys     []string               // recognises JSON: any one of these sets of keys
	weakKeys []string               // sets that other formats may have too
	fileName string                 // a word in the name of JSON that has no format's keys

	readText        func(*sheet, *bufio.Reader, *Options) error
	readJSON        func(*sheet, *stream.JSON, *Options) error
	standsForFolder bool // it sums up the results that lie beside it
	partOfFolder    bool // only its place in a folder says what it is a result of
	strict          bool // no Python writes it, so it needs no search for NaN

	// A file that is often mistaken for results has advice in place of a reader.
	advice, code string
}

const toWorkspace = "point at the workspace's iteration folder, which holds a grading.json for each run"

// The plain table is recognised by its columns, which the user may have renamed.
var (
	csvTable         = format{name: "table", readText: readCSVTable}
	plainJSONTable   = format{name: "table", readJSON: readJSONTable, keys: []string{"case score", "case passed"}}
	wrappedJSONTable = format{name: "table", readJSON: readWrappedTable}
)

var formats = sync.OnceValue(func() []format {
	return []format{
		{name: "junit", looks: looksLikeJUnit, readText: readJUnit},
		csvTable,
		plainJSONTable,
		{name: "inspect", looks: looksLikeZip, readText: readInspectArchive},
		{name: "inspect", keys: []string{"eval.task"}, readJSON: readInspectLog},
		{name: "promptfoo", readJSON: readPromptfoo, strict: true, keys: []string{
			"evalid results", "results.results", "results.prompts results.version",
			"results[].success results[].vars", "results[].success results[].testcase", "results[].promptidx",
		}, weakKeys: []string{"results version stats"}},
		{name: "promptfoo", readJSON: readPromptfooRows, strict: true, keys: []string{"success testcase", "success promptidx", "success vars prompt"}},
		{name: "promptfoo", looks: looksLikePromptfooCSV, readText: readPromptfooCSV},
		{name: "deepeval", readJSON: readDeepEval, keys: []string{
			"testrundata.testcases", "testcases[].metricsdata", "testcases[].metricsmetadata", "test_results[].metrics_data",
			"testcases conversationaltestcases",
		}},
		{name: "waza", readJSON: readWaza, strict: true, keys: []string{"tasks[].test_id tasks[].runs"}},
		{name: "vally", readJSON: readVally, strict: true, keys: []string{"type itemid evalname", "graderesult trajectory", "graderesult stimulus"}},
		{name: "plugin-eval", readJSON: readPluginEval, strict: true, keys: []string{"cases[].arms", "schemaversion claudeversion"}},
		{name: "harbor", readJSON: readHarborTrials, keys: []string{"task_name trial_name"}},
		{name: "harbor", standsForFolder: true, readJSON: readHarborJob, keys: []string{"n_total_trials"}},
		{name: "terminal-bench", readJSON: readTerminalBench, keys: []string{"results[].is_resolved", "n_resolved results"}},
		{name: "terminal-bench", readJSON: readTerminalBenchTrials, keys: []string{"is_resolved task_id"}},
		{name: "skill-creator", fileName: "benchmark", readJSON: readBenchmark, keys: []string{"runs[].configuration runs[].result"}, weakKeys: []string{
			"run_summary", "avg_pass_rate", "skill_name", "*.skill_name", "with_skill without_skill", "*.with_skill", "*.old_skill",
			"*.eval_id", "eval_id configuration",
		}},
		{name: "skill-creator", fileName: "grading", partOfFolder: true, readJSON: readGrading, weakKeys: []string{
			"expectations[].passed", "assertion_results[].passed", "assertions[].passed", "summary.passed summary.total summary.pass_rate",
		}},

		{name: "an agent's transcript, which holds no scores", code: "transcript",
			advice: "`evolve ingest --transcripts PATH` makes receipts of it",
			looks:  func(head []byte) bool { return bytes.HasPrefix(head, []byte(stream.ZstdMagic)) }, // as Codex keeps old ones
			keys: []string{
				"type sessionid", "type parentuuid", "type leafuuid", "type payload timestamp",
				"type session_id", "type snapshot messageid", "type uuid message",
			}},
		{name: "skill-creator's description of evals, not their results", advice: toWorkspace, weakKeys: []string{"eval_id prompt"}},
		{name: "skill-creator's timing of a run, which has no score", advice: toWorkspace,
			weakKeys: []string{"total_tokens duration_ms", "total_duration_seconds"}},
		{name: "skill-creator's blind comparison, which names neither its case nor its arms", advice: toWorkspace,
			weakKeys: []string{"winner rubric", "comparison_summary"}},
	}
})
