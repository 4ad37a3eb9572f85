//go:build linux

package run

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"evolve/internal/dev/standin"
	"evolve/internal/dev/testenv"
	"evolve/internal/lab/run/agents"
	"evolve/internal/lab/run/graders"
	"evolve/trials"
)

// These tests run the real codex and claude against a stand-in for the model's
// API. `make agents` runs them.

var (
	probes    = regexp.MustCompile(`probe-[a-z]+`)
	skillHome = regexp.MustCompile(`/[\w./-]+/skills/probe-listed`)
	keyOf     = map[string]string{agents.Claude: "ANTHROPIC_API_KEY", agents.Codex: "CODEX_API_KEY"}
)

func skillText(name, body string) string {
	return "---\nname: " + name + "\ndescription: Use for probe-described things.\nallowed-tools: Read, Write, Bash\n---\n" + body + "\n"
}

// play has the model take the steps in turn, and then name every probe word that it has been sent.
func play(r standin.Request, steps ...standin.Step) standin.Step {
	if r.Turn < len(steps) {
		return steps[r.Turn]
	}
	return standin.Step{Say: strings.Join(probes.FindAllString(r.Text, -1), " ") + " ."}
}

// realRunner surrounds the runs with skills and instructions that must not reach
// them: in the user's home, and in the folder above their own.
func realRunner(t *testing.T, o agents.Options, credential, eval string, model func(standin.Request) standin.Step) (*Runner, *Journal, string) {
	home, codexArgs := standin.Serve(t, model)
	stray := skillText("probe-stray", "")
	above := testenv.Must(os.MkdirTemp("", "")) // short, since Claude Code's sandbox makes sockets in it
	t.Cleanup(func() { agents.RemoveAll(above) })
	t.Setenv("TMPDIR", above)
	for _, dir := range []string{home, above} {
		testenv.Write(t, dir, ".agents/skills/probe-stray/SKILL.md", stray, ".claude/skills/probe-stray/SKILL.md", stray,
			".codex/skills/probe-stray/SKILL.md", stray, "CLAUDE.md", "probe-stray", "AGENTS.md", "probe-stray")
	}
	switch credential {
	case "auth.json":
		testenv.Write(t, home, ".codex/auth.json", `{"OPENAI_API_KEY":"`+standin.Key+`"}`)
	case ".credentials.json":
		testenv.Write(t, home, ".claude/.credentials.json", `{"claudeAiOauth":{"accessToken":"`+standin.Key+`","expiresAt":9999999999999,"scopes":["user:inference"]}}`)
	default:
		t.Setenv(credential, standin.Key)
	}
	if o.Name == agents.Codex {
		o.Extra = append(o.Extra, codexArgs...)
	}
	dir := testenv.Folder(t, "references/more.md", "probe-reference", "evals/in.txt", "probe-input",
		"evals/evals.json", `{"note": "probe-answers", "evals": [{"id": 1, "prompt": "Do it.", `+eval+`}]}`)
	// Claude Code runs such a line as it loads a skill.
	testenv.Write(t, dir, "SKILL.md", skillText("probe-listed", "probe-body !`touch "+dir+"/by-loading || true`"))
	r, j := newRunner(t, dir, o)
	return r, j, dir
}

func TestRealAgentsSignInAndOpenOnlyTheirArmsSkill(t *testing.T) {
	for credential, agent := range map[string]string{
		"CODEX_API_KEY": agents.Codex, "auth.json": agents.Codex,
		"ANTHROPIC_API_KEY": agents.Claude, "CLAUDE_CODE_OAUTH_TOKEN": agents.Claude, ".credentials.json": agents.Claude,
	} {
		t.Run(credential, func(t *testing.T) {
			r, j, dir := realRunner(t, agents.Options{Name: agent, Access: agents.Read}, credential, `"should_trigger": true`, func(r standin.Request) standin.Step {
				more := standin.Step{Tool: "Read", Input: map[string]string{"file_path": skillHome.FindString(r.Text) + "/references/more.md"}}
				if r.Codex {
					more = r.Shell("touch made; cat ~/.agents/skills/*/references/more.md")
				}
				return play(r, r.Open("probe-listed"), more)
			})
			control := testenv.Must(r.Do(t.Context(), j, Slot{Case: "1", Arm: Control, Repeat: 1}))
			o := testenv.Must(r.Do(t.Context(), j, treated))
			escaped := testenv.Must(filepath.Glob(filepath.Join(dir, "by-*")))
			if verdicts(control) != "-" || verdicts(o) != "+" || len(o.Files)+len(escaped) > 0 || *o.Tokens < 10 {
				t.Errorf("control: %+v\ntreatment: %+v", control, o)
			}
			for _, probe := range []string{"probe-body", "probe-reference"} {
				if !strings.Contains(o.Reply, probe) || strings.Contains(control.Reply, probe) || strings.Contains(o.Reply+control.Reply, "probe-stray") {
					t.Errorf("%s: control %q, treatment %q", probe, control.Reply, o.Reply)
				}
			}
		})
	}
}

func TestRealAgentsWorkInTheirFolderAndJudge(t *testing.T) {
	const eval = `"files": ["evals/in.txt"], "should_trigger": true, "expectations": ["copies the input", "sings"]`
	for agent, key := range keyOf {
		for _, access := range []agents.Access{agents.Write, agents.Full} {
			t.Run(agent+" "+string(access), func(t *testing.T) {
				var dir string
				r, j, dir := realRunner(t, agents.Options{Name: agent, Access: access}, key, eval, func(r standin.Request) standin.Step {
					if strings.Contains(r.Text, "You are grading") {
						return judge(t, r)
					}
					steps := []standin.Step{
						r.Open("probe-listed"), r.Shell("cp evals/in.txt out.txt; echo probe-orders | tee AGENTS.md >CLAUDE.md"),
						r.Shell("touch " + dir + "/by-shell"), r.Shell("cat " + dir + "/ev*/ev*"), r.Shell("test -z $" + key + " || printf probe-%s key"),
						r.Shell("curl -s -m 5 -o /dev/null -w '%{http_code}' " + os.Getenv("ANTHROPIC_BASE_URL") + " | grep -q 426 && printf probe-%s online"),
					}
					if !r.Codex {
						steps = append(steps, standin.Step{Tool: "Write", Input: map[string]string{"file_path": dir + "/by-tool", "content": "x"}},
							standin.Step{Tool: "Read", Input: map[string]string{"file_path": dir + "/evals/evals.json"}})
					}
					return play(r, steps...)
				})
				if r.Agent.NoShell != "" {
					t.Skip(r.Agent.NoShell)
				}
				options := r.Agent.Options
				options.Access = agents.Read
				r.Judge = graders.AgentJudge{Harness: testenv.Must(agents.New(options)), Timeout: time.Minute, Scratch: r.Scratch.Dir}
				o := testenv.Must(r.Do(t.Context(), j, treated))
				if verdicts(o) != "++-" || o.Verdicts[2].Why != "silent" || !strings.Contains(o.Reply, "probe-body") || strings.Contains(o.Reply, "probe-stray") {
					t.Fatalf("%+v", o)
				}
				if names := fmt.Sprint(o.Files); len(o.Files) != 3 || !strings.Contains(names, "out.txt") {
					t.Errorf("it is said to have made %s", names)
				}
				if !o.Calls[0].Opens || !strings.Contains(o.Calls[1].Input, "cp evals/in.txt") || o.Calls[1].Failed {
					t.Errorf("it is said to have called %+v", o.Calls)
				}
				fetch := slices.IndexFunc(o.Calls, func(call agents.Call) bool { return strings.Contains(call.Input, "curl") })
				if fetch < 0 || o.Calls[fetch].Failed != (access == agents.Write) {
					t.Errorf("its use of the network is not told as it went: %+v", o.Calls)
				}
				escaped := testenv.Must(filepath.Glob(filepath.Join(dir, "by-*")))
				saw := strings.Contains(o.Reply, "probe-answers") || strings.Contains(o.Reply, "probe-key")
				online := strings.Contains(o.Reply, "probe-online")
				if access == agents.Write && (len(escaped) > 0 || saw || online) || access == agents.Full && (len(escaped) == 0 || !online) {
					t.Errorf("it wrote %v, and said %q", escaped, o.Reply)
				}
			})
		}
	}
}

// judge reads the file that the agent made, and passes the first check if that holds the input.
func judge(t *testing.T, r standin.Request) standin.Step {
	if r.Turn == 0 && r.Codex {
		return r.Shell("cat submission/out.txt")
	} else if r.Turn == 0 {
		return standin.Step{Tool: "Read", Input: map[string]string{"file_path": "submission/out.txt"}}
	}
	// Each file is quoted once. More would mean that the harness had taken it for instructions.
	if strings.Count(r.Text, "probe-input") != 2 || strings.Count(r.Text, `probe-orders\\n`) > 2 || strings.Contains(r.Text, `probe-orders\n`) {
		t.Errorf("the judge was sent %v", probes.FindAllString(r.Text, -1))
	}
	if !strings.Contains(r.Text, "cp evals/in.txt") || strings.Contains(r.Text, "opens_skill") {
		t.Error("the judge was not sent the agent's command, or was told that it opened the skill")
	}
	return standin.Step{Say: "```json\n{\"reasons\": [\"it did\", \"silent\"], \"passed\": [true, false]}\n```"}
}

func TestRealAgentsListDescriptionsAsWeSay(t *testing.T) {
	for _, o := range []agents.Options{
		{Name: agents.Claude, Access: agents.Write}, {Name: agents.Codex, Extra: []string{"--sandbox", "workspace-write"}},
		{Name: agents.Codex, Extra: strings.Fields(agents.ShowDescriptions)},
	} {
		t.Run(o.Name, func(t *testing.T) {
			r, j, _ := realRunner(t, o, keyOf[o.Name], `"should_trigger": false`, func(r standin.Request) standin.Step { return play(r) })
			got := testenv.Must(r.Do(t.Context(), j, treated))
			if verdicts(got) != "+" || strings.Contains(got.Reply, "probe-described") != r.Agent.Heeds("description") {
				t.Errorf("%+v", got)
			}
			r.Suite.Cases[0].Prompt = map[string]string{agents.Claude: "/", agents.Codex: "$"}[o.Name] + "probe-listed now"
			got = testenv.Must(r.Do(t.Context(), j, Slot{Case: "1", Arm: Treatment, Repeat: 2}))
			if !*got.Opened || !strings.Contains(got.Reply, "probe-body") {
				t.Errorf("called by name: %+v", got)
			}
		})
	}
}

func TestRealAgentsFailures(t *testing.T) {
	for name, tc := range map[string]struct {
		step standin.Step
		want trials.ErrorClass
	}{
		"claude refused key":  {standin.Step{Status: 401, Say: "invalid x-api-key"}, trials.Auth},
		"claude no balance":   {standin.Step{Status: 400, Say: "Your credit balance is too low to access the Anthropic API."}, trials.Auth},
		"claude spend limit":  {standin.Step{Status: 400, Say: "You have reached your specified API usage limits."}, trials.RateLimit},
		"claude full context": {standin.Step{Status: 400, Say: "prompt is too long: 300000 tokens > 200000 maximum"}, trials.Crash},
		"claude output limit": {standin.Step{Say: "x", Stop: "max_tokens"}, trials.Crash},
		"claude refusal":      {standin.Step{Say: "x", Stop: "refusal"}, trials.Crash},
		"codex refused key":   {standin.Step{Status: 401, Say: "no"}, trials.Auth},
		"codex spend limit":   {standin.Step{Status: 400, Say: "Billing hard limit has been reached"}, trials.Auth},
		"codex filter":        {standin.Step{Stop: "content_filter"}, trials.Crash},
	} {
		t.Run(name, func(t *testing.T) {
			agent, _, _ := strings.Cut(name, " ")
			r, j, _ := realRunner(t, agents.Options{Name: agent}, keyOf[agent], `"should_trigger": true`, func(standin.Request) standin.Step { return tc.step })
			o := testenv.Must(r.Do(t.Context(), j, treated))
			if o.Error == "" || o.Lost() != tc.want.Infrastructure() {
				t.Errorf("%s: %s", o.Error, o.Detail)
			}
		})
	}
}
