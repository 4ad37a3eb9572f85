package git

import (
	"context"
	"os"
	"slices"
	"strings"
)

// Init makes dir a repository, with one commit of all that it holds. The user's
// settings and hooks have no say, so it suits samples and tests.
func Init(ctx context.Context, dir, message string) error {
	sample := call{env: append(Unbound(os.Environ()), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull)}
	sample.settings = []string{"user.name=Sample", "user.email=sample@example.com"}
	for _, args := range [][]string{
		{"init", "--quiet", "--initial-branch=main", "--template="},
		{"add", "--all"},
		{"commit", "--quiet", "--message", message},
	} {
		if _, err := (&Repo{Root: dir}).run(ctx, sample, args...); err != nil {
			return err
		}
	}
	return nil
}

// Unbound returns an environment without the variables by which git, as in a hook,
// is bound to one repository wherever it runs.
func Unbound(env []string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool { return strings.HasPrefix(entry, "GIT_") })
}
