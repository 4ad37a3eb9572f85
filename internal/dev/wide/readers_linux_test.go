package wide

import (
	"strings"

	"evolve/internal/daemon/load"
)

// A reader is a command, and a wide file for it to read. In the file's text, «PART»
// is PART repeated up to the test's size, «PART×N» at most N times, and № a count.
type reader struct {
	name, file, text string
	before, command  string // shell commands; only the second is measured
}

// shapes are ways to fill a list. The second stays just under the limit on objects.
var shapes = map[string]string{
	"empty objects":       `«{},»{}`,
	"fewer empty objects": `«{},×300000»{}`,
	"numbers":             `«№,»0`,
	"keys":                `{«"k№":0,×240000»"k":0}`,
}

// jsonReaders makes a reader for each shape, in place of the … in r's text.
func jsonReaders(r reader) (all []reader) {
	for name, shape := range shapes {
		shaped := r
		shaped.name, shaped.text = r.name+"/"+name, strings.Replace(r.text, "…", shape, 1)
		all = append(all, shaped)
	}
	return all
}

const (
	openRun   = "evolve init --contract contract.json"
	sealTrial = "evolve trial create-packet --spec spec.json --packet-out packet.json --sealed-out sealed.json"
	tryOn     = "evolve-lab try notes --against none --harness command --evals "
	zeros     = "0000000000000000000000000000000000000000000000000000000000000000"
	skill     = "---\nname: notes\ndescription: Writes release notes. Use when asked for them.\n---\n# Notes\n"
	output    = `{"skill_name":"notes","status":"success","timestamp":"2026-01-01T00:00:00Z","output":{"data":{"rows":[…]}}}`
)

// smallFiles are beside every wide one.
func smallFiles() map[string]string {
	return map[string]string{
		"contract.json":  string(load.Contract("run-wide")),
		"notes/SKILL.md": skill,
		"output.json":    strings.Replace(output, "…", "", 1),
		"rows.json":      `{"properties":{"output":{"properties":{"data":{"additionalProperties":{"items":{"type":"object","required":["a","b"],"additionalProperties":false}}}}}}}`,
		"spec.json": `{"trial_id":"wide","target_skill":"notes","condition_sha256":"` + zeros + `",` +
			`"baseline_proposer":{"actor_id":"me","provider_lineage":"laptop"},"candidate_proposer":{"actor_id":"me","provider_lineage":"laptop"},` +
			`"cases":[{"case_id":"a","case_type":"comprehension","prompt":"p","expected_behavior":"e","baseline_answer":"b","candidate_answer":"c"}]}`,
	}
}

func readers() (all []reader) {
	add := func(name, file, text, before, command string) {
		r := reader{name: name, file: file, text: text, before: before, command: command}
		if strings.Contains(text, "…") {
			all = append(all, jsonReaders(r)...)
		} else {
			all = append(all, r)
		}
	}
	const resolve = "evolve trial resolve --packet packet.json --sealed sealed.json --evaluation wide.json"

	// Records.
	add("contract", "wide.json", `{"run_id":[…]}`, "", "evolve init --contract wide.json")
	add("receipt", "wide.json", `{"signature":[«{},×300000»{}]}`, openRun, "evolve ingest wide.json")
	add("receipts", "wide.json", `[«{},»{}]`, openRun, "evolve ingest wide.json")
	add("candidate", "wide.json", `{"pattern_ids":[…]}`, openRun, "evolve register --candidate wide.json")
	add("catalog", "wide.json", `{"schema_version":1,"tests":[…]}`, openRun, "evolve plan --catalog wide.json")
	add("result", "wide.json", `{"observations":[…]}`, openRun, "evolve record --result wide.json")

	// Trials.
	add("trial spec", "spec.json", `{"cases":[…]}`, "", sealTrial)
	add("trial packet", "wide.json", `{"cases":[…]}`, "", "evolve trial page --packet wide.json --html page.html")
	add("sealed file", "wide.json", `{"case_mappings":{«"c№":{},×200000»"c":{}}}`, sealTrial+"; cp wide.json sealed.json", resolve)
	add("evaluation", "wide.json", `{"case_evaluations":[…]}`, sealTrial, resolve)
	add("prompt", "prompts/a.md", "«[a](»", "mkdir old new; echo a > old/a.md; echo b > new/a.md",
		"evolve trial create-packet --prompts prompts --baseline old --candidate new --target-skill notes "+
			"--candidate-proposer me@laptop --packet-out p.json --sealed-out s.json --html page.html")

	// Audits.
	add("key", "wide", "«a+»", "", "evolve audit contract.json --key wide")
	add("checkpoint", "wide", "a\n1\nAAAA\n\n«— k AAAAAAAA\n»", openRun, "evolve validate --checkpoint wide")
	add("bundle", "wide.json", `{"outcome":{},"request":{"run_id":[…]}}`, "", "evolve audit wide.bundle")
	add("ledger", "wide", "«{}\n»", openRun+"; rm store/head; cp wide store/ledger.jsonl", "evolve export --up-to last-good --out b.bundle")

	// Results of eval tools.
	add("table", "wide.csv", "case,score«,c№»\n", "", "evolve results wide.csv")
	add("table row", "wide.csv", "case,score\na,1«,»\n", "", "evolve results wide.csv")
	add("table as JSON", "wide.jsonl", `{"case":"a","score":1,"more":[…]}`, "", "evolve results wide.jsonl")
	add("table as a list", "wide.json", `[{"case":"a","score":1},…]`, "", "evolve results wide.json")
	add("skill-creator", "benchmark.json", `{"runs":[…]}`, "", "evolve results benchmark.json --from skill-creator")
	add("grading", "w/eval-1/with_skill/grading.json", `{"expectations":[…]}`, "", "evolve results w --from skill-creator")
	add("plugin eval", "wide.json", `{"cases":[…]}`, "", "evolve results wide.json --from plugin-eval")
	add("plugin eval runs", "wide.json", `{"cases":[{"name":"a","arms":{"with":[…]}}]}`, "", "evolve results wide.json --from plugin-eval")
	add("promptfoo", "wide.json", `{"evalId":"e","results":{"version":3,"results":[…]}}`, "", "evolve results wide.json --from promptfoo")
	add("promptfoo row", "wide.json", `{"evalId":"e","results":{"version":3,"results":[{"promptIdx":0,"success":true,"score":1,"testCase":{"vars":{"q":[…]}}}]}}`, "", "evolve results wide.json --from promptfoo")
	add("inspect", "wide.json", `{"version":2,"status":"success","eval":{"task":"t"},"samples":[…]}`, "", "evolve results wide.json --from inspect")
	add("harbor", "job/a/result.json", `{"task_name":"a","trial_name":"a","step_results":[…]}`, "", "evolve results job --from harbor")
	add("terminal-bench", "results.json", `{"results":[…]}`, "", "evolve results results.json --from terminal-bench")
	add("junit", "wide.xml", `<testsuite><testcase name="a">«<failure/>»</testcase></testsuite>`, "", "evolve results wide.xml")
	add("junit attributes", "wide.xml", `<testsuite><testcase name="a"« a=""»/></testsuite>`, "", "evolve results wide.xml")
	add("junit nesting", "wide.xml", `<testsuite>«<a>»`, "", "evolve results wide.xml")
	add("transcript", "t/wide.jsonl", `{"type":"assistant","sessionId":"s","uuid":"u","message":{"role":"assistant","content":[…]}}`+"\n",
		openRun, "evolve ingest --transcripts t --by me@laptop")

	// The lab.
	add("output", "wide.json", output, "", "evolve-lab outputs validate-schema wide.json --schema rows.json")
	add("output's schema", "wide.json", `{"allOf":[…]}`, "", "evolve-lab outputs validate-schema output.json --schema wide.json")
	add("outputs project", "evolve-outputs.json", `{"skills":[…]}`, "", "evolve-lab outputs eval --all")
	add("scenarios", "wide.json", `[…]`, "", "evolve-lab scenarios notes --scenarios wide.json")
	add("evals", "wide.json", `{"evals":[{"prompt":"p","assertions":[…]}]}`, "", tryOn+"wide.json --dry-run -- true")
	add("trigger set", "wide.json", `[«{"query":"№","should_trigger":true},»{}]`, "", tryOn+"wide.json --dry-run -- true")
	add("judge's ruling", "wide.json", `{"passed":[«true,»true]}`, `echo '[{"query":"q","expected":"e"}]' > e.json`,
		"env EVOLVE_CACHE_DIR=cache "+tryOn+"e.json --yes --max-runs 2 --judge-run 'cat wide.json' -- true")
	add("findings", "wide.json", `{"findings":[…]}`, "", "evolve-lab packages notes --review --findings wide.json")
	add("check's receipt", "wide.json", `{"receipt_digest":"a","result":{"findings":[…]}}`, "", "evolve-lab verify-receipt wide.json")
	add("check's baseline", "wide.json", `[{"path":"notes","findings":[…]}]`, "", "evolve-lab check notes --baseline wide.json")
	add("plugin manifest", ".claude-plugin/plugin.json", `{"name":"p","skills":[…]}`, "", "evolve-lab check .")
	add("skill's interface", "notes/agents/openai.yaml", `interface: […]`, "", "evolve-lab check notes")
	add("package's cases", "notes/evals/cases.yaml", `cases: […]`, "", "evolve-lab packages notes")
	add("skill's links", "notes/SKILL.md", skill+"«[a](×50000»", "", "evolve-lab check notes")
	add("skill's lines", "notes/SKILL.md", skill+"«- a\n»", "", "evolve-lab check notes")
	add("skill's frontmatter", "notes/SKILL.md", "---\nname: notes\ntags: [«{},»]\n---\n", "", "evolve-lab check notes")
	add("skill's name", "notes/SKILL.md", "---\nname: notes\ntags: [«{},»]\n---\n", "", "evolve init --skill notes --by me@laptop")
	add("skill's evals", "notes/evals/evals.json", `{"skill_name":"notes","evals":[…]}`, "", "evolve-lab check notes")
	return all
}
