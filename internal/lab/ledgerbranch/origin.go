package ledgerbranch

import (
	"context"
	"math/rand/v2"
	"time"

	"evolve/contracts/fault"
	"evolve/internal/lab/git"
)

// ErrUnreachable is the code of a fetch or a push that cannot succeed.
const ErrUnreachable = "ledger-unreachable"

const (
	// mostFailures is how often a fetch or a push may fail while the branch stands still.
	mostFailures = 4
	// mostRaces is how many pushes in a row may lose to other jobs'.
	mostRaces = 100
)

// pause waits after the nth try: longer each time, and by chance, so that jobs fall out of step.
func pause(ctx context.Context, n int) error {
	select {
	case <-time.After(rand.N(100 * time.Millisecond << min(n, 6))):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (b *Branch) errUnreachable(verb string, cause error) error {
	return fault.New(fault.System, ErrUnreachable, "could not %s the branch %s: %v", verb, b.Name, cause)
}

func (b *Branch) fetch(ctx context.Context) error {
	for n := 1; !b.readOnly; n++ {
		err := b.remote.Fetch(ctx)
		if err == nil {
			return nil
		}
		if n == mostFailures {
			return b.errUnreachable("fetch", err)
		}
		if err := pause(ctx, n); err != nil {
			return err
		}
	}
	return nil
}

// publish pushes the files that prepare makes from the branch as it is. As long as
// that loses a race, it fetches and calls prepare again. With no files it pushes nothing.
func (b *Branch) publish(ctx context.Context, message string, prepare func() (map[string]string, error)) error {
	if err := b.fetch(ctx); err != nil {
		return err
	}
	for tries, failures := 1, 0; ; tries++ {
		files, err := prepare()
		if err != nil || len(files) == 0 || b.readOnly {
			return err
		}
		parent := b.remote.Tip
		refusal := b.remote.Push(ctx, message, files)
		switch {
		case refusal == nil:
			b.pushed = true
			return nil
		case fault.Is(refusal, git.ErrDenied) && !b.pushed:
			b.readOnly = true
			b.Notify("there is no write access to the branch %s, so this test is made in a scratch store, and nothing of it is recorded", b.Name)
			return nil
		}
		if err := pause(ctx, tries); err != nil {
			return err
		}
		if err := b.fetch(ctx); err != nil {
			return err
		}
		if b.remote.Tip == parent {
			failures++
		}
		if failures == mostFailures || tries == mostRaces {
			return b.errUnreachable("push to", refusal)
		}
	}
}
