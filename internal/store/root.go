package store

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"evolve/contracts/fault"
	"evolve/ledger"
)

// RootVariable names the state root when no flag does.
const RootVariable = "EVOLVE_STATE_ROOT"

// Root returns the state root: the flag's value, else RootVariable, else a folder
// in the user's state directory. It creates nothing. It refuses a root on which
// locks and fsync cannot be trusted, or that could mean different folders at
// different times.
func Root(flag string) (string, error) {
	root := cmp.Or(flag, os.Getenv(RootVariable))
	if root == "" {
		dir, err := stateDir()
		if err != nil {
			return "", fault.Refuse("unsafe-state-root", "there is no state directory: %w", err).WithHint("set --state-root or %s", RootVariable)
		}
		root, _ = Resolve(filepath.Join(dir, "evolve"))
	}
	if rest, ok := strings.CutPrefix(root, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		home, _ = Resolve(home)
		root = home + rest
	}
	unsafe := func(why string) *fault.Error {
		return fault.Refuse("unsafe-state-root", "the state root %s %s", root, why)
	}
	const local = "use a folder of its own on a local disk; `evolve export` moves a ledger between machines"
	if strings.HasPrefix(root, "//") || strings.HasPrefix(root, `\\`) {
		return "", unsafe("is a network path").WithHint(local)
	}
	resolved, existing := Resolve(root)
	info, err := os.Stat(existing)
	switch {
	case !filepath.IsAbs(root):
		return "", unsafe("is relative").WithHint("use %s", resolved)
	case filepath.Dir(resolved) == resolved:
		return "", unsafe("is a whole file system").WithHint(local)
	case throughLink(filepath.Clean(root)) && err == nil:
		return "", unsafe("goes through a link").WithHint("use %s", resolved)
	case err != nil:
		return "", unsafe("goes through a link that leads nowhere").WithHint(local)
	case !info.IsDir():
		return "", unsafe("is not a folder").WithHint(local)
	case remote(existing):
		return "", unsafe("is on a network file system, where locks cannot be trusted").WithHint(local)
	}
	return resolved, nil
}

// Resolve makes path absolute and follows the links in the part of it that
// exists, which it also returns.
func Resolve(path string) (resolved, existing string) {
	existing, _ = filepath.Abs(path)
	var rest string
	for {
		if _, err := os.Lstat(existing); err == nil || filepath.Dir(existing) == existing {
			break
		}
		existing, rest = filepath.Dir(existing), filepath.Join(filepath.Base(existing), rest)
	}
	if real, err := filepath.EvalSymlinks(existing); err == nil {
		existing = real
	}
	return filepath.Join(existing, rest), existing
}

// throughLink looks for symbolic links and, on Windows, other reparse points.
func throughLink(path string) bool {
	for ; filepath.Dir(path) != path; path = filepath.Dir(path) {
		if info, err := os.Lstat(path); err == nil && info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
			return true
		}
	}
	return false
}

func stateDir() (string, error) {
	if dir := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	switch runtime.GOOS {
	case "windows":
		return os.UserCacheDir() // %LocalAppData%, which does not roam
	case "darwin":
		return os.UserConfigDir()
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "state"), err
}

// Prepare makes root exist, durably, and belong to its owner alone.
func Prepare(root string) error {
	info, err := os.Stat(root)
	if errors.Is(err, fs.ErrNotExist) {
		_, existing := Resolve(root)
		err = os.MkdirAll(root, 0o700)
		for dir := root; err == nil && len(dir) > len(existing); {
			dir = filepath.Dir(dir)
			err = ledger.Dir(dir).Sync()
		}
		return err
	}
	if err != nil || runtime.GOOS == "windows" || info.Mode().Perm()&0o077 == 0 {
		return err
	}
	if info.Mode()&fs.ModeSticky != 0 {
		return fault.Refuse("unsafe-state-root", "the state root %s is shared with other users", root).
			WithHint("use %s", filepath.Join(root, "evolve"))
	}
	return os.Chmod(root, 0o700)
}
