package daemon

import (
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"evolve/contracts/fault"
	"evolve/internal/files"
)

// The daemon's files in the state root.
const (
	socketFile = "daemon.sock"
	lockFile   = "daemon.lock"
	// pathFile names the running daemon's socket, wherever that is.
	pathFile = "daemon.path"
)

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
		return fault.Refuse("daemon-running", "another daemon is serving %s", root).
			WithHint("`evolve doctor` shows its socket; one daemon serves any number of clients")
	}
	s.path, err = socketPath(root, path)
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
