// Package ledgerbranch keeps one ledger for each skill on a git branch, for many
// jobs at once.
//
// Ledgers never merge. A job works on a private copy, and pushes that as a
// fast-forward. If another job was first, it takes that job's ledger and submits its
// own requests to it again. So the branch only ever holds whole ledgers, each an
// extension of the one before, wherever a job is killed.
package ledgerbranch

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"evolve/contracts/fault"
	"evolve/internal/lab/git"
	"evolve/internal/lab/run"
	"evolve/internal/store"
	"evolve/ledger"
)

// What a branch holds: in folder/SKILL, a ledger's two files and its latest signed checkpoint.
const (
	folder         = "skills"
	checkpointFile = "checkpoint"
)

// Options say which branch, and how to use it.
type Options struct {
	Name string
	Key  *ledger.SigningKey // if set, each push carries a checkpoint
	// Delay is how long a deferred request waits for others to share its push.
	Delay  time.Duration
	Notify func(format string, args ...any)
}

// A Branch is a branch of origin that holds ledgers. It is safe for concurrent use. Call Close.
type Branch struct {
	Options
	scratch *run.Scratch

	mu       sync.Mutex // guards what follows, and every Ledger
	remote   *git.RemoteBranch
	ledgers  map[string]*Ledger
	pushed   bool // origin has taken a push
	readOnly bool // origin has denied the first
}

// Open fetches the branch. If there is none, the first push makes it.
func Open(ctx context.Context, repo *git.Repo, o Options) (*Branch, error) {
	scratch, err := run.NewScratch()
	if err != nil {
		return nil, err
	}
	b := &Branch{Options: o, scratch: scratch, ledgers: map[string]*Ledger{}}
	b.remote, err = repo.RemoteBranch(ctx, o.Name, filepath.Join(scratch.Dir, "git"))
	if err == nil {
		err = b.fetch(ctx)
	}
	if err == nil {
		err = b.checkOnlyLedgers(ctx, repo)
	}
	if err != nil {
		scratch.Remove()
		return nil, err
	}
	return b, nil
}

// checkOnlyLedgers keeps a slip of the keyboard from adding commits to someone's work.
func (b *Branch) checkOnlyLedgers(ctx context.Context, repo *git.Repo) error {
	const hint = "name a branch of its own, such as evolve-ledger; it is made if there is none"
	current, _ := repo.Run(ctx, "branch", "--show-current") // without one, the files still tell
	if b.Name == strings.TrimSpace(current) || b.Name == strings.TrimPrefix(repo.DefaultBranch(ctx), "origin/") {
		return fault.Refuse("not-a-ledger-branch", "%s is a branch that you work on", b.Name).WithHint(hint)
	}
	for name := range b.remote.Blobs {
		base := path.Base(name)
		ours := slices.Contains([]string{ledger.LogFile, ledger.HeadFile, checkpointFile, "README.md"}, base)
		if !ours && !store.Incidental(base) && path.Ext(base) != ".pub" {
			return fault.Refuse("not-a-ledger-branch", "the branch %s holds more than ledgers, such as %s", b.Name, name).WithHint(hint)
		}
	}
	return nil
}

// Ledger returns the ledger of the skill that has this name in ledgers.
func (b *Branch) Ledger(skill string) *Ledger {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.ledgers[skill] == nil {
		b.ledgers[skill] = &Ledger{branch: b, skill: skill, root: filepath.Join(b.scratch.Dir, folder, skill)}
	}
	return b.ledgers[skill]
}

// ReadOnly reports whether origin has denied write access. The ledgers are then
// scratch copies, which take requests and are never pushed.
func (b *Branch) ReadOnly() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.readOnly
}

// Close removes the copies, with whatever has not been pushed.
func (b *Branch) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, l := range b.ledgers {
		l.deferred = nil
	}
	b.scratch.Remove()
}
