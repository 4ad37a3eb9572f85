package agents

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"evolve/internal/dev/testenv"
	"evolve/internal/files"
	"evolve/internal/lab/run/proc"
	"evolve/trials"
)

func TestReadingAgents(t *testing.T) {
	const (
		thread  = `{"type":"thread.started"}` + "\n"
		retry   = `{"type":"error","message":"Reconnecting... 2/5 (stream disconnected before completion)"}` + "\n"
		said    = `{"type":"item.completed","item":{"type":"agent_message","text":"rate limit 429"}}` + "\n"
		ended   = `{"type":"turn.completed","usage":{"input_tokens":4,"output_tokens":1}}` + "\n"
		session = `{"type":"system","subtype":"init","model":"m"}` + "\n"
		unboxed = `{"type":"user","message":{"content":[{"is_error":true,"content":"Sandbox is required but failed to initialize"}]}}` + "\n"
		waiting = `{"type":"system","subtype":"api_retry","error_status":529,"error":"overloaded"}` + "\n"
	)
	failed := func(why string) string { return thread + `{"type":"turn.failed","error":{"message":"` + why + `"}}` }
	result := func(fields string) string { return session + `{"type":"result",` + fields + `}` }
	ok, exit1, late := proc.Exit{}, proc.Exit{ExitCode: 1}, proc.Exit{Ending: proc.TimedOut, ExitCode: -1}
	for name, tc := range map[string]struct {
		end    proc.Exit
		output string
		want   trials.ErrorClass
	}{
		"codex recovers":               {ok, "WARNING\n" + thread + retry + said + ended, ""},
		"codex stops short":            {ok, thread + said, trials.Crash},
		"codex refuses its flags":      {exit1, "", trials.Setup},
		"codex is not signed in":       {exit1, failed("unexpected status 401 Unauthorized"), trials.Auth},
		"codex is throttled":           {exit1, failed("exceeded retry limit, last status: 429 Too Many Requests"), trials.RateLimit},
		"codex runs out of context":    {exit1, failed("ran out of room in the context window"), trials.Crash},
		"codex is offline":             {late, thread + retry, trials.Outage},
		"codex is slow, blames others": {late, thread + retry + said, trials.Timeout},

		"claude recovers":          {ok, waiting + result(`"result":"rate limit 429","usage":{"input_tokens":1,"cache_read_input_tokens":3,"output_tokens":1}`), ""},
		"claude refuses its flags": {exit1, "", trials.Setup},
		"claude is not signed in":  {exit1, result(`"is_error":true,"api_error":"no_credential"`), trials.Auth},
		"claude's request is bad":  {exit1, result(`"is_error":true,"terminal_reason":"api_error","api_error_status":400`), trials.Crash},
		"claude is overloaded":     {late, session + waiting, trials.RateLimit},
		"claude is slow":           {late, session + waiting + `{"type":"assistant"}`, trials.Timeout},
		"claude has no sandbox":    {ok, unboxed + result(`"result":"sorry"`), trials.Setup},
		"claude stops short":       {ok, session, trials.Crash},
	} {
		read := readClaude
		if strings.HasPrefix(name, "codex") {
			read = readCodex
		}
		tc.end.Stdout = []byte(tc.output)
		a := read(Task{}, tc.end).ended(tc.end)
		if a.Error != tc.want || a.Error == "" && (a.Reply != "rate limit 429" || *a.Tokens != 5) || a.Error != "" && a.Detail == "" {
			t.Errorf("%s: %+v", name, a)
		}
	}
}

func FuzzAgentOutput(f *testing.F) {
	f.Add(`{"type":"result","result":"hi"}` + "\n" + `{"type":"turn.completed"}` + "\n" + `{"type":"error","message":"status 500"}`)
	f.Fuzz(func(t *testing.T, output string) {
		crashed := proc.Exit{ExitCode: 1, Stdout: []byte(output)}
		if readCodex(Task{}, crashed).ended(crashed).Error == "" || readClaude(Task{}, crashed).ended(crashed).Error == "" {
			t.Error("a crash was scored")
		}
	})
}

// Whatever a command reports, its reply is what it printed, and a report that is not JSON is a crash.
func FuzzCommandReport(f *testing.F) {
	f.Add(`{"opened": true, "tokens": 900, "cost_usd": 0.02, "tool_calls": [{"tool": "shell", "input": {"a": ["ls"]}}]}`)
	f.Add(`{"tokens": "many"`)
	f.Fuzz(func(t *testing.T, report string) {
		var task Task
		task.Folder.Root = t.TempDir()
		testenv.Check(t, os.WriteFile(reportPath(task), []byte(report), 0o600))
		answer := readCommand(task, proc.Exit{Stdout: []byte("done")})
		if answer.Reply != "done" || answer.Error == "" && !jsontext.Value(testenv.Must(files.Decode([]byte(report)))).IsValid() {
			t.Fatalf("%q: %+v", report, answer)
		}
	})
}

func TestACredentialDeepInACallIsBlanked(t *testing.T) {
	h := Harness{secrets: []string{"syn\"thétic\npassword"}}
	calls := []Call{{Input: spellInput([]byte(`{"headers": [{"auth": "syn\"th\u00e9tic\npassword"}]}`))}}
	h.tidyCalls(calls, Folder{Work: "/work", Home: "/home", Tmp: "/tmp"})
	if got := calls[0].Input; got != "headers: [ { auth: [redacted] } ]" {
		t.Errorf("got %q", got)
	}
}

func TestReadingToolCalls(t *testing.T) {
	const (
		claude = `{"type":"assistant","message":{"content":[{"id":"a","name":"Skill","input":{"skill":"local:notes"}}]}}
{"type":"assistant","message":{"content":[{"id":"b","name":"Bash","input":{"command":"cat notes/SKILL.md; rm x","description":"Tidy"}}]}}
{"type":"user","message":{"content":[{"tool_use_id":"b","is_error":true,"content":"the skill's text"}]}}
{"type":"assistant","message":{"content":[{"id":"c","name":"Write","input":{"content":"a long text of notes","file_path":"n"}}]}}`
		codex = `{"type":"item.completed","item":{"id":"a","type":"command_execution","command":"cat notes/SKILL.md","status":"completed"}}
{"type":"item.started","item":{"id":"b","type":"command_execution","command":"rm x","status":"in_progress"}}
{"type":"item.completed","item":{"id":"c","type":"file_change","changes":[{"path":"n","kind":"delete"}],"status":"completed"}}
{"type":"item.completed","item":{"id":"b","type":"command_execution","command":"rm x","aggregated_output":"no","status":"failed"}}
{"type":"item.completed","item":{"id":"d","type":"reasoning","text":"hm"}}
{"type":"item.completed","item":{"id":"e","type":"mcp_tool_call","server":"db","tool":"ask","arguments":{"n":1}}}`
	)
	task := Task{Skill: "notes"}
	for _, tc := range []struct{ got, want []Call }{
		{readClaude(task, proc.Exit{Stdout: []byte(claude)}).Calls, []Call{
			{Tool: "Skill", Input: "skill: local:notes", Opens: true},
			{Tool: "shell", Input: "cat notes/SKILL.md; rm x", Failed: true},
			{Tool: "Write", Input: "file_path: n\ncontent: a long text of notes"},
		}},
		{readCodex(task, proc.Exit{Stdout: []byte(codex)}).Calls, []Call{
			{Tool: "shell", Input: "cat notes/SKILL.md", Opens: true},
			{Tool: "shell", Input: "rm x", Failed: true},
			{Tool: "file_change", Input: "[ { path: n kind: delete } ]"},
			{Tool: "db.ask", Input: "n: 1"},
		}},
	} {
		if !slices.Equal(tc.got, tc.want) {
			t.Errorf("got  %+v\nwant %+v", tc.got, tc.want)
		}
	}
}
