package scenarios

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"evolve/internal/cli"
	"evolve/schemas"
)

// basic are the variables that any program needs to start and to reach the
// network. No other crosses into a trial unless the harness or the user names it.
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

// environ returns a trial's whole environment. Later entries win.
func (h *Harness) environ(home, tmp string) (env []string) {
	for _, name := range slices.Concat(basic, h.passed) {
		if value, set := os.LookupEnv(name); set {
			env = append(env, name+"="+value)
		}
	}
	return append(env, "HOME="+home, "USERPROFILE="+home,
		"APPDATA="+filepath.Join(home, "AppData", "Roaming"), "LOCALAPPDATA="+filepath.Join(home, "AppData", "Local"),
		"TMPDIR="+tmp, "TEMP="+tmp, "TMP="+tmp)
}

const blanked = "[redacted]"

var tokens = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w.-]{8,}`) })

// blank removes the credentials that we handed over, and anything shaped like one.
func (h *Harness) blank(text string) string {
	for _, secret := range h.secrets {
		text = strings.ReplaceAll(text, secret, blanked)
	}
	if !schemas.Secret(text) {
		return text
	}
	return tokens().ReplaceAllStringFunc(text, func(token string) string {
		if schemas.Secret(token) {
			return blanked
		}
		return token
	})
}
