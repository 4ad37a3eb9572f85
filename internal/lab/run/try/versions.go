package try

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/lab/git"
	"evolve/internal/lab/run"
	"evolve/internal/lab/skilldir"
)

// None is the value of Options.Against that asks for no skill.
const None = "none"

// A Version is the skill of one arm, and where it came from.
type Version struct {
	*run.Snapshot        // nil for no skill
	Name          string // for people: "HEAD", a folder, "no skill"
	Commit        string // that holds just this, if one does
	folder        string // the user's own, if it came from one
}

var noSkill = Version{Name: "no skill"}

// A Base is a baseline that was found in git.
type Base struct {
	Commit string
	Name   string // for people
	Path   string // of the skill in that commit, from the root
}

// A source is a skill's folder, with the repository that it lies in.
type source struct {
	dir     string
	files   git.Checkout // of dir
	repo    *git.Repo    // nil outside one, and for a skill that git ignores
	name    string       // of dir, from the repository's root
	scratch *run.Scratch
}

// openRepo returns nil, and no error, for a folder that is in no repository.
func openRepo(ctx context.Context, dir string) (*git.Repo, error) {
	repo, err := git.Open(ctx, dir)
	if fault.Is(err, "not-a-repository") || fault.Is(err, "git-missing") {
		return nil, nil
	}
	return repo, err
}

func openSource(ctx context.Context, dir string, scratch *run.Scratch) (*source, error) {
	s := &source{dir: dir, files: git.Checkout{Dir: dir}, scratch: scratch}
	repo, err := openRepo(ctx, dir)
	if repo == nil {
		return s, err
	}
	s.name, _ = skill.Within(repo.Root, dir)
	if _, err := repo.Run(ctx, "check-ignore", "--quiet", "--", s.name+"/"+skill.File); err == nil {
		return s, nil
	}
	s.repo = repo
	s.files, err = repo.Working(ctx, s.name)
	return s, err
}

// current is the folder as git would commit it.
func (s *source) current() (v Version, err error) {
	v = Version{Name: s.dir, folder: s.dir}
	v.Snapshot, err = s.scratch.Snapshot(s.files)
	return v, err
}

// at is the skill as a commit has it, or no skill if it has none there.
func (s *source) at(ctx context.Context, commit, name string) (Version, error) {
	work, err := s.scratch.NewDir()
	if err != nil {
		return Version{}, err
	}
	exported, err := s.repo.Export(ctx, commit, s.name, work)
	if err != nil {
		return Version{}, err
	}
	if _, err := os.Lstat(filepath.Join(exported.Dir, skill.File)); err != nil {
		return Version{Name: "no skill, since " + name + " has none"}, nil //nolint:nilerr // that is an answer
	}
	snapshot, err := s.scratch.Snapshot(exported)
	return Version{Snapshot: snapshot, Name: name, Commit: commit}, err
}

// earlier is at for a baseline. It follows a skill that has moved, and takes git's word that
// nothing has changed: an export lacks a submodule's files.
func (s *source) earlier(ctx context.Context, commit, name string) (Version, error) {
	changed, err := s.repo.Changed(ctx, commit)
	if err != nil {
		return Version{}, err
	}
	if !anyIn(s.repo.Path(s.name), changed) {
		same, err := s.current()
		return Version{Snapshot: same.Snapshot, Name: name, Commit: commit}, err
	}
	then := *s
	if then.name, err = s.nameAt(ctx, commit); err != nil {
		return Version{}, err
	}
	return then.at(ctx, commit, name)
}

// named returns the baseline that the user asked for: none, a folder or a commit.
func (s *source) named(ctx context.Context, against string) (Version, error) {
	if strings.EqualFold(against, None) {
		return noSkill, nil
	}
	folder, notASkill := skilldir.OpenSkill(against)
	if notASkill == nil {
		other, err := openSource(ctx, folder.Dir, s.scratch)
		if err != nil {
			return Version{}, err
		}
		return other.current()
	}
	if s.repo == nil {
		return Version{}, notASkill
	}
	commit, err := s.repo.Commit(ctx, against)
	if _, statErr := os.Stat(against); err != nil && statErr == nil {
		return Version{}, notASkill
	} else if err != nil {
		return Version{}, err
	}
	return s.earlier(ctx, commit, against)
}

// usual returns the baseline when none is named: HEAD if the skill has uncommitted
// changes, else where the branch left the default branch. edited says whether a
// version differs from the candidate in more than its suite.
func (s *source) usual(ctx context.Context, edited func(Version) (bool, error)) (Version, error) {
	if s.repo == nil {
		return Version{}, fault.Refuse("no-baseline", "git does not track this skill, so there is no earlier version to compare it with").At(s.dir, 0).
			WithHint("name one: --against OLD-DIR, or --against none")
	}
	head, err := s.repo.Commit(ctx, "HEAD")
	if err != nil {
		return noSkill, nil //nolint:nilerr // nothing is committed yet
	}
	committed, err := s.earlier(ctx, head, "HEAD")
	if err != nil {
		return Version{}, err
	}
	uncommitted, err := edited(committed)
	branch := s.repo.DefaultBranch(ctx)
	if err != nil || uncommitted || branch == "" {
		return committed, err
	}
	base, _, err := s.repo.Base(ctx, branch)
	if err != nil {
		return Version{}, err
	}
	return s.earlier(ctx, base, branch)
}

// commitOf returns HEAD's id if it holds just this version.
func (s *source) commitOf(ctx context.Context, v Version) string {
	if s.repo == nil {
		return ""
	}
	head, err := s.repo.Commit(ctx, "HEAD")
	if err != nil {
		return ""
	}
	if committed, err := s.at(ctx, head, ""); err != nil || committed.Snapshot == nil || committed.Digest != v.Digest {
		return ""
	}
	return head
}

// earlierHint says how to reach the version before the skill's latest commit.
func (s *source) earlierHint(ctx context.Context) string {
	const hint = "edit the skill, or name a baseline: "
	if s.repo != nil {
		commit, _, _ := s.repo.LastChange(ctx, s.name) // with none, it has no parent either
		if _, err := s.repo.Commit(ctx, commit+"~1"); err == nil {
			return hint + "--against " + commit + "~1 tests its latest commit, and --against none tests all of it"
		}
	}
	return hint + "--against REF compares it with a branch or tag, and --against none tests all of it"
}
