package try

import (
	"context"
	"os"
	"os/user"
	"strconv"
	"strings"

	"evolve/contracts"
	"evolve/contracts/skill"
)

// services names CI services by the variables that they set.
var services = [][2]string{
	{"GITHUB_ACTIONS", "github-actions"}, {"GITLAB_CI", "gitlab"}, {"BUILDKITE", "buildkite"}, {"CIRCLECI", "circleci"},
	{"TF_BUILD", "azure-pipelines"}, {"JENKINS_URL", "jenkins"}, {"CI", "ci"},
}

// actors returns who makes the runs, when nobody is named, and who proposed the
// change if that is someone else: a CI service tests what a commit's author wrote.
func (s *source) actors(ctx context.Context) (by, proposer contracts.Actor) {
	service := ciService()
	if service == "" {
		return person(userName()), contracts.Actor{}
	}
	if s.repo != nil {
		if _, address, err := s.repo.LastChange(ctx, s.name); err == nil {
			name, _, _ := strings.Cut(address, "@")
			proposer = person(name)
		}
	}
	return contracts.Actor{ID: service, Lineage: "ci"}, proposer
}

func ciService() string {
	for _, service := range services {
		value := os.Getenv(service[0])
		on, err := strconv.ParseBool(value)
		if on || err != nil && value != "" {
			return service[1]
		}
	}
	return ""
}

func userName() string {
	if current, err := user.Current(); err == nil {
		return current.Username[strings.LastIndex(current.Username, `\`)+1:] // less a Windows domain
	}
	return os.Getenv("USER")
}

// person gives people one lineage, so that no two of them pass for independent unless they say so.
func person(name string) contracts.Actor {
	id := skill.Slug(name)
	if id == "" {
		id = "user-" + contracts.Sum([]byte(name)).Short()
	}
	return contracts.Actor{ID: id, Lineage: "local"}
}
