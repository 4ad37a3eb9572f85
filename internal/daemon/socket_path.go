package daemon

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"time"

	"evolve/contracts/fault"
	"evolve/contracts/skill"
)

// mostPath is the longest path that a socket may have on every system: macOS
// has 104 bytes for it and its NUL.
const mostPath = 103

// defaultSocket is in the root if that leaves room for it. If not, it is in a
// folder of the user's own with a short path, and named for the root.
func defaultSocket(root string) string {
	sum := sha256.Sum256([]byte(root))
	path := filepath.Join(root, socketFile)
	for _, dir := range []string{os.Getenv("XDG_RUNTIME_DIR"), os.TempDir(), "/tmp"} {
		if len(path) > mostPath && filepath.IsAbs(dir) {
			path = filepath.Join(dir, fmt.Sprintf("evolve-%d", os.Getuid()), fmt.Sprintf("%x.sock", sum[:8]))
		}
	}
	return path
}

// Find returns the socket of the daemon that serves root or, if none does, the one
// that it would take by default. It creates nothing.
func Find(root string) (socket string, running bool) {
	if path, err := os.ReadFile(filepath.Join(root, pathFile)); err == nil && dial(string(path)) == nil {
		return string(path), true
	}
	return defaultSocket(root), false
}

// dial reports whether anything listens on path.
func dial(path string) error {
	conn, err := net.DialTimeout("unix", path, time.Second)
	if err != nil {
		return err
	}
	return conn.Close()
}

// socketPath returns the absolute path for the socket. That also keeps a name that
// starts with @ from meaning an abstract socket, which anyone could connect to.
func socketPath(root, path string) (_ string, err error) {
	if path == "" {
		path = defaultSocket(root)
		if filepath.Dir(path) != root {
			err = makePrivate(filepath.Dir(path))
		}
	} else {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return "", err
	}
	if err := skill.CheckOutside(path); err != nil {
		return "", err
	}
	if len(path) > mostPath {
		return "", fault.Refuse("unsafe-socket", "the path %s has %d bytes, and a socket's may have %d", path, len(path), mostPath).
			WithHint("choose a shorter one, or leave out --socket")
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return "", fault.Refuse("unsafe-socket", "there is no folder %s for the socket", filepath.Dir(path)).WithHint("make the folder first")
	}
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSocket == 0 {
		return "", fault.Refuse("unsafe-socket", "%s is not a socket, and is left as it is", path).WithHint(otherSocket)
	}
	return path, nil
}

// makePrivate makes a folder in a shared place, and refuses one that someone else
// has put there: its owner could swap the socket for their own.
func makePrivate(dir string) error {
	if err := skill.CheckOutside(dir); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o700); !errors.Is(err, fs.ErrExist) {
		return err
	}
	info, err := os.Lstat(dir)
	if err == nil && (!info.IsDir() || !private(info)) {
		return fault.Refuse("unsafe-socket", "%s is not a folder that is yours alone", dir).WithHint(otherSocket)
	}
	return err
}
