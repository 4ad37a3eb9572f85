//go:build unix

package daemon

import (
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"evolve/contracts/fault"
	"evolve/internal/dev/testenv"
)

// shortDir is a folder with room for a socket, whatever the test's name.
func shortDir(t *testing.T) string {
	dir, err := os.MkdirTemp("/tmp", "evolve-test-")
	testenv.Check(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

func wantRefusal(t *testing.T, root, socket, code string) {
	t.Helper()
	if _, err := Listen(options(root, socket)); !fault.Is(err, code) {
		t.Fatalf("Listen on %q: %v, want %s", socket, err, code)
	}
}

func TestSocketIsOwnerOnlyUnderAnyUmask(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0))
	s := serve(t, options(testenv.TempDir(t), filepath.Join(shortDir(t), "s")))
	if info, err := os.Lstat(s.socket); err != nil || info.Mode() != fs.ModeSocket|0o600 {
		t.Errorf("%v, %v", info.Mode(), err)
	}
	if mask := syscall.Umask(0); mask != 0 {
		t.Errorf("the umask was left at %o", mask)
	}
}

func TestSocketNamedWithAtIsAFile(t *testing.T) {
	t.Chdir(shortDir(t))
	serve(t, options(testenv.TempDir(t), "@evolve-test"))
	_, err := os.Lstat("@evolve-test")
	testenv.Check(t, err)
}

func TestSecondDaemonIsRefused(t *testing.T) {
	s := serve(t, options(testenv.TempDir(t), ""))
	wantRefusal(t, s.root, "", "daemon-running")
	wantRefusal(t, s.root, filepath.Join(shortDir(t), "s"), "daemon-running")
	wantRefusal(t, testenv.TempDir(t), s.socket, "socket-in-use")
	s.get("/v1/health").want(http.StatusOK, "")
	if socket, running := Find(s.root); socket != s.socket || !running {
		t.Errorf("Find: %s, %v", socket, running)
	}
	s.stop()
	serve(t, options(s.root, "")).get("/v1/health").want(http.StatusOK, "")
}

func TestOnlyADeadSocketIsCleared(t *testing.T) {
	root, dir := testenv.TempDir(t), shortDir(t)
	notes := filepath.Join(dir, "notes.txt")
	testenv.Check(t, os.WriteFile(notes, []byte("mine"), 0o600))
	wantRefusal(t, root, notes, "unsafe-socket")
	if text, _ := os.ReadFile(notes); string(text) != "mine" {
		t.Errorf("the file now holds %q", text)
	}
	wantRefusal(t, root, filepath.Join(dir, "missing", "s"), "unsafe-socket")
	wantRefusal(t, root, filepath.Join(dir, strings.Repeat("s", mostPath)), "unsafe-socket")

	path := filepath.Join(dir, "s")
	other, err := net.ListenUnix("unix", &net.UnixAddr{Name: path})
	testenv.Check(t, err)
	wantRefusal(t, root, path, "socket-in-use")
	testenv.Check(t, dial(path))
	other.SetUnlinkOnClose(false)
	testenv.Check(t, other.Close())
	serve(t, options(root, path)).get("/v1/health").want(http.StatusOK, "")
}

func TestLongRootGetsAShortSocket(t *testing.T) {
	root := filepath.Join(testenv.TempDir(t), strings.Repeat("long", 40))
	t.Setenv("XDG_RUNTIME_DIR", shortDir(t))
	promised, running := Find(root)
	if _, err := os.Stat(root); running || err == nil {
		t.Fatalf("before any daemon: running %v, the root %v", running, err)
	}
	if other, _ := Find(root + "er"); other == promised {
		t.Errorf("two roots share %s", other)
	}

	shared := filepath.Dir(promised)
	testenv.Check(t, os.Mkdir(shared, 0o700))
	testenv.Check(t, os.Chmod(shared, 0o777))
	wantRefusal(t, root, "", "unsafe-socket")
	testenv.Check(t, os.Remove(shared))

	s := serve(t, options(root, ""))
	s.get("/v1/health").want(http.StatusOK, "")
	t.Setenv("XDG_RUNTIME_DIR", "") // another shell
	if found, running := Find(root); s.socket != promised || found != promised || !running {
		t.Errorf("promised %s, took %s, found %s (%v)", promised, s.socket, found, running)
	}
}
