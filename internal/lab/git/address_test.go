package git

import (
	"regexp"
	"strings"
	"testing"
)

// A repository has one address, whoever reaches it and by whatever protocol.
func FuzzAddress(f *testing.F) {
	f.Add("token:s3@cret", "Example.test", "team/skills")
	f.Add("git", "host", "~me/a.git/b")
	host, path := regexp.MustCompile(`^[\w.-]{2,}$`), regexp.MustCompile(`^[\w~][\w~./-]*\w$`)
	f.Fuzz(func(t *testing.T, user, at, name string) {
		want := address("https://" + at + "/" + name + ".git")
		if !host.MatchString(at) || !path.MatchString(name) || strings.ContainsAny(user, "/\n") {
			return
		}
		for _, url := range []string{"https://" + user + "@" + at + ":8443/" + name + ".git/", "ssh://" + user + "@" + at + "/" + name + ".git", user + "@" + at + ":" + name + ".git"} {
			if got := address(url); got != want {
				t.Fatalf("%q has the address %q, want %q", url, got, want)
			}
		}
	})
}
