package transcripts

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"evolve/contracts"
	"evolve/internal/dev/testenv"
	"evolve/internal/files/stream"
	"evolve/patterns"
	"evolve/schemas"
)

// All transcripts here are synthetic.

// claude writes a session from steps: "hi" is a prompt, "Bash" a call that works,
// "Bash!" one that fails, and "Skill:name" a call for a skill. A step that starts
// with { gives the members of a line itself.
func claude(session string, steps ...string) string {
	var lines []string
	add := func(members string, args ...any) {
		lines = append(lines, fmt.Sprintf(`{"sessionId":%q,"uuid":"%[1]s-%[2]d","timestamp":"2026-05-01T10:00:%02[2]dZ",`, session, len(lines))+fmt.Sprintf(members, args...))
	}
	for i, step := range steps {
		name, failed := strings.CutSuffix(step, "!")
		tool, skill, _ := strings.Cut(name, ":")
		switch {
		case step == "hi":
			add(`"type":"user","message":{"content":"hi"}}`)
		case step[0] == '{':
			add("%s", step[1:])
		default:
			add(`"type":"assistant","message":{"id":"m%d","model":"claude-opus-4-6","content":[{"type":"tool_use","id":"t%[1]d","name":%q,"input":{"skill":%q}}]}}`, i, tool, skill)
			add(`"type":"user","toolUseResult":"text","message":{"content":[{"type":"tool_result","tool_use_id":"t%d","is_error":%t,"content":[{"type":"text"}]}]}}`, i, failed)
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

func codex(meta string, payloads ...string) string {
	text := `{"timestamp":"2026-05-01T10:00:00Z","type":"session_meta","payload":` + meta + "}\n" +
		`{"timestamp":"2026-05-01T10:00:00Z","type":"turn_context","payload":{"model":"gpt-5.2-codex"}}` + "\n"
	for _, payload := range payloads {
		kind := "event_msg"
		if strings.Contains(payload, `_call`) || strings.Contains(payload, `"role"`) {
			kind = "response_item"
		}
		text += fmt.Sprintf(`{"timestamp":"2026-05-01T10:00:01Z","type":%q,"payload":%s}`+"\n", kind, payload)
	}
	return text
}

func command(id, line string) string {
	return fmt.Sprintf(`{"type":"function_call","name":"exec_command","call_id":%q,"arguments":%q}`, id, fmt.Sprintf(`{"cmd":%q}`, line))
}

func output(id, text string) string {
	return fmt.Sprintf(`{"type":"function_call_output","call_id":%q,"output":%q}`, id, text)
}

func exit(id string, code int) string {
	return output(id, fmt.Sprintf("Wall time: 1 seconds\nProcess exited with code %d\nOutput:\nExit code: 7", code))
}

// scripted returns the lines of a script that calls one tool, as Codex 0.177 writes them.
func scripted(command, item, status string) []string {
	header := "Script completed"
	if status != "completed" && item == "FileChange" {
		header = "Script failed"
	}
	return []string{
		fmt.Sprintf(`{"type":"custom_tool_call","name":"exec","call_id":%q,"input":"await tools.run('%[1]s')"}`, command),
		fmt.Sprintf(`{"type":"item_completed","item":{"type":%q,"id":"exec-%s","command":["sh","-c","%[2]s"],"status":%q}}`, item, command, status),
		fmt.Sprintf(`{"type":"custom_tool_call_output","call_id":%q,"output":[{"text":"%s\nOutput:\n"}]}`, command, header),
	}
}

const mention = `{"type":"message","role":"user","content":[{"type":"input_text","text":"<skill>\n<name>triage</name>\n<path>p</path>"}]}`

func readAll(t *testing.T, texts ...string) []Transcript {
	t.Helper()
	dir := t.TempDir()
	for i, text := range texts {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".jsonl")), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	all, err := Read(t.Context(), []string{dir}, Options{Skill: "triage"})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func receipts(all []Transcript) (found []patterns.Receipt) {
	runs, _ := Conversations(all)
	for _, run := range runs {
		if r, ok := run.Receipt("triage", contracts.Actor{ID: "me", Lineage: "laptop"}); ok {
			found = append(found, r)
		}
	}
	return found
}

func spell(found []patterns.Receipt) string {
	var words []string
	for _, r := range found {
		words = append(words, string(r.Signature.Outcome), r.Signature.Symptom, r.Signature.ToolSurface)
	}
	return strings.Join(words, " ")
}

func TestSignatures(t *testing.T) {
	const clean, unused, meta = "success none none", "", `{"id":"a","source":"cli"}`
	for name, c := range map[string][2]string{
		"no error":         {claude("s", "hi", "Skill:triage", "Bash"), clean},
		"another skill":    {claude("s", "hi", "Skill:other", "Bash!"), unused},
		"plugin's skill":   {claude("s", "hi", "Skill:tools:triage"), clean},
		"error before use": {claude("s", "hi", "Bash!", "Skill:triage"), clean},
		"retried":          {claude("s", "hi", "Skill:triage", "Read!", "Read"), "recovered tool-error read"},
		"worked around":    {claude("s", "hi", "Skill:triage", "mcp__private__name!", "Bash"), "recovered tool-error mcp"},
		"gave up":          {claude("s", "hi", "Skill:triage", "Read!", "Edit", "Bash!", "TodoWrite"), "failure tool-error shell"},
		"did not load":     {claude("s", "hi", "Skill:triage!", "Bash"), "failure skill-load-failed skill"},
		"loaded at last":   {claude("s", "hi", "Skill:triage!", "Skill:triage"), "recovered skill-load-failed skill"},
		"typed":            {claude("s", `{"type":"user","message":{"content":"<command-message>x</command-message>\n<command-name>/triage</command-name>"}}`), clean},
		"built-in":         {claude("s", `{"type":"user","message":{"content":"<command-name>/clear</command-name>"}}`), unused},
		"body on Windows":  {claude("s", `{"type":"user","message":{"content":[{"type":"text","text":"Base directory for this skill: C:\\new\\triage\n\n# T"}]}}`), clean},
		"early version":    {claude("s", `{"type":"assistant","message":{"content":[{"type":"tool_use","name":"Skill","input":{"command":"triage"}}]}}`), clean},
		"attributed":       {claude("s", `{"type":"assistant","attributionSkill":"triage"}`), clean},
		"only offered":     {claude("s", "hi", `{"type":"attachment","attachment":{"type":"skill_listing","names":["triage"],"content":"triage"}}`), unused},
		"user said no": {claude("s", "Skill:triage",
			`{"type":"user","message":{"content":[{"type":"tool_result","is_error":true,"content":"The user doesn't want to proceed"}]}}`), clean},
		"streamed": {strings.ReplaceAll(claude("s", "Skill:triage", "Write!"), "sessionId", "session_id"), "failure tool-error edit"},

		"codex mention":    {codex(meta, mention, command("1", "make"), exit("1", 0)), clean},
		"codex reads it":   {codex(meta, command("1", "cat ~/.codex/skills/triage/SKILL.md"), exit("1", 0), command("2", "make"), exit("2", 2)), "failure tool-error shell"},
		"codex cannot":     {codex(meta, command("1", "sed -n 1,99p triage/SKILL.md"), exit("1", 1)), "failure skill-load-failed skill"},
		"codex only looks": {codex(meta, command("1", "find triage -name SKILL.md | head"), exit("1", 0), command("2", "git add triage/SKILL.md"), exit("2", 0)), unused},
		"codex patch": {codex(meta, mention, `{"type":"custom_tool_call","name":"apply_patch","call_id":"1"}`,
			output("1", `{"output":"no","metadata":{"exit_code":1}}`), command("2", "ls"), output("2", "Exit code: 0\nOutput:\n")), "recovered tool-error edit"},
		"codex item": {codex(meta, mention, `{"type":"item_completed","item":{"type":"CommandExecution","id":"1","exit_code":1}}`), "failure tool-error shell"},

		"script cannot load": {codex(meta, scripted("cat skills/triage/SKILL.md", "CommandExecution", "failed")...), "failure skill-load-failed skill"},
		"script loads":       {codex(meta, scripted("cat skills/triage/SKILL.md", "CommandExecution", "completed")...), clean},
		"script's edit":      {codex(meta, append([]string{mention}, scripted("a", "FileChange", "failed")...)...), "failure tool-error edit"},
		"script's MCP call":  {codex(meta, append([]string{mention}, scripted("a", "McpToolCall", "failed")...)...), "failure tool-error mcp"},
		"script is declined": {codex(meta, append([]string{mention}, scripted("a", "FileChange", "declined")...)...), clean},
		"an edit makes up": {codex(meta, slices.Concat([]string{mention}, scripted("a", "McpToolCall", "failed"),
			scripted("b", "FileChange", "completed"))...), "recovered tool-error mcp"},
		"direct MCP call": {codex(meta, mention, `{"type":"function_call","name":"find","namespace":"mcp__docs","call_id":"1"}`,
			`{"type":"item_completed","item":{"type":"McpToolCall","id":"1","status":"failed"}}`, output("1", "Output:")), "failure tool-error mcp"},
	} {
		if got := spell(receipts(readAll(t, c[0]))); got != c[1] {
			t.Errorf("%s: %q, want %q", name, got, c[1])
		}
	}
}

func TestCounts(t *testing.T) {
	reply := func(model string, tokens int) string {
		return fmt.Sprintf(`{"type":"assistant","message":{"id":%q,"model":%[1]q,"usage":{"input_tokens":1,"cache_read_input_tokens":10,"output_tokens":%d}}}`, model, tokens)
	}
	total := func(tokens int) string {
		return fmt.Sprintf(`{"type":"token_count","info":{"total_token_usage":{"input_tokens":%d,"cached_input_tokens":5,"output_tokens":3}}}`, tokens)
	}
	long := `{"type":"user","message":{"content":"` + strings.Repeat("x", 1<<20) + `"}}`
	rollout := codex(`{"id":"a"}`, total(10), total(20), total(20), `{"type":"token_count","info":null}`,
		command("1", "make"), `{"type":"exec_command_end","call_id":"1","exit_code":2}`, exit("1", 2))
	z, _ := zstd.NewWriter(nil)
	all := readAll(t,
		`{"type":"queue-operation"}`+"\n"+claude("s", long, reply("a1", 9), reply("a1", 104), reply("<synthetic>", 5), reply("b2", 1), "Bash!")+`{"type":"us`,
		string(z.EncodeAll([]byte(rollout), nil)),
		`{"display":"not a transcript","sessionId":"s"}`)
	got := fmt.Sprint(len(all), all[0].Counts, all[0].Models, all[1].Counts, all[1].Models)
	if want := "2 {9 1 1 1 22 105} [a1 b2 claude-opus-4-6] {9 0 1 1 20 3} [gpt-5.2-codex]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCopiesAreOneRun(t *testing.T) {
	original := claude("s", "hi", "Skill:triage", "Bash!")
	resumed := strings.ReplaceAll(claude("s", "hi", "Skill:triage", "Bash!", "Bash"), `"sessionId":"s"`, `"sessionId":"s2"`)
	subagent := strings.NewReplacer(`"uuid":"`, `"isSidechain":true,"uuid":"sub`).Replace(claude("s", "hi", "Skill:triage", "Edit!"))
	thread := codex(`{"id":"a"}`, mention)
	alone := receipts(readAll(t, original))[0].SourceRunID
	for name, c := range map[string]struct {
		texts []string
		want  string
	}{
		"resumed":       {[]string{original, resumed}, "recovered tool-error shell"},
		"resumed alone": {[]string{resumed}, "recovered tool-error shell"},
		"subagent":      {[]string{subagent, claude("s", "hi"), original[:strings.Index(original, "\n")]}, "failure tool-error edit"},
	} {
		if found := receipts(readAll(t, c.texts...)); spell(found) != c.want || found[0].SourceRunID != alone {
			t.Errorf("%s: %q, or another run", name, spell(found))
		}
	}
	if runs, orphans := Conversations(readAll(t, subagent, codex(`{"id":"r","source":{"subagent":"review"}}`, mention))); len(runs) != 0 || orphans != 2 {
		t.Errorf("subagents alone make %d runs", len(runs))
	}
	fork, spawned := codex(`{"id":"b","forked_from_id":"a"}`, mention), codex(`{"id":"c","source":{"subagent":{"thread_spawn":{"parent_thread_id":"a"}}}}`, mention)
	for _, texts := range [][]string{{fork}, {spawned}, {spawned, fork, thread}} {
		if !reflect.DeepEqual(receipts(readAll(t, texts...)), receipts(readAll(t, thread))) {
			t.Errorf("not the thread's own receipt: %s", texts)
		}
	}
	if n := len(receipts(readAll(t, original, claude("other", "hi", "Skill:triage"), thread))); n != 3 {
		t.Errorf("three conversations make %d receipts", n)
	}
}

func TestLimits(t *testing.T) {
	z, _ := zstd.NewWriter(nil)
	blank := z.EncodeAll(bytes.Repeat([]byte(strings.Repeat(" ", 1<<10)+"\n"), 1<<10), nil)
	for want, data := range map[string][]byte{
		"nested deeper":  []byte(`{"a":` + strings.Repeat("[", 20_000)),
		"line is larger": bytes.Repeat([]byte("x"), stream.MaxValue+1),
		"unpacks to":     append(z.EncodeAll([]byte(claude("s", "hi")), nil), bytes.Repeat(blank, 200)...),
	} {
		path := filepath.Join(t.TempDir(), "t.jsonl")
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(t.Context(), []string{path}, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestRealSamples(t *testing.T) {
	for name, want := range map[string]string{ // lines, calls, errors, output tokens, skills
		"claude-code/fullsend-control.jsonl":        "20 5 0 1828 []",
		"claude-code/fullsend-treatment.jsonl":      "27 7 1 3041 [triage-guidance]",
		"claude-code/fullsend-skill-errors-1.jsonl": "54 13 2 2470 [baked-instructions-provisioner baked-instructions-builder]",
		"claude-code/agent-sessions-fixture.jsonl":  "89 3 1 5 []",
		"claude-code/scout-fixture.jsonl":           "4 1 0 90 []",
		"codex/agent-sessions-fixture.jsonl":        "118 4 0 0 []",
	} {
		all, err := Read(t.Context(), []string{testenv.Shared(t, "samples/"+name)}, Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(all[0].Lines, all[0].ToolCalls, all[0].ToolErrors, all[0].OutputTokens, all[0].Skills); got != want || all[0].Unreadable > 0 {
			t.Errorf("%s: %s, want %s", name, got, want)
		}
	}
}

// FuzzRead demands that whatever is read gives a receipt that the ledger takes.
func FuzzRead(f *testing.F) {
	f.Add(claude("s", "hi", "Skill:triage", "Bash!"))
	f.Add(codex(`{"id":"a"}`, mention, command("1", "cat triage/SKILL.md"), exit("1", 1)))
	f.Fuzz(func(t *testing.T, text string) {
		one, err := read(strings.NewReader(text), "t", "triage")
		if err != nil || one.Agent == "" {
			return
		}
		for _, r := range receipts([]Transcript{one}) {
			if err := schemas.Get("receipt").Admit(schemas.Canonical(r), new(patterns.Receipt)); err != nil {
				t.Error(err)
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	result := `{"type":"user","message":{"content":[{"type":"tool_result","content":"` + strings.Repeat(`a line of output\n`, 200) + `"}]}}`
	text := strings.Repeat(claude("s", "hi", "Skill:triage", "Bash!", "Read", result), 500)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if _, err := read(strings.NewReader(text), "t", "triage"); err != nil {
			b.Fatal(err)
		}
	}
}
