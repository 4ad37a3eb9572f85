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

	"github.com/gofrs/flock"

	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/files"
)

// The daemon's files in the state root.
const (
	socketFile = "daemon.sock"
	lockFile   = "daemon.lock"
	// pathFile names the running daemon's socket, wherever that is.
	pathFile = "daemon.path"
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

// A socket is a listener, and the locks that make it the only one for its root and
// for its path. The system releases them if the daemon dies.
type socket struct {
	path, note string
	listener   *net.UnixListener
	file       fs.FileInfo // what listening put at path
	locks      []*flock.Flock
}

func claim(root, path string) (*socket, error) {
	s := new(socket)
	if err := s.open(root, path); err != nil {
		if s.listener != nil {
			_ = s.listener.Close() // the first error is the one to report
		}
		_ = s.release()
		return nil, err
	}
	return s, nil
}

func (s *socket) open(root, path string) (err error) {
	if got, err := s.lock(filepath.Join(root, lockFile)); err != nil {
		return err
	} else if !got {
		return fault.Refuse("daemon-running", "another daemon is serving %s", root).WithHint("`evolve doctor` shows its socket; one daemon serves any number of clients")
	}
	s.path, err = place(root, path)
	if err != nil {
		return err
	}
	if got, err := s.lock(s.path + ".lock"); err != nil {
		return err
	} else if !got {
		return errInUse(s.path)
	}
	if err := clearStale(s.path); err != nil {
		return err
	}
	s.listener, err = listenPrivately(s.path)
	if err != nil {
		return err
	}
	s.listener.SetUnlinkOnClose(false) // by then the path may be another daemon's
	s.file, err = os.Lstat(s.path)
	if err != nil {
		return err
	}
	s.note = filepath.Join(root, pathFile)
	return files.ReplaceFile(s.note, 0o600, files.Bytes([]byte(s.path)))
}

func (s *socket) lock(path string) (bool, error) {
	lock := flock.New(path)
	s.locks = append(s.locks, lock)
	return lock.TryLock()
}

// check fails if no client can reach the socket any more.
func (s *socket) check() error {
	now, err := os.Lstat(s.path)
	if err != nil || !os.SameFile(now, s.file) {
		return fault.New(fault.System, "socket-removed", "another program moved or removed the socket %s", s.path).
			WithHint("start the daemon again")
	}
	return nil
}

// release follows the closing of the listener. The lock files stay: removing one
// would let two daemons lock two files of one name.
func (s *socket) release() (err error) {
	if s.check() == nil {
		_ = os.Remove(s.path) // the next daemon clears a dead socket
		_ = os.Remove(s.note) // Find believes it only if the socket answers
	}
	for _, lock := range s.locks {
		err = errors.Join(err, lock.Unlock())
	}
	return err
}

const otherSocket = "choose another path with --socket"

func errInUse(path string) error {
	return fault.Refuse("socket-in-use", "another program may be listening on %s, so it is left as it is", path).WithHint(otherSocket)
}

// place returns the absolute path for the socket. That also keeps a name that
// starts with @ from meaning an abstract socket, which anyone could connect to.
func place(root, path string) (_ string, err error) {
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

// clearStale removes the socket of a daemon that died. The lock rules out another
// evolve; any other program's socket goes only if the system says that it is dead.
func clearStale(path string) error {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if !errors.Is(dial(path), errNobodyListens) {
		return errInUse(path)
	}
	return os.Remove(path)
}
