// Package standin plays a model's API on loopback, so that tests can run the
// real Claude Code and Codex with no account and no network.
package standin

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"evolve/internal/dev/testenv"
	"evolve/schemas"
)

// Key is the one credential that a stand-in accepts.
const Key = "stand-in-key-0123456789"

// A Request is one call to the model.
type Request struct {
	Text  string // its whole body, as JSON
	Codex bool   // else it is from Claude Code
	Turn  int    // how many tools the conversation has called so far
}

// A Step is what the model does next: it calls a tool, says something, or fails.
type Step struct {
	Tool  string
	Input map[string]string
	Say   string
	Stop  string // why it stopped, if not because it had finished
	// Status, if set, is that of a refused request, and Say is its message.
	Status int
}

// Shell returns the step that runs a line of shell.
func (r Request) Shell(line string) Step {
	if r.Codex {
		return Step{Tool: "exec_command", Input: map[string]string{"cmd": line}}
	}
	return Step{Tool: "Bash", Input: map[string]string{"command": line}}
}

// Open returns the step that opens a skill.
func (r Request) Open(skill string) Step {
	if r.Codex {
		return r.Shell("cat ~/.agents/skills/" + skill + "/SKILL.md")
	}
	return Step{Tool: "Skill", Input: map[string]string{"skill": skill}}
}

// Serve starts a stand-in, and gives the test an environment in which the real
// agents are on the PATH, have an empty home and no credentials, and can reach
// nothing else. It skips the test without them. Codex needs the arguments returned.
func Serve(t *testing.T, model func(Request) Step) (home string, codexArgs []string) {
	bin := os.Getenv("EVOLVE_AGENTS")
	if bin == "" {
		t.Skip("needs the real codex and claude: set EVOLVE_AGENTS to their folder")
	}
	server := httptest.NewServer(handler(model))
	t.Cleanup(server.Close)
	for _, name := range []string{
		"CODEX_HOME", "CODEX_API_KEY", "CODEX_ACCESS_TOKEN", "CLAUDE_CONFIG_DIR", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN",
	} {
		t.Setenv(name, "")
		_ = os.Unsetenv(name) // Setenv has arranged to put it back
	}
	for name, value := range map[string]string{"HTTP_PROXY": server.URL, "HTTPS_PROXY": server.URL, "ALL_PROXY": server.URL, "NO_PROXY": "127.0.0.1"} {
		t.Setenv(name, value)
		t.Setenv(strings.ToLower(name), value)
	}
	home = testenv.Home(t)
	t.Setenv("ANTHROPIC_BASE_URL", server.URL)
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	return home, []string{"-c", "openai_base_url=" + server.URL + "/v1"}
}

type object = map[string]any

func handler(model func(Request) Step) http.HandlerFunc {
	return func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body) // a broken request fails its own test
		r := Request{Text: string(body), Codex: strings.HasSuffix(req.URL.Path, "/responses")}
		r.Turn = strings.Count(r.Text, `"type":"tool_result"`) + strings.Count(r.Text, `"type":"function_call_output"`)
		step := Step{Status: http.StatusUnauthorized, Say: "invalid x-api-key"}
		switch {
		case req.Method != http.MethodPost || req.URL.IsAbs():
			step = Step{Status: http.StatusUpgradeRequired, Say: "no WebSockets here, and nothing is relayed"}
		case strings.Contains(req.Header.Get("Authorization")+req.Header.Get("X-Api-Key"), Key):
			step = model(r)
		}
		if step.Status != 0 {
			w.Header().Set("X-Should-Retry", "false")
			refusal := object{"type": "error", "error": object{"type": "invalid_request_error", "message": step.Say}}
			http.Error(w, string(schemas.Canonical(refusal)), step.Status)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		if r.Codex {
			respond(stream{w}, r, step)
		} else {
			message(stream{w}, r, step)
		}
	}
}

type stream struct{ io.Writer }

func (s stream) send(kind string, event object) {
	event["type"] = kind
	fmt.Fprintf(s, "event: %s\ndata: %s\n\n", kind, schemas.Canonical(event))
}

// respond answers as OpenAI's Responses API does.
func respond(s stream, r Request, step Step) {
	if step.Stop != "" {
		s.send("response.incomplete", object{"response": object{"id": "r", "incomplete_details": object{"reason": step.Stop}}})
		return
	}
	item := object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": step.Say}}}
	if step.Tool != "" {
		item = object{"type": "function_call", "call_id": fmt.Sprint("call", r.Turn), "name": step.Tool, "arguments": string(schemas.Canonical(step.Input))}
	}
	s.send("response.output_item.done", object{"item": item})
	s.send("response.completed", object{"response": object{"id": "r", "usage": object{"input_tokens": 9, "output_tokens": 1, "total_tokens": 10}}})
}

// message answers as Anthropic's Messages API does.
func message(s stream, r Request, step Step) {
	block, delta := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": step.Say}
	if step.Tool != "" {
		block = object{"type": "tool_use", "id": fmt.Sprint("call", r.Turn), "name": step.Tool, "input": object{}}
		delta, step.Stop = object{"type": "input_json_delta", "partial_json": string(schemas.Canonical(step.Input))}, "tool_use"
	}
	s.send("message_start", object{"message": object{
		"id": fmt.Sprint("m", len(r.Text)), "type": "message", "role": "assistant", "model": "m",
		"content": []object{}, "usage": object{"input_tokens": 9, "output_tokens": 0},
	}})
	s.send("content_block_start", object{"index": 0, "content_block": block})
	s.send("content_block_delta", object{"index": 0, "delta": delta})
	s.send("content_block_stop", object{"index": 0})
	s.send("message_delta", object{"delta": object{"stop_reason": cmp.Or(step.Stop, "end_turn")}, "usage": object{"output_tokens": 1}})
	s.send("message_stop", object{})
}
