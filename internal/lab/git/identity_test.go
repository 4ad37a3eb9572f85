package git

import "testing"

func TestARepositoryHasOneAddress(t *testing.T) {
	for _, url := range []string{
		"https://example.com/team/skills",
		"https://job:key@Example.com:8443/Team/skills.git/",
		"ssh://git@example.com:22/team/skills.git",
		"git@example.com:team/skills.git",
		"example.com:/team/skills",
	} {
		if got := address(url); got != "example.com/team/skills" {
			t.Errorf("%s is %s", url, got)
		}
	}
}
