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

	readText        func(*sheet, *bufio.Reader, *Options) error
	readJSON        func(*sheet, *stream.JSON, *Options) error
	standsForFolder bool // it sums up the results that lie beside it
	partOfFolder    bool // only its place in a folder says what it is a result of
	strict          bool // no Python writes it, so it needs no search for NaN

	// A file that is often mistaken for results has advice in place of a reader.
	advice, code string
}

const toWorkspace = "point at the workspace's iteration folder, which holds a grading.json for each run"

var formats = sync.OnceValue(func() []format {
	return []format{
		{name: "junit", looks: looksLikeJUnit, readText: readJUnit},
		{name: "table", looks: func(head []byte) bool { _, ok := findHeader(head); return ok }, readText: readCSVTable},
		{name: "table", keys: []string{"case score", "case passed"}, weakKeys: []string{"case"}, readJSON: readJSONTable},
		{name: "inspect", looks: looksLikeZip, readText: readInspectArchive},
		{name: "inspect", keys: []string{"eval.task"}, readJSON: readInspectLog},
		{name: "promptfoo", readJSON: readPromptfoo, strict: true, keys: []string{
			"evalid results", "results.results", "results.prompts results.version",
			"results[].success results[].vars", "results[].success results[].testcase", "results[].promptidx",
		}, weakKeys: []string{"results version stats"}},
		{name: "promptfoo", readJSON: readPromptfooRows, strict: true, keys: []string{"success testcase", "success promptidx", "success vars prompt"}},
		{name: "plugin-eval", readJSON: readPluginEval, strict: true, keys: []string{"cases[].arms", "schemaversion claudeversion"}},
		{name: "harbor", readJSON: readHarborTrials, keys: []string{"task_name trial_name"}},
		{name: "harbor", standsForFolder: true, readJSON: readHarborJob, keys: []string{"n_total_trials"}},
		{name: "terminal-bench", readJSON: readTerminalBench, keys: []string{"results[].is_resolved", "n_resolved results"}},
		{name: "terminal-bench", readJSON: readTerminalBenchTrials, keys: []string{"is_resolved task_id"}},
		{name: "skill-creator", readJSON: readBenchmark, keys: []string{"runs[].configuration runs[].result"}},
		{name: "skill-creator", partOfFolder: true, readJSON: readGrading, weakKeys: []string{
			"expectations[].passed", "assertion_results[].passed", "assertions[].passed", "summary.passed summary.total summary.pass_rate",
		}},

		{name: "an agent's transcript, which holds no scores", code: "transcript",
			advice: "`evolve ingest --transcripts PATH` makes receipts of it",
			looks:  func(head []byte) bool { return bytes.HasPrefix(head, []byte(stream.ZstdMagic)) }, // as Codex keeps old ones
			keys:   []string{"type sessionid", "type parentuuid", "type leafuuid", "type payload timestamp", "type session_id", "type snapshot messageid", "type uuid message"}},
		{name: "a benchmark.json without the runs[].configuration and runs[].result that skill-creator documents", advice: toWorkspace,
			weakKeys: []string{"run_summary", "avg_pass_rate", "metadata.skill_name", "skill_name runs", "skill_name iteration", "with_skill without_skill", "summary.with_skill"}},
		{name: "skill-creator's description of evals, not their results", advice: toWorkspace, weakKeys: []string{"skill_name evals", "eval_id prompt"}},
		{name: "skill-creator's timing of a run, which has no score", advice: toWorkspace, weakKeys: []string{"total_tokens duration_ms", "total_duration_seconds"}},
		{name: "skill-creator's blind comparison, which names neither its case nor its arms", advice: toWorkspace,
			weakKeys: []string{"winner rubric", "comparison_summary"}},
	}
})
