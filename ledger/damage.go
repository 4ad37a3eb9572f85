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

// WayBack is the hint that goes with a Damage.
const WayBack = `nothing was changed or deleted; keep this state root as it is. To go on from its last good entry (give export the same --state-root, if any):
  evolve export --up-to last-good --out rescued.bundle
  evolve restore rescued.bundle --state-root NEW-FOLDER
or restore a bundle that you exported earlier, if that has more`

func brokenChain(entry, lastGood int64, format string, args ...any) *fault.Error {
	return Broken("event-chain", entry, lastGood, format, args...)
}

// Damaged reports whether err says that a ledger does not verify.
func Damaged(err error) bool {
	_, ok := errors.AsType[*Damage](err)
	return ok
}
