package check

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"evolve/internal/files"
	"evolve/internal/lab/skilldir"
)

// snapshotSuffix keeps a harness from loading a snapshot as a second skill.
const snapshotSuffix = ".orig"

// apply writes the repaired files, after saving the present ones in a new
// folder under parent, or beside the skill. It returns that folder, which is
// kept. If a write fails, those before it are undone.
func apply(p *skilldir.Package, files map[string][]byte, parent string) (snapshot string, err error) {
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		if now := skilldir.ReadIn(p.Dir, name); now == nil || now.Raw != p.File(name).Content().Raw {
			return "", treeChanged(p.Dir)
		}
	}
	if snapshot, err = takeSnapshot(p, names, parent); err != nil {
		return "", fmt.Errorf("%s is unchanged, since no snapshot could be made (--snapshot-dir chooses another place): %w", p.Dir, err)
	}
	for i, name := range names {
		if err = replace(p.Path(name), files[name]); err == nil {
			continue
		}
		for _, written := range names[:i] {
			err = errors.Join(err, replace(p.Path(written), []byte(p.File(written).Content().Raw)))
		}
		return "", fmt.Errorf("repairing %s failed and was undone; the originals are also in %s: %w", p.Dir, snapshot, err)
	}
	return filepath.ToSlash(snapshot), nil
}

func takeSnapshot(p *skilldir.Package, names []string, parent string) (string, error) {
	if parent == "" {
		parent = filepath.Join(p.Dir, "..")
	}
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(parent, "."+p.Name+".snapshot-")
	if err != nil {
		return "", err
	}
	for _, name := range names {
		saved := filepath.Join(dir, filepath.FromSlash(name)+snapshotSuffix)
		if err = os.MkdirAll(filepath.Dir(saved), 0o700); err == nil {
			err = files.ReplaceInSkill(saved, 0o600, files.Bytes([]byte(p.File(name).Content().Raw)))
		}
		if err != nil {
			return "", errors.Join(err, os.RemoveAll(dir))
		}
	}
	return dir, nil
}

func replace(name string, data []byte) error {
	info, err := os.Lstat(name)
	if err != nil {
		return err
	}
	return files.ReplaceInSkill(name, info.Mode().Perm(), files.Bytes(data))
}
