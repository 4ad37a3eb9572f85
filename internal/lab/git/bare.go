package git

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

// transport matches the settings that say where origin is and how to sign in there.
var transport = regexp.MustCompile(`^((http|credential|url|ssh|protocol)\.|core\.(sshcommand|askpass|gitproxy)\n|` +
	`remote\.origin\.(url|pushurl|proxy|proxyauthmethod|uploadpack|receivepack|vcs)\n)`)

// initBare makes a bare repository in dir, and returns the call that works on it.
// That call reaches origin just as r does, runs none of the user's hooks, and asks
// no questions. Settings go in the environment, since they may hold a token.
func (r *Repo) initBare(ctx context.Context, dir string) (call, error) {
	binding, err := r.Run(ctx, "rev-parse", "--show-object-format", "--local-env-vars")
	if err != nil {
		return call{}, err
	}
	format, variables, _ := strings.Cut(binding, "\n")
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(strings.Fields(variables), name)
	})
	bare := call{env: append(env, "GIT_DIR="+dir, "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")}
	if _, err := r.run(ctx, bare, "init", "--quiet", "--bare", "--template=", "--object-format="+format); err != nil {
		return call{}, err
	}
	settings, err := r.transportBeyond(ctx, bare)
	settings = append(settings, "core.hooksPath\n"+os.DevNull, "gc.auto\n0", "maintenance.auto\nfalse", "advice.pushUpdateRejected\nfalse")
	for i, setting := range settings {
		key, value, _ := strings.Cut(setting, "\n")
		bare.env = append(bare.env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, value))
	}
	bare.env = append(bare.env, fmt.Sprintf("GIT_CONFIG_COUNT=%d", len(settings)))
	return bare, err
}

// transportBeyond returns the transport settings that r has and another repository
// lacks, each as a key, a line end and a value. One that both have must not be
// given twice: a host refuses two Authorization headers.
func (r *Repo) transportBeyond(ctx context.Context, other call) ([]string, error) {
	shared, err := r.run(ctx, other, "config", "--list", "-z")
	if err != nil {
		return nil, err
	}
	own, err := r.Run(ctx, "config", "--list", "-z")
	return slices.DeleteFunc(strings.Split(own, "\x00"), func(setting string) bool {
		return !transport.MatchString(setting) || strings.Contains("\x00"+shared, "\x00"+setting+"\x00")
	}), err
}
