package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"evolve/contracts/skill"
	"evolve/ledger"
)

// Prepare makes root exist, durably, belong to its owner alone, and be safe to keep
// in git. It changes nothing in a folder that [CheckWritable] refuses.
func Prepare(root string) error {
	if err := CheckWritable(root); err != nil {
		return err
	}
	info, err := os.Stat(root)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = createRoot(root)
	case err == nil && openToOthers(info):
		err = os.Chmod(root, 0o700)
	}
	if err == nil {
		instructGit(root)
	}
	return err
}

// CheckWritable refuses a root that lies in a skill, that is shared with other
// users, or that holds other things and no store.
func CheckWritable(root string) error {
	if dir, inside := skill.Around(root); inside {
		return errUnsafe(root, "is inside the skill "+dir+", whose digest it would change").
			WithHint("name a folder outside it with --state-root; a store that is there already can be moved as it is")
	}
	own := filepath.Join(root, "evolve")
	if info, err := os.Stat(root); err == nil && openToOthers(info) && info.Mode()&fs.ModeSticky != 0 {
		return errUnsafe(root, "is shared with other users").WithHint("use %s", own)
	}
	if inUse(root) {
		return nil
	}
	entries, err := os.ReadDir(root)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		name := entry.Name()
		// Another evolve may have begun the store since the first look.
		if !Incidental(name) && !matches(privateFiles, name) && !inUse(root) {
			return errUnsafe(root, "holds no store, and is not empty: it has "+name).WithHint("use a folder of its own, such as %s", own)
		}
	}
	return nil
}

// inUse reports whether root holds a ledger, or a daemon has been started on it.
func inUse(root string) bool {
	return slices.ContainsFunc([]string{ledger.HeadFile, ledger.LogFile, "daemon.lock"}, func(name string) bool {
		info, err := os.Stat(filepath.Join(root, name))
		return err == nil && info.Mode().IsRegular()
	})
}

// Incidental reports whether a folder that holds this name still counts as empty:
// git, a file manager or a new disk put it there.
func Incidental(name string) bool {
	return matches([]string{".git", ".gitattributes", ".gitignore", ".gitkeep", ".keep", ".DS_Store", "._*", "Thumbs.db", "desktop.ini", "lost+found"}, name)
}

func matches(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := filepath.Match(pattern, name) // the patterns are ours
		return matched
	})
}

func openToOthers(info fs.FileInfo) bool {
	return runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0
}

func createRoot(root string) error {
	existing := existingPart(root)
	err := os.MkdirAll(root, 0o700)
	for dir := root; err == nil && len(dir) > len(existing); {
		dir = filepath.Dir(dir)
		err = ledger.Dir(dir).Sync()
	}
	return err
}
