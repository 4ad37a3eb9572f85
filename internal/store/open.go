package store

import (
	"context"
	"errors"
	"io/fs"
	"syscall"
	"time"

	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/store/index"
	"evolve/ledger"
)

// ErrNoStore is the code of the refusal to open a root that holds no ledger.
const ErrNoStore = "run-not-found"

// orNoStore returns err, as a refusal if it says that there is no ledger.
func orNoStore(root string, err error) error {
	if !errors.Is(err, ledger.ErrNoLedger) {
		return err
	}
	return fault.Refuse(ErrNoStore, "there is no ledger in %s", root).
		WithHint("`evolve-lab try`, `evolve start` or `evolve init` makes one; " +
			"--state-root or EVOLVE_STATE_ROOT names another place, such as skills/NAME in a clone of a ledger branch")
}

// Open waits for the lock and brings the state up to the ledger's head.
func Open(ctx context.Context, opts Options) (*Store, error) {
	opts.FS = opts.Files()
	if opts.Notify == nil {
		opts.Notify = func(string, ...any) {}
	}
	for {
		s, err := open(ctx, opts)
		if !errors.Is(err, ledger.ErrClaimed) {
			return s, err
		}
		// The lock files were removed under a writer. It sees that, and gives way.
		select {
		case <-time.After(lockPoll):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func open(ctx context.Context, opts Options) (*Store, error) {
	s := &Store{ctx: ctx, opts: opts, index: index.New()}
	err := s.acquire()
	if err == nil {
		err = s.openLedger()
	}
	if err == nil {
		err = s.load()
	}
	if err != nil {
		s.invalid = err
		_ = s.Close() // the first error is the one to report
		return nil, orNoStore(opts.Root, err)
	}
	return s, nil
}

func (s *Store) acquire() (err error) {
	mode := s.opts.Mode
	if mode != Create && !Exists(s.opts.FS) {
		return ledger.ErrNoLedger
	}
	if mode == Write || mode == Create {
		err = Prepare(s.opts.Root)
	}
	if err != nil || mode == Rehearse {
		return err
	}
	if _, inSkill := skill.Around(s.opts.Root); inSkill {
		return nil // a store in a skill is read without lock or cache
	}
	slow := time.AfterFunc(3*time.Second, func() { s.opts.Notify("waiting for another evolve to finish with %s", s.opts.Root) })
	defer slow.Stop()
	s.lock, err = ledger.Acquire(s.ctx, ledger.Dir(s.opts.Root))
	if mode == Read && (errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)) {
		return nil // a copy that cannot be written is read without lock or cache
	}
	return err
}

// Exists reports whether dir holds a ledger, or what is left of one.
func Exists(dir ledger.FS) bool {
	_, noHead := dir.Stat(ledger.HeadFile)
	_, noLog := dir.Stat(ledger.LogFile)
	return !errors.Is(noHead, fs.ErrNotExist) || !errors.Is(noLog, fs.ErrNotExist)
}

func (s *Store) openLedger() (err error) {
	switch s.opts.Mode {
	case Read, Rehearse:
		s.log, err = ledger.Open(s.ctx, s.opts.FS)
		if err != nil {
			return err
		}
		return s.log.CheckTail(s.ctx)
	case Create:
		if err := ledger.Create(s.opts.FS); err != nil {
			return err
		}
	}
	s.writer, err = ledger.OpenWriter(s.ctx, s.opts.FS)
	if err != nil {
		return err
	}
	s.log = &s.writer.Reader
	if n := s.writer.Recovery.Adopted; n > 0 {
		s.opts.Notify("an earlier write was cut short; its whole entries (%d) were kept", n)
	}
	if r := s.writer.Recovery; r.SetAside > 0 {
		s.opts.Notify("an earlier write was cut short; %d bytes that were never acknowledged were set aside in %s", r.SetAside, r.File)
	}
	return nil
}

// OpenLog opens the ledger alone, for long reads. It takes no lock.
func OpenLog(ctx context.Context, root string) (*ledger.Reader, error) {
	log, err := ledger.Open(ctx, ledger.Dir(root))
	return log, orNoStore(root, err)
}

// OpenDamagedLog is OpenLog for a rescue: see [ledger.OpenDamaged].
func OpenDamagedLog(ctx context.Context, root string) (*ledger.Reader, error) {
	log, err := ledger.OpenDamaged(ctx, ledger.Dir(root))
	return log, orNoStore(root, err)
}
