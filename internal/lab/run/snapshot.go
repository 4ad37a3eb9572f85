package run

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/lab/git"
	"evolve/internal/lab/run/suites"
)

// A Snapshot is a private copy of a skill, from which every run is stocked, so
// that an edit made during a long test cannot change what the digest stands for.
type Snapshot struct {
	Dir     string
	Digest  contracts.Digest // of the whole skill, before anything was hidden
	Content skill.Identity   // likewise, for finding the version that it is a checkout of
}

// Snapshot copies a skill as git would commit it, so that it has one digest in every clone.
func (s *Scratch) Snapshot(from git.Checkout) (*Snapshot, error) {
	to, err := s.NewDir()
	if err != nil {
		return nil, err
	}
	if err := copySkill(from, to); err != nil {
		return nil, err
	}
	content, err := skill.ReadContent(to)
	return &Snapshot{to, content.Digest, content}, err
}

// HideSuite keeps the answers from both arms: it takes them out of the snapshots,
// and closes to the agent the places where they lie in the user's own folders.
// Those are the usual places, and any other at which a folder holds the suite's files.
func (r *Runner) HideSuite(skillDirs ...string) error {
	names := []string{suites.EvalsFolder, suites.ScenariosFolder, path.Base(suites.EvalsFile)}
	for _, dir := range skillDirs {
		for _, file := range r.suiteFiles() {
			if name, inside := skill.Within(dir, file); inside {
				names = append(names, name)
			}
		}
	}
	for _, dir := range skillDirs {
		r.Hidden = append(r.Hidden, skill.Resolve(dir)+"-workspace") // skill-creator's, with checks and graded answers
		for _, name := range names {
			r.Hidden = append(r.Hidden, filepath.Join(dir, filepath.FromSlash(name)))
		}
	}
	r.Hidden = append(r.Hidden, r.suiteFiles()...)
	for _, arm := range r.Arms {
		if arm.Skill == nil {
			continue
		}
		if err := arm.Skill.remove(names); err != nil {
			return err
		}
	}
	return nil
}

func (r *Runner) suiteFiles() []string {
	if r.Suite == nil {
		return nil
	}
	return r.Suite.Files
}

func (s *Snapshot) remove(names []string) error {
	root, err := os.OpenRoot(s.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range names {
		if err := root.RemoveAll(name); err != nil && !errors.Is(err, syscall.ENOTDIR) {
			return err
		}
	}
	return nil
}

// Install copies the snapshot to a new folder.
func (s *Snapshot) Install(dir string) error { return copySkill(git.Checkout{Dir: s.Dir}, dir) }

// FolderName is what the folder of a skill with this title is called in every arm.
func FolderName(title string) string {
	if !filepath.IsLocal(title) || strings.ContainsAny(title, `/\`) || strings.HasPrefix(title, ".") || len(title) > 200 {
		return "skill"
	}
	return title
}

// copySkill copies just what a tree digest covers.
func copySkill(from git.Checkout, to string) error {
	tree := os.DirFS(from.Dir)
	return fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		target := filepath.Join(to, filepath.FromSlash(name))
		skipped := name != "." && (skill.Litter(path.Base(name)) || from.Ignores(name))
		switch {
		case err != nil:
			return err
		case skipped && entry.IsDir():
			return fs.SkipDir
		case skipped:
			return nil
		case entry.IsDir():
			return os.MkdirAll(target, 0o700)
		case entry.Type().IsRegular():
			return copyFile(from, name, target)
		}
		link, err := fs.ReadLink(tree, name)
		if err != nil {
			return fault.Refuse("not-a-skill", "is not an ordinary file").At(filepath.Join(from.Dir, name), 0)
		}
		if filepath.IsAbs(link) || !filepath.IsLocal(filepath.Join(filepath.Dir(name), link)) {
			return fault.Refuse("not-a-skill", "is a link out of the skill's folder, so a run's copy would not be the skill that its digest names").
				At(filepath.Join(from.Dir, name), 0).WithHint("put the file itself there")
		}
		return os.Symlink(link, target)
	})
}

func copyFile(from git.Checkout, name, target string) error {
	file, err := os.Open(filepath.Join(from.Dir, filepath.FromSlash(name)))
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	mode := 0o600 | info.Mode()&0o100
	if from.Converts(name) {
		content, err := io.ReadAll(file)
		return cmp.Or(err, os.WriteFile(target, from.Committed(name, content), mode))
	}
	to, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, file)
	return errors.Join(err, to.Close())
}
