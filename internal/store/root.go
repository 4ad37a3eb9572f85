package store

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"evolve/contracts/fault"
	"evolve/contracts/skill"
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
		root = skill.Resolve(filepath.Join(dir, "evolve"))
	}
	if rest, ok := strings.CutPrefix(root, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		root = skill.Resolve(home) + rest
	}
	const local = "use a folder of its own on a local disk; `evolve export` moves a ledger between machines"
	if strings.HasPrefix(root, "//") || strings.HasPrefix(root, `\\`) {
		return "", errUnsafe(root, "is a network path").WithHint(local)
	}
	resolved, existing := skill.Resolve(root), existingPart(filepath.Clean(root))
	info, err := os.Stat(existing)
	switch {
	case !filepath.IsAbs(root):
		return "", errUnsafe(root, "is relative").WithHint("use %s", resolved)
	case filepath.Dir(resolved) == resolved:
		return "", errUnsafe(root, "is a whole file system").WithHint(local)
	case throughLink(filepath.Clean(root)) && err == nil:
		return "", errUnsafe(root, "goes through a link").WithHint("use %s", resolved)
	case err != nil:
		return "", errUnsafe(root, "goes through a link that leads nowhere").WithHint(local)
	case !info.IsDir():
		return "", errUnsafe(root, "is not a folder").WithHint(local)
	case remote(existing):
		return "", errUnsafe(root, "is on a network file system, where locks cannot be trusted").WithHint(local)
	}
	return resolved, nil
}

// WritableRoot is Root for a command that will write only after slow work, and so
// wants to hear now what [Prepare] would refuse.
func WritableRoot(flag string) (string, error) {
	root, err := Root(flag)
	if err != nil {
		return "", err
	}
	return root, CheckWritable(root)
}

func errUnsafe(root, why string) *fault.Error {
	return fault.Refuse("unsafe-state-root", "the state root %s %s", root, why)
}

// existingPart returns the longest start of an absolute path that exists.
func existingPart(path string) string {
	for filepath.Dir(path) != path {
		if _, err := os.Lstat(path); err == nil {
			break
		}
		path = filepath.Dir(path)
	}
	return path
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
