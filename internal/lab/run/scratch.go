package run

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/lab/run/agents"
)

// A Scratch is this process's temporary folder. Its lock tells a later process
// whether it is in use, or was left by one that was killed.
type Scratch struct {
	Dir  string
	lock *flock.Flock
}

const scratchPrefix = "evolve-lab-"

// NewScratch makes a Scratch, and removes those that were left behind. Call Remove.
func NewScratch() (*Scratch, error) {
	if err := checkOutside(os.TempDir(), "TMPDIR"); err != nil {
		return nil, err
	}
	sweep()
	dir, err := os.MkdirTemp("", scratchPrefix)
	if err != nil {
		return nil, err
	}
	s := &Scratch{Dir: skill.Resolve(dir), lock: flock.New(filepath.Join(dir, "lock"))}
	if err := s.lock.Lock(); err != nil {
		return nil, err
	}
	return s, os.Mkdir(s.private(), 0o700) // only now may it be swept
}

// private is the part that no agent may read.
func (s *Scratch) private() string { return filepath.Join(s.Dir, "snapshots") }

// NewDir returns a new empty folder that no agent may read.
func (s *Scratch) NewDir() (string, error) { return os.MkdirTemp(s.private(), "") }

// Remove removes the folder and all that is in it.
func (s *Scratch) Remove() {
	_ = s.lock.Close()
	agents.RemoveAll(s.Dir)
}

// checkOutside refuses a folder of ours, which the variable chooses, if it lies in a skill.
func checkOutside(dir, variable string) error {
	if err := skill.CheckOutside(dir); err != nil {
		return fault.From(err).WithHint("runs work there; set %s to a place outside it", variable)
	}
	return nil
}

func sweep() {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), scratchPrefix) {
			continue
		}
		dir := filepath.Join(os.TempDir(), entry.Name())
		left := &Scratch{Dir: dir, lock: flock.New(filepath.Join(dir, "lock"), flock.SetFlag(os.O_RDWR))}
		if _, err := os.Stat(left.private()); err != nil {
			continue
		}
		if free, _ := left.lock.TryLock(); free {
			left.Remove()
		}
	}
}
