package scenarios

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"evolve/contracts/fault"
	"evolve/internal/lab/run/proc"
	"evolve/trials"
)

const codexSignIn = "run `codex login`, or set CODEX_API_KEY"

// codex runs `codex exec` in its read-only sandbox.
func codex(model string, extra []string) (*Harness, error) {
	h := &Harness{
		Name: "codex", Runtime: "codex", skills: ".agents/skills", signIn: codexSignIn, read: readCodex,
		Args:   []string{"codex", "exec", "--json", "--ephemeral", "--skip-git-repo-check", "--color", "never"},
		passed: []string{"CODEX_API_KEY", "CODEX_ACCESS_TOKEN", "CODEX_CA_CERTIFICATE"},
	}
	if !slices.ContainsFunc(extra, func(arg string) bool { return arg == "-s" || strings.HasPrefix(arg, "--sandbox") }) {
		h.Args = append(h.Args, "--sandbox", "read-only")
	}
	if model != "" {
		h.Args = append(h.Args, "--model="+model)
	}
	h.Args = append(append(h.Args, extra...), "-")

	hasKey := os.Getenv("CODEX_API_KEY")+os.Getenv("CODEX_ACCESS_TOKEN") != ""
	login := ""
	if !hasKey {
		login, h.secrets = codexLogin()
	}
	if !hasKey && login == "" && len(extra) == 0 { // extra arguments may name another provider
		return nil, fault.Refuse("harness-credentials", "codex has no credentials that a trial could use").WithHint(codexSignIn)
	}
	h.furnish = func(home string) ([]string, error) {
		own := filepath.Join(home, ".codex")
		err := os.Mkdir(own, 0o700)
		// A link, not a copy: codex rewrites the file when it refreshes a token,
		// and the user's own login must not be left with the spent one.
		if link := filepath.Join(own, "auth.json"); err == nil && login != "" && os.Symlink(login, link) != nil {
			err = os.Link(login, link)
		}
		return []string{"CODEX_HOME=" + own}, err
	}
	return h, nil
}

// codexLogin returns the file that `codex login` wrote, if any, and the secrets in it.
func codexLogin() (path string, secrets []string) {
	home, _ := os.UserHomeDir()
	path, _ = filepath.Abs(filepath.Join(cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")), "auth.json"))
	text, err := os.ReadFile(path)
	if err != nil {
		return "", nil
	}
	var login struct {
		Key    string `json:"OPENAI_API_KEY"`
		Tokens struct {
			ID      string `json:"id_token"`
			Access  string `json:"access_token"`
			Refresh string `json:"refresh_token"`
		} `json:"tokens"`
	}
	_ = json.Unmarshal(text, &login) // whether the file is sound is for codex to say
	return path, []string{login.Key, login.Tokens.ID, login.Tokens.Access, login.Tokens.Refresh}
}

type codexEvent struct {
	Type    string `json:"type"`
	Message string `json:"message"`
	Item    struct {
		Type string `json:"type"`
		Text string `json:"text"`
	} `json:"item"`
	Usage struct {
		Input  int64 `json:"input_tokens"`
		Output int64 `json:"output_tokens"`
	} `json:"usage"`
	Error struct {
		Message string `json:"message"`
	} `json:"error"`
}

// readCodex takes the last message of a completed turn as the reply.
func readCodex(r proc.Result) answer {
	var a answer
	list := events[codexEvent](r.Stdout)
	trouble := "" // the latest error that the turn has not got past
	for _, e := range list {
		switch {
		case e.Type == "error", e.Type == "turn.failed":
			trouble = cmp.Or(e.Error.Message, e.Message)
		case e.Type == "turn.completed":
			a.Tokens, trouble = new(e.Usage.Input+e.Usage.Output), ""
		case e.Item.Type == "agent_message":
			a.Reply, trouble = e.Item.Text, ""
		case e.Item.Type != "" && e.Item.Type != "error":
			trouble = ""
		}
	}
	switch {
	case len(list) == 0:
		a.Error = trials.Setup // it never got as far as a thread
	case trouble != "":
		a.Error, a.Detail = codexClass(trouble), proc.Excerpt(trouble)
	case a.Tokens == nil && r.OK():
		a.Error, a.Detail = trials.Crash, "codex ended without completing its turn"
	}
	return a.unless(r)
}

// codexClass reads an error event, which codex gives only as text.
func codexClass(message string) trials.ErrorClass {
	message = strings.ToLower(message)
	has := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(p string) bool { return strings.Contains(message, p) })
	}
	var status int
	if _, after, ok := strings.Cut(message, "status"); ok {
		_, _ = fmt.Sscanf(strings.TrimLeft(after, `": `), "%d", &status)
	}
	switch {
	case status != 0:
		return classOf(status)
	case has("rate limit", "usage limit", "quota", "high demand", "at capacity"):
		return trials.RateLimit
	case has("sign in again", "log in again"):
		return trials.Auth
	case has("stream disconnected", "connection failed", "waiting for network", "error sending request"):
		return trials.Setup
	}
	return trials.Crash
}
