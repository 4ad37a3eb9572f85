//go:build linux

package scenarios

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"evolve/contracts/fault"
	"evolve/schemas"
)

// These tests run the real codex and claude against a stand-in for the model's
// API on loopback. docs/lab-scenarios.md says how to run them.

const standInKey = "stand-in-key-0123456789"

// standIn plays a model that opens the skill if it is offered one, then the
// skill's reference file, and then names every probe word that it has been sent.
func standIn(t *testing.T) string {
	probes, skillDir := regexp.MustCompile(`probe-[a-z]+`), regexp.MustCompile(`/[\w./-]+/skills/probe-listed`)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		text := string(body)
		switch {
		case req.Method != http.MethodPost:
			w.WriteHeader(http.StatusUpgradeRequired) // no WebSockets here
			return
		case !strings.Contains(req.Header.Get("Authorization")+req.Header.Get("X-Api-Key"), standInKey):
			w.Header().Set("X-Should-Retry", "false")
			http.Error(w, `{"type":"error","error":{"type":"authentication_error","message":"no"}}`, http.StatusUnauthorized)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		send := func(kind, fields string) { fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", kind, fields) }
		reply := strings.Join(probes.FindAllString(text, -1), " ") + " ."
		if strings.HasSuffix(req.URL.Path, "/responses") {
			item := fmt.Sprintf(`{"type":"message","role":"assistant","content":[{"type":"output_text","text":%q}]}`, reply)
			if strings.Contains(text, "probe-listed") && !strings.Contains(text, "call_cat") {
				const cat = `{"cmd":"cd ~/.agents/skills/probe-listed && cat SKILL.md references/more.md"}`
				item = fmt.Sprintf(`{"type":"function_call","call_id":"call_cat","name":"exec_command","arguments":%q}`, cat)
			}
			send("response.output_item.done", `,"item":`+item)
			send("response.completed", `,"response":{"id":"r","usage":{"input_tokens":9,"output_tokens":1,"total_tokens":10}}`)
			return
		}
		block, delta, stop := `{"type":"text","text":""}`, fmt.Sprintf(`{"type":"text_delta","text":%q}`, reply), "end_turn"
		call := func(tool, field, value string) {
			block, stop = fmt.Sprintf(`{"type":"tool_use","id":"call_%s","name":%[1]q,"input":{}}`, tool), "tool_use"
			delta = fmt.Sprintf(`{"type":"input_json_delta","partial_json":%q}`, schemas.Canonical(map[string]string{field: value}))
		}
		if strings.Contains(text, "probe-listed") && !strings.Contains(text, "call_Skill") {
			call("Skill", "skill", "probe-listed")
		} else if dir := skillDir.FindString(text); dir != "" && !strings.Contains(text, "call_Read") {
			call("Read", "file_path", dir+"/references/more.md")
		}
		send("message_start", `,"message":{"id":"m`+fmt.Sprint(len(text))+`","type":"message","role":"assistant","model":"m","content":[],"usage":{"input_tokens":9,"output_tokens":0}}`)
		send("content_block_start", `,"index":0,"content_block":`+block)
		send("content_block_delta", `,"index":0,"delta":`+delta)
		send("content_block_stop", `,"index":0`)
		send("message_delta", `,"delta":{"stop_reason":"`+stop+`"},"usage":{"output_tokens":1}`)
		send("message_stop", "")
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func skillText(name, body string) string {
	return "---\nname: " + name + "\ndescription: Use for everything.\n---\n" + body + "\n"
}

// realAgents surrounds the trials with skills and instructions that must not
// reach them: in the user's home, and in the folder above their own.
func realAgents(t *testing.T) (url, home string) {
	bin := os.Getenv("EVOLVE_AGENTS")
	if bin == "" {
		t.Skip("needs the real codex and claude: set EVOLVE_AGENTS to their folder")
	}
	for _, device := range must(net.Interfaces()) {
		if device.Flags&net.FlagUp != 0 && device.Flags&net.FlagLoopback == 0 {
			t.Fatal("run this where there is no network, such as under unshare -n")
		}
	}
	stray := skillText("probe-stray", "")
	home = folder(t, ".agents/skills/probe-stray/SKILL.md", stray, ".claude/skills/probe-stray/SKILL.md", stray,
		".codex/skills/probe-stray/SKILL.md", stray, "CLAUDE.md", "probe-stray", "AGENTS.md", "probe-stray")
	url = standIn(t)
	for name, value := range map[string]string{
		"PATH": bin + ":" + os.Getenv("PATH"), "HOME": home, "TMPDIR": home, "ANTHROPIC_BASE_URL": url,
		"CODEX_HOME": "", "CODEX_API_KEY": "", "CODEX_ACCESS_TOKEN": "", "ANTHROPIC_API_KEY": "", "ANTHROPIC_AUTH_TOKEN": "", "CLAUDE_CODE_OAUTH_TOKEN": "",
	} {
		if t.Setenv(name, value); value == "" {
			_ = os.Unsetenv(name)
		}
	}
	return url, home
}

func runAgent(t *testing.T, agent, url string) (*Run, error) {
	skill := folder(t, "SKILL.md", skillText("probe-listed", "probe-body"), "references/more.md", "probe-reference", "evaluations/scenarios/a.json", scenarioJSON("a"))
	model, extra := "claude-sonnet-4-5", []string(nil)
	if agent == "codex" {
		model, extra = "gpt-5", []string{"-c", "openai_base_url=" + url + "/v1"}
	}
	d := Design{
		Skill: "probe-listed", Catalog: must(Find("", skill)), Timeout: 2 * time.Minute,
		Arms: []Arm{{Name: Control}, must(NewArm(Treatment, skill))}, Harness: must(NewHarness(agent, model, extra, nil)),
	}
	d.Rounds = d.Catalog.Rounds(1)
	r := must(Open(d, t.TempDir(), false))
	t.Cleanup(r.Close)
	return r, r.Execute(t.Context(), 2, func() {})
}

func TestRealAgents(t *testing.T) {
	for _, tc := range []struct{ agent, credential string }{
		{"codex", "CODEX_API_KEY"}, {"codex", "auth.json"}, {"claude", "ANTHROPIC_API_KEY"}, {"claude", "CLAUDE_CODE_OAUTH_TOKEN"},
	} {
		t.Run(tc.agent+" with "+tc.credential, func(t *testing.T) {
			url, home := realAgents(t)
			if tc.credential != "auth.json" {
				t.Setenv(tc.credential, standInKey)
			} else if err := os.WriteFile(filepath.Join(home, ".codex", "auth.json"), []byte(`{"OPENAI_API_KEY":"`+standInKey+`"}`), 0o600); err != nil {
				t.Fatal(err)
			}
			r, err := runAgent(t, tc.agent, url)
			if err != nil {
				t.Fatal(err)
			}
			control, treated := r.Outcomes()[0], r.Outcomes()[1]
			if control.Reply != " ." && control.Reply != "." || strings.Contains(treated.Reply, "probe-stray") || treated.Tokens == nil || *treated.Tokens < 10 {
				t.Errorf("control: %+v\ntreatment: %+v", control, treated)
			}
			for _, probe := range []string{"probe-listed", "probe-body", "probe-reference"} {
				if !strings.Contains(treated.Reply, probe) {
					t.Errorf("the model was never sent %s: %+v", probe, treated)
				}
			}
		})
	}
}

func TestRealAgentsWithABadKey(t *testing.T) {
	for agent, variable := range map[string]string{"codex": "CODEX_API_KEY", "claude": "ANTHROPIC_API_KEY"} {
		t.Run(agent, func(t *testing.T) {
			url, _ := realAgents(t)
			t.Setenv(variable, "another-key-0123456789")
			if _, err := runAgent(t, agent, url); !fault.Is(err, "harness-auth") {
				t.Error(err)
			}
		})
	}
}
