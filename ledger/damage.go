package ledger

import (
	"errors"
	"fmt"

	"evolve/contracts/fault"
)

// A Damage is a place where a ledger stops verifying. It is the cause of the
// *fault.Error that reports it.
type Damage struct {
	Entry    int64 // where the fault shows; 0 for the head file, or for a file as a whole
	LastGood int64 // the entries up to this one chain
	Reason   string
}

func (d *Damage) Error() string {
	if d.Entry == 0 {
		return d.Reason
	}
	good := "no entry before it is known to be good"
	if d.LastGood > 0 {
		good = fmt.Sprintf("the last good entry is %d", d.LastGood)
	}
	return fmt.Sprintf("entry %d: %s; %s", d.Entry, d.Reason, good)
}

// Broken returns the error for an entry that does not verify.
func Broken(code string, entry, lastGood int64, format string, args ...any) *fault.Error {
	damage := &Damage{entry, max(0, lastGood), fmt.Sprintf(format, args...)}
	return fault.New(fault.Broken, code, "%w", damage).WithHint(WayBack)
}

// The hints that go with a Damage, a full disk and converted line ends. A program
// may follow each with its own commands.
const (
	WayBack        = "nothing was changed or deleted; keep this state root as it is, and go on from a copy that ends at its last good entry"
	WayOffFullDisk = "nothing that was acknowledged is lost. Free some space and do this again, or move to another disk"
	WayFromCRLF    = "that loses nothing: a copy can have the ledger as it was written"
)

func brokenChain(entry, lastGood int64, format string, args ...any) *fault.Error {
	return Broken("event-chain", entry, lastGood, format, args...)
}

// Damaged reports whether err says that a ledger does not verify.
func Damaged(err error) bool {
	_, ok := errors.AsType[*Damage](err)
	return ok
}
