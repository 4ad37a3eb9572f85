package proc

import (
	"bytes"
	"errors"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// A tree is every descendant of the keeper. As a subreaper, the keeper becomes
// the parent of each orphan, whatever session or group it has moved to.
type tree struct{}

func newTree() (tree, error) { return tree{}, unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// end kills the keeper's children, generation by generation, until it has none.
// A child's id cannot be reused before we reap it, so no stranger is ever hit.
func (tree) end(leader int) {
	killGroup(leader)
	for deadline := time.Now().Add(patience); reap() && time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		for _, pid := range children() {
			killGroup(pid)
			_ = unix.Kill(pid, unix.SIGKILL)
		}
	}
}

// reap collects the children that have ended and reports whether any remain.
func reap() bool {
	for {
		pid, err := unix.Wait4(-1, nil, unix.WNOHANG, nil)
		if pid <= 0 {
			return !errors.Is(err, unix.ECHILD)
		}
	}
}

func children() (pids []int) {
	self := strconv.Itoa(os.Getpid())
	entries, _ := os.ReadDir("/proc")
	for _, e := range entries {
		pid, err := strconv.Atoi(e.Name())
		if err != nil {
			continue
		}
		// "pid (name) state ppid ...", where the name may hold anything.
		stat, _ := os.ReadFile("/proc/" + e.Name() + "/stat")
		if f := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]); len(f) > 1 && string(f[1]) == self {
			pids = append(pids, pid)
		}
	}
	return pids
}
