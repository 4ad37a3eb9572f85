package scenarios

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/lab/skilldir"
)

// The names of the arms: without and with a skill, or two versions of one.
const (
	Control   = "control"
	Treatment = "treatment"
	Baseline  = "baseline"
	Candidate = "candidate"
)

// An Arm is one side of a comparison.
type Arm struct {
	Name   string
	Dir    string           // of its skill; "" for none
	Digest contracts.Digest // of Dir, when the arm was made
}

// NewArm returns the arm that holds the skill in dir.
func NewArm(name, dir string) (Arm, error) {
	digest, err := skill.TreeDigest(dir)
	return Arm{name, dir, digest}, err
}

// freeze copies the arm's skill to a new folder, from which every trial is
// stocked, so that an edit made during a long run cannot change what the digest
// stands for. It then takes the scenarios out: they are the answer key.
func (a Arm) freeze(to string, keys []string) error {
	if err := copySkill(a.Dir, to); err != nil {
		return err
	}
	if digest, err := skill.TreeDigest(to); err != nil || digest != a.Digest {
		return errors.Join(err, fault.Refuse("skill-changed", "changed while it was being read").At(a.Dir, 0))
	}
	frozen, err := os.OpenRoot(to)
	if err != nil {
		return err
	}
	defer frozen.Close()
	for _, key := range keys {
		if err := frozen.RemoveAll(key); err != nil {
			return err
		}
	}
	return nil
}

// answerKeys returns the paths, relative to a skill, at which any arm holds scenarios.
func answerKeys(catalog *Catalog, arms []Arm) []string {
	keys := []string{ownCatalog}
	for _, file := range catalog.defined {
		for _, arm := range arms {
			if rel, inside := arm.Holds(file); inside && !slices.Contains(keys, rel) {
				keys = append(keys, rel)
			}
		}
	}
	return keys
}

// Holds reports whether a file, which need not exist yet, lies in the arm's skill, and where.
func (a Arm) Holds(file string) (rel string, inside bool) {
	dir, err := skilldir.RealPath(a.Dir)
	parent, parentErr := skilldir.RealPath(filepath.Dir(file))
	if a.Dir == "" || err != nil || parentErr != nil {
		return "", false
	}
	return skilldir.Within(dir, filepath.Join(parent, filepath.Base(file)))
}

// copySkill copies just what a tree digest covers.
func copySkill(from, to string) error {
	tree := os.DirFS(from)
	return fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		target := filepath.Join(to, filepath.FromSlash(name))
		switch litter := name != "." && skill.Litter(path.Base(name)); {
		case err != nil:
			return err
		case litter && entry.IsDir():
			return fs.SkipDir
		case litter:
			return nil
		case entry.IsDir():
			return os.MkdirAll(target, 0o700)
		case entry.Type()&fs.ModeSymlink == 0:
			return copyFile(tree, name, target)
		}
		link, err := fs.ReadLink(tree, name)
		if err != nil {
			return err
		}
		if filepath.IsAbs(link) || !filepath.IsLocal(filepath.Join(filepath.Dir(name), link)) {
			return fault.Refuse("not-a-skill", "is a link out of the skill's folder, so a trial's copy would not be the skill that its digest names").
				At(filepath.Join(from, name), 0).WithHint("put the file itself there")
		}
		return os.Symlink(link, target)
	})
}

func copyFile(tree fs.FS, name, target string) error {
	from, err := tree.Open(name)
	if err != nil {
		return err
	}
	defer from.Close()
	info, err := from.Stat()
	if err != nil {
		return err
	}
	to, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600|info.Mode()&0o100)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}
