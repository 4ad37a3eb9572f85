package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"evolve/contracts/skill"
	"evolve/internal/text/lazy"
)

// Identify names a folder so that its copies in other worktrees and clones get the same
// name: its repository's address, and its path from the root. A folder that git does
// not know is named by its absolute path.
func Identify(ctx context.Context, dir string) string {
	ask := func(args ...string) string {
		out, _ := (&Repo{Root: dir}).run(ctx, call{env: Unbound(os.Environ())}, args...) // no answer is an answer
		return strings.TrimSuffix(out, "\n")
	}
	home := ask("rev-parse", "--path-format=absolute", "--git-common-dir")
	if home == "" {
		return skill.Resolve(dir)
	}
	if origin := ask("config", "--get", "remote.origin.url"); origin != "" {
		home = origin
	}
	return address(home) + "\n" + ask("rev-parse", "--show-prefix")
}

// remoteURL matches https://user:key@host:8443/path and its like, and user@host:path.
var remoteURL = lazy.Regexp(`^(?:[a-z+]+://(?:[^/]*@)?([^/:]+)(?::\d*)?/|(?:[^/]*@)?([^/:]{2,}):)/*(.*)$`)

// address spells a repository's URL or path in one way, whatever the protocol and the user.
func address(url string) string {
	url = strings.TrimPrefix(url, "file://")
	if parts := remoteURL().FindStringSubmatch(url); parts != nil {
		url = strings.ToLower(parts[1] + parts[2] + "/" + parts[3])
	} else if filepath.IsAbs(url) {
		url = filepath.ToSlash(skill.Resolve(url))
	}
	return strings.TrimRight(strings.TrimSuffix(strings.TrimRight(url, "/"), ".git"), "/")
}
