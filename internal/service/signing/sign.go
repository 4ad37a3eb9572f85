// Package signing vouches for a store's history, in checkpoints and bundles. It signs
// only what is durable and has just passed a full replay.
package signing

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"syscall"

	"evolve/contracts"
	"evolve/internal/files"
	"evolve/internal/service/audit"
	"evolve/internal/state/replay"
	"evolve/internal/store"
	"evolve/ledger"
)

// A Signer vouches for a store's history.
type Signer struct {
	Store    store.Options
	Key      *ledger.SigningKey // nil for the store's own, which is made on first use
	Progress audit.Watch
}

// durableHead returns a head that will outlast a power cut. Only a writer can
// promise that; what a reader sees may still be in the system's memory alone.
func (s *Signer) durableHead(ctx context.Context, log *ledger.Reader) (head ledger.Head, err error) {
	opts := s.Store
	opts.Mode = store.Write
	err = store.With(ctx, opts, func(open *store.Store) error {
		head = open.Head()
		return open.Commit()
	})
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) {
		return log.Head(), nil // a copy that cannot be written has no write under way
	}
	return head, err
}

// open returns the whole history that can be signed.
func (s *Signer) open(ctx context.Context) (*ledger.Reader, ledger.Head, error) {
	log, err := store.OpenLog(ctx, s.Store.Root)
	if err != nil {
		return nil, ledger.Head{}, err
	}
	head, err := s.durableHead(ctx, log)
	if err != nil {
		return nil, head, errors.Join(err, log.Close())
	}
	return log, head, nil
}

// verify replays the log up to head, and returns the checkpoint to sign.
func (s *Signer) verify(ctx context.Context, log *ledger.Reader, head ledger.Head, pins audit.Pins, visit replay.Visitor) (ledger.Checkpoint, error) {
	tree := pins.Tree(head.Seq)
	h, err := replay.Verify(ctx, s.Progress.Tee(log.From(ledger.Head{}), head.Size), head, replay.Options{Tree: tree, Visit: visit})
	if err == nil {
		_, err = pins.Check(h, tree, nil)
	}
	if err == nil && s.Key == nil {
		s.Key, err = StoreKey(ctx, s.Store)
	}
	if err != nil {
		return ledger.Checkpoint{}, err
	}
	root, _ := tree.Root(head.Seq)
	return ledger.Checkpoint{LedgerID: h.LedgerID, Size: head.Seq, Root: root}, nil
}

// Signed is a history that was signed.
type Signed struct {
	LedgerID string      `json:"ledger_id"`
	Entries  int64       `json:"entries"`
	Head     ledger.Hash `json:"head"`
	Root     string      `json:"root"`
	Key      string      `json:"key"`
	Note     string      `json:"checkpoint"`
}

func (s *Signer) signed(c ledger.Checkpoint, head ledger.Head) (Signed, error) {
	note, err := c.Sign(s.Key)
	return Signed{
		LedgerID: c.LedgerID, Entries: c.Size, Head: head.Hash, Root: c.Root.String(), Key: s.Key.Public.String(),
		Note: string(note),
	}, err
}

// CheckpointReply answers Checkpoint.
type CheckpointReply struct {
	Status string `json:"status"`
	Signed
	ReleaseAuthority contracts.NoAuthority `json:"release_authority"`
}

// Checkpoint signs the store's history. If out is set the checkpoint is also saved
// there, where it may replace only a checkpoint that the history extends.
func (s *Signer) Checkpoint(ctx context.Context, out string) (reply CheckpointReply, err error) {
	earlier, err := checkpointAt(out)
	if err != nil {
		return reply, err
	}
	log, head, err := s.open(ctx)
	if err != nil {
		return reply, err
	}
	defer log.Close()
	c, err := s.verify(ctx, log, head, earlier, nil)
	if err != nil {
		return reply, err
	}
	signed, err := s.signed(c, head)
	if err == nil && out != "" {
		err = files.ReplaceFile(out, 0o644, files.Bytes([]byte(signed.Note)))
	}
	return CheckpointReply{Status: "CHECKPOINT", Signed: signed}, err
}

// checkpointAt pins the checkpoint that path holds, if it holds anything.
func checkpointAt(path string) (pins audit.Pins, err error) {
	if path == "" {
		return pins, nil
	}
	err = files.CheckReplaceable(path, "an earlier checkpoint", func(io.Reader) bool {
		pins, err = audit.ReadPins(nil, []string{path})
		return err == nil
	})
	return pins, err
}
