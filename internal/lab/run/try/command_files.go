package try

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/lab/git"
	"evolve/internal/lab/run/suites"
)

// digestCommandFiles identifies the suite of the user's own harness, so that the
// finding on one suite is never given for another. It covers the files that the
// command or --evals names, and the skill's own suite. Only those that git tracks
// count: the logs and caches that a harness writes must not end its test.
func (t *Test) digestCommandFiles(ctx context.Context) (contracts.Digest, error) {
	repo, err := git.Open(ctx, ".")
	if fault.Is(err, "not-a-repository") || fault.Is(err, "git-missing") {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	words := strings.FieldsFunc(t.Command, func(r rune) bool { return strings.ContainsRune(" \t\n\"'=;|&()<>", r) })
	var named []string
	for _, path := range append(words, t.Evals, suites.Own(t.Skill)) {
		name, inRepo := skill.Within(repo.Root, path)
		_, holdsSkill := skill.Within(path, t.Skill)
		if path != "" && inRepo && !holdsSkill {
			named = append(named, name)
		}
	}
	tracked, err := repo.Tracked(ctx, named)
	if err != nil {
		return "", err
	}
	digests := map[string]contracts.Digest{}
	for _, name := range tracked {
		digests[name] = digestOfFile(filepath.Join(repo.Root, name))
	}
	return contracts.DigestOf(digests), nil
}

// digestOfFile returns "" for what cannot be read, such as a deleted file or a submodule.
func digestOfFile(path string) contracts.Digest {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	digest, _ := contracts.SumReader(file)
	return digest
}
