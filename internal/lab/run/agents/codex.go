package agents

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"evolve/contracts/fault"
	"evolve/schemas"
)

var codexKeys = []string{"CODEX_API_KEY", "CODEX_ACCESS_TOKEN"}

// codex runs `codex exec`.
func codex(o Options) (*Harness, error) {
	h := &Harness{
		Options: o, Runtime: Codex, SignIn: "run `codex login`, or set CODEX_API_KEY",
		program: Codex, skills: ".agents/skills", passed: append(slices.Clone(codexKeys), "CODEX_CA_CERTIFICATE"), read: readCodex,
	}
	if !codexSignedIn() && len(o.Extra) == 0 { // extra arguments may name another provider
		return nil, fault.Refuse("harness-credentials", "codex has no credentials that a run could use").WithHint("%s", h.SignIn)
	}
	h.login, h.secrets = codexLogin()
	h.prepare = func(t Task) (args, env []string, err error) {
		args = []string{"exec", "--json", "--ephemeral", "--skip-git-repo-check", "--color", "never"}
		if t.Model != "" {
			args = append(args, "--model="+t.Model)
		}
		own := filepath.Join(t.Folder.Home, ".codex")
		return slices.Concat(args, h.Extra, []string{"-"}), []string{"CODEX_HOME=" + own}, h.furnishCodex(t, own)
	}
	return h, nil
}

func (h *Harness) furnishCodex(t Task, own string) error {
	if err := os.Mkdir(own, 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(own, "config.toml"), []byte(h.codexConfig(t)), 0o600); err != nil {
		return err
	}
	// A link, not a copy: codex rewrites the file when it refreshes a token,
	// and the user's own login must not be left with the spent one.
	link := filepath.Join(own, "auth.json")
	if h.login == "" || anySet(codexKeys) || os.Symlink(h.login, link) == nil {
		return nil
	}
	return os.Link(h.login, link)
}

// codexConfig confines a run with a permission profile, which unlike --sandbox can hide files.
func (h *Harness) codexConfig(t Task) string {
	quote := func(v any) []byte { return schemas.Canonical(v) } // TOML reads JSON's strings and lists
	const unattended = "approval_policy = \"never\"\n"
	switch {
	case slices.ContainsFunc(h.Extra, func(arg string) bool { return arg == "-s" || strings.HasPrefix(arg, "--sandbox") }):
		return unattended
	case h.Access == Full:
		return unattended + "sandbox_mode = \"danger-full-access\"\n"
	}
	config := fmt.Sprintf(`web_search = "disabled"
default_permissions = "run"
shell_environment_policy.exclude = %s
[permissions.run.filesystem]
":root" = "read"
`, quote(codexKeys))
	if h.Access == Write {
		config += fmt.Sprintf("%s = \"write\"\n%s = \"write\"\n", quote(t.Folder.Work), quote(t.Folder.Tmp))
	}
	for _, path := range t.Hidden {
		config += fmt.Sprintf("%s = \"none\"\n", quote(path))
	}
	return unattended + config
}

func codexSignedIn() bool {
	login, _ := codexLogin()
	return login != "" || anySet(codexKeys)
}

// codexLogin returns the file that `codex login` wrote, if any, and the secrets in it.
func codexLogin() (path string, secrets []string) {
	path = inConfig("CODEX_HOME", ".codex", "auth.json")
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
