//go:build unix

package ledger

import (
	"errors"
	"os"
	"syscall"
)

// Claim implements File.
func (f osFile) Claim() error {
	err := syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return ErrClaimed
	}
	return os.NewSyscallError("flock "+f.Name(), err)
}

// Unclaim implements File. Closing is not enough: a read that is still under way
// keeps the file open, and so the claim.
func (f osFile) Unclaim() error {
	return os.NewSyscallError("flock "+f.Name(), syscall.Flock(int(f.Fd()), syscall.LOCK_UN))
}
