package store

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"evolve/contracts/fault"
	"evolve/internal/dev/testenv"
)

func TestRootsThatAreRefused(t *testing.T) {
	dir := testenv.TempDir(t)
	t.Chdir(dir)
	if err := os.Symlink(".", "link"); err != nil {
		t.Skip(err)
	}
	if err := os.WriteFile("file", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for root, hint := range map[string]string{
		"store":                             filepath.Join(dir, "store"),
		filepath.Join(dir, "link", "store"): filepath.Join(dir, "store"),
		filepath.Join(dir, "file", "store"): "local disk",
		`\\server\share`:                    "local disk",
		"//server/share":                    "local disk",
		filepath.VolumeName(dir) + "/":      "local disk",
	} {
		if _, err := Root(root); !fault.Is(err, "unsafe-state-root") || !strings.Contains(fault.From(err).Hint, hint) {
			t.Errorf("%s: %v; want a refusal that suggests %s", root, err, hint)
		}
	}
}

func TestRootComesFromFlagThenVariableThenDefault(t *testing.T) {
	dir := testenv.TempDir(t)
	if err := os.Symlink(dir, filepath.Join(dir, "link")); err != nil {
		t.Skip(err)
	}
	t.Setenv("XDG_STATE_HOME", filepath.Join(dir, "link")) // a root that evolve picks is resolved
	for _, c := range [][3]string{{"flag", "variable", "flag"}, {"", "variable", "variable"}, {"", "", "evolve"}} {
		for i, name := range c {
			if name != "" {
				c[i] = filepath.Join(dir, name)
			}
		}
		t.Setenv(RootVariable, c[1])
		if root, err := Root(c[0]); root != c[2] {
			t.Errorf("got %s (%v), want %s", root, err, c[2])
		}
	}
}

func TestAStoreIsItsOwnersAlone(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	root := testenv.TempDir(t)
	if err := os.Chmod(root, 0o755); err != nil {
		t.Fatal(err)
	}
	if err := With(t.Context(), Options{Root: root, Mode: Create}, func(*Store) error { return nil }); err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(root, "*"))
	for _, path := range append(files, root) {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s: %v, %v", path, info.Mode(), err)
		}
	}
	if len(files) < 2 {
		t.Errorf("the store holds only %v", files)
	}
}
