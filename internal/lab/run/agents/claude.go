package agents

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"evolve/schemas"
)

var claudeKeys = []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"}

// claude runs Claude Code in print mode, where whatever is not allowed is denied.
func claude(o Options) *Harness {
	h := &Harness{
		Options: o, Runtime: "claude-code",
		SignIn:  "run `claude auth login`, or set ANTHROPIC_API_KEY, or CLAUDE_CODE_OAUTH_TOKEN from `claude setup-token`",
		program: Claude, skills: ".claude/skills", passed: append(slices.Clone(claudeKeys), "ANTHROPIC_BASE_URL"), read: readClaude,
	}
	h.login, h.secrets = claudeLogin()
	if o.Access == Write {
		h.NoShell = claudeSandboxFault()
	}
	h.prepare = func(t Task) (args, env []string, err error) {
		own := filepath.Join(t.Folder.Home, ".claude")
		env = []string{"CLAUDE_CONFIG_DIR=" + own, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}
		if !anySet(claudeKeys) {
			env = append(env, borrowClaudeLogin(t.Folder, h.login))
		}
		if h.Access == Write && t.Skill != "" {
			err = makePlugin(own)
		}
		return h.claudeArgs(t, own), env, err
	}
	return h
}

func (h *Harness) claudeArgs(t Task, own string) []string {
	args := []string{
		"--print", "--output-format", "stream-json", "--verbose", "--no-session-persistence",
		// Without this it loads skills and CLAUDE.md from every folder above the run's.
		"--setting-sources", "user", "--strict-mcp-config", "--permission-mode", "dontAsk",
	}
	tools, allowed := "Skill,Read,Glob,Grep", "Skill,Read(~/.claude/skills/**)"
	switch {
	case h.Access == Full:
		tools += ",Write,Edit,Bash,WebFetch,WebSearch"
		allowed = tools
	case h.Access == Write && h.NoShell == "":
		tools, allowed = tools+",Write,Edit,Bash", allowed+",Edit(./**),Bash"
	case h.Access == Write:
		tools, allowed = tools+",Write,Edit", allowed+",Edit(./**)"
	}
	if h.Access == Write {
		// Else a skill's own allowed-tools would let it write anywhere. In this mode
		// Claude Code takes skills from plugins alone.
		args = append(args, "--restricted")
		if t.Skill != "" {
			args = append(args, "--plugin-dir", own, "--add-dir", h.SkillDir(t.Folder, t.Skill))
		}
	}
	args = append(args, "--tools", tools, "--allowedTools", allowed, "--settings", h.claudeSettings(t))
	if t.Model != "" {
		args = append(args, "--model="+t.Model)
	}
	return append(args, h.Extra...)
}

// makePlugin has Claude Code take dir, with its skills folder, for a plugin.
func makePlugin(dir string) error {
	manifest := filepath.Join(dir, ".claude-plugin", "plugin.json")
	return errors.Join(os.MkdirAll(filepath.Dir(manifest), 0o700), os.WriteFile(manifest, []byte(`{"name": "local"}`), 0o600))
}

func (h *Harness) claudeSettings(t Task) string {
	type object = map[string]any // as Claude Code's settings are nested
	denied := []string{}
	for _, path := range t.Hidden {
		rule := "Read(//" + strings.TrimPrefix(filepath.ToSlash(path), "/")
		denied = append(denied, rule+")", rule+"/**)")
	}
	// A skill's hooks would run outside the sandbox.
	settings := object{"permissions": object{"deny": denied}, "disableAllHooks": h.Access != Full}
	if h.Access == Read || h.NoShell != "" { // or a skill that runs a command as it loads would not load
		settings["disableSkillShellExecution"] = true
	}
	if h.Access == Write && h.NoShell == "" {
		var keys []object
		for _, name := range claudeKeys {
			keys = append(keys, object{"name": name, "mode": "deny"})
		}
		settings["sandbox"] = object{
			"enabled": true, "failIfUnavailable": true, "allowUnsandboxedCommands": false, "credentials": object{"envVars": keys},
		}
	}
	return string(schemas.Canonical(settings))
}

// claudeSandboxFault says why Claude Code cannot confine commands here, or "".
func claudeSandboxFault() string {
	switch {
	case runtime.GOOS == "darwin":
		return ""
	case runtime.GOOS != "linux":
		return "Claude Code has no sandbox on this system"
	case !onPath("bwrap") || !onPath("socat"):
		return "Claude Code's sandbox needs bubblewrap and socat"
	case exec.Command("bwrap", "--ro-bind", "/", "/", "--unshare-all", "true").Run() != nil:
		return "bubblewrap, which Claude Code's sandbox needs, may not make namespaces here"
	}
	return ""
}

// claudeLogin returns the file that signing in wrote, if any, and the secrets in it.
func claudeLogin() (path string, secrets []string) {
	path = inConfig("CLAUDE_CONFIG_DIR", ".claude", ".credentials.json")
	text, err := os.ReadFile(path)
	if err != nil {
		return "", nil
	}
	var login struct {
		Tokens struct {
			Access  string `json:"accessToken"`
			Refresh string `json:"refreshToken"`
		} `json:"claudeAiOauth"`
	}
	_ = json.Unmarshal(text, &login) // whether the file is sound is for claude to say
	return path, []string{login.Tokens.Access, login.Tokens.Refresh}
}

// claudeSignedIn guesses yes on macOS, where the sign-in is in the keychain.
func claudeSignedIn() bool {
	login, _ := claudeLogin()
	return login != "" || anySet(claudeKeys) || runtime.GOOS == "darwin"
}

// borrowClaudeLogin returns the variable that has a run use the user's own
// sign-in where it lies, so that a refreshed token is the user's too.
func borrowClaudeLogin(f Folder, login string) string {
	dir := os.Getenv("CLAUDE_CONFIG_DIR")
	if runtime.GOOS == "darwin" {
		home, _ := os.UserHomeDir()
		_ = os.Mkdir(filepath.Join(f.Home, "Library"), 0o700) // without the link, the run says that it is not signed in
		_ = os.Symlink(filepath.Join(home, "Library", "Keychains"), filepath.Join(f.Home, "Library", "Keychains"))
	} else if login != "" {
		dir = filepath.Dir(login)
	}
	return "CLAUDE_SECURESTORAGE_CONFIG_DIR=" + dir
}
