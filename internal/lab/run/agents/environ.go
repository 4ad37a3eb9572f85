package agents

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"evolve/contracts/skill"
	"evolve/internal/cli"
	"evolve/internal/text/plain"
	"evolve/schemas"
)

// basic are the variables that any program needs to start and to reach the
// network. No other crosses into a run unless the harness or the user names it.
var basic = []string{
	"PATH", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "USER", "LOGNAME", "SHELL",
	"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy",
	"SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS",
	"SystemRoot", "SystemDrive", "ComSpec", "PATHEXT", "ProgramFiles",
}

// minSecret is the length below which a value is a setting, such as "1" or
// "eu-west-1", and blanking it would only garble replies.
const minSecret = 12

// pass adds the user's choice of variables, and notes every value to blank.
func (h *Harness) pass(names []string) error {
	for _, name := range names {
		if strings.Contains(name, "=") || schemas.Secret(name) {
			return cli.Usage("--env takes a variable's name; set its value in your environment, where process lists do not show it")
		}
		if _, set := os.LookupEnv(name); !set {
			return cli.Usage("--env %s: no such variable is set", name)
		}
	}
	h.passed = append(h.passed, names...)
	for _, name := range slices.Concat(basic, h.passed) {
		if value := os.Getenv(name); slices.Contains(h.passed, name) || strings.Contains(value, "@") && name != "PATH" {
			h.secrets = append(h.secrets, value) // a proxy's address may hold a password
		}
	}
	h.secrets = slices.DeleteFunc(h.secrets, func(s string) bool { return len(s) < minSecret })
	slices.SortFunc(h.secrets, func(a, b string) int { return len(b) - len(a) })
	return nil
}

// anySet reports whether any of the variables has a value.
func anySet(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return os.Getenv(name) != "" })
}

// inConfig returns the path of a file in a harness's own folder: the one that
// the variable names, else the usual one in the user's home.
func inConfig(variable, usual, name string) string {
	home, _ := os.UserHomeDir()
	return skill.Resolve(filepath.Join(cmp.Or(os.Getenv(variable), filepath.Join(home, usual)), name))
}

// Blank removes the credentials that we handed over, and anything shaped like one.
func (h *Harness) Blank(text string) string {
	for _, secret := range h.secrets {
		text = strings.ReplaceAll(text, secret, plain.Redacted)
	}
	return plain.Redact(text)
}
