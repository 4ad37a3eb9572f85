package try

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/files"
	"evolve/internal/lab/git"
	"evolve/internal/lab/run/agents"
	"evolve/internal/lab/run/suites"
	"evolve/internal/text/lazy"
)

// The lab cannot see which files a Command takes its suite from, and its results show a
// case's checks in part at best. So that the finding on one suite is never given for
// another, a test is tied to every file that may be the suite.

// commandFiles are the files that may be a Command's suite, or the scripts of an agent and a judge.
type commandFiles struct {
	repo      *git.Repo         // nil outside one
	tracked   map[string]string // git's id of each file's content, by its name
	untracked contracts.Digest  // of --evals, if git tracks none of it
}

func (f commandFiles) digest() contracts.Digest {
	return contracts.DigestOf([]any{f.tracked, f.untracked})
}

// documentation matches the names of files that are not taken for a suite unless they are named.
var documentation = lazy.Regexp(`(?i)^((docs?|\.github)/|(readme|changelog|licen[cs]e|contributing)(\.\w+)?$)`)

// findCommandFiles returns the skill's own suite, and the files that the command or --evals names.
// Without --evals it adds all others, but for skills and documentation. It goes by what git
// tracks where it can: the logs and caches that a harness writes must not end its test.
func (t *Test) findCommandFiles(ctx context.Context) (f commandFiles, err error) {
	f.repo, err = openRepo(ctx, ".")
	if err != nil {
		return f, err
	}
	evalsTracked := false
	if f.repo != nil {
		if f.tracked, err = t.trackedCommandFiles(ctx, f.repo); err != nil {
			return f, err
		}
		evals := newPlaces(f.repo, t.Evals)
		evalsTracked = slices.ContainsFunc(slices.Collect(maps.Keys(f.tracked)), evals.hold)
	}
	if t.Evals != "" && !evalsTracked {
		f.untracked, err = digestOfPath(t.Evals)
	}
	return f, err
}

func (t *Test) trackedCommandFiles(ctx context.Context, repo *git.Repo) (map[string]string, error) {
	dirs, err := SkillsIn(ctx, repo)
	if err != nil {
		return nil, err
	}
	suite := []string{t.Evals, filepath.Join(t.Skill, suites.EvalsFolder), filepath.Join(t.Skill, suites.ScenariosFolder)}
	skills, named := newPlaces(repo, dirs...), newPlaces(repo, append(suite, t.pathsIn(t.Command)...)...)
	outputs := newPlaces(repo, append([]string{t.Store}, t.Outputs...)...)
	tracked, err := repo.Tracked(ctx)
	rewritten := t.rewrittenFiles()
	for name := range tracked {
		mayBeFound := t.Evals == "" && !documentation().MatchString(name) && !skills.hold(name)
		mayBeWritten := outputs.hold(name) || path.Base(name) == ".gitignore"
		if mayBeWritten || !mayBeFound && !named.hold(name) {
			delete(tracked, name)
		} else if first, ok := rewritten[name]; ok {
			tracked[name] = first
		}
	}
	return tracked, err
}

// findScripts returns the tracked files that the command lines of the agent and the judge name.
func (t *Test) findScripts(ctx context.Context) (f commandFiles, err error) {
	lines := t.Judge.Command
	if t.Agent.Name == agents.Command {
		lines += " " + strings.Join(t.Agent.Extra, " ")
	}
	if lines == "" {
		return f, nil
	}
	if f.repo, err = openRepo(ctx, "."); f.repo == nil {
		return f, err
	}
	named := newPlaces(f.repo, t.pathsIn(lines)...)
	f.tracked, err = f.repo.Tracked(ctx)
	maps.DeleteFunc(f.tracked, func(name, _ string) bool { return !named[name] })
	return f, err
}

// pathsIn returns the words of a command line, but for folders that hold the skill.
func (t *Test) pathsIn(line string) []string {
	words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\n\"'=;|&()<>", r) })
	return slices.DeleteFunc(words, func(word string) bool {
		_, holdsSkill := skill.Within(word, t.Skill)
		return holdsSkill
	})
}

// places are files and folders of a repository, by their names.
type places map[string]bool

// newPlaces leaves out the paths that are empty, or lie elsewhere.
func newPlaces(repo *git.Repo, paths ...string) places {
	p := places{}
	for _, path := range paths {
		if name, inside := skill.Within(repo.Root, path); inside && path != "" {
			p[name] = true
		}
	}
	return p
}

// hold reports whether a file is one of the places, or lies in one.
func (p places) hold(name string) bool {
	for !p[name] && name != "." {
		name = path.Dir(name)
	}
	return p[name]
}

func digestOfPath(path string) (contracts.Digest, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", fault.Refuse("no-suite", "there is no such file or folder").At(path, 0).In("--evals")
	}
	if info.IsDir() {
		return skill.TreeDigest(path)
	}
	return files.Digest(path)
}
