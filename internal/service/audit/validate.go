package audit

import (
	"context"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/state"
	"evolve/internal/state/replay"
	"evolve/internal/store"
	"evolve/ledger"
)

// A Validation says what to check. The whole ledger is checked in any case.
type Validation struct {
	Root      string
	Run       string // the run to describe; empty for the only one, if there is just one
	ChainOnly bool   // check hashes, and skip the rules
	Pins      Pins
	Progress  Watch
}

// ValidateReply answers Validate.
type ValidateReply struct {
	Status      string           `json:"status"`
	RunID       string           `json:"run_id,omitzero"`
	Contract    contracts.Digest `json:"contract_sha256,omitzero"`
	Events      int64            `json:"event_count"` // of the run if there is one, else of the ledger
	Entries     int64            `json:"entries"`
	Head        ledger.Hash      `json:"head"`
	Replayed    bool             `json:"rules_replayed"`
	Kinds       map[string]int64 `json:"kinds,omitempty"`
	Checkpoints []Extension      `json:"checkpoints,omitempty"`
	// Unacknowledged counts bytes past the head, which are no part of the history.
	Unacknowledged int64 `json:"unacknowledged_bytes,omitzero"`
	Writes         int   `json:"writes_performed"`

	ReleaseAuthority contracts.NoAuthority `json:"release_authority"`
}

// Validate replays a store from its first entry. It takes no lock, uses no cache
// and writes nothing.
func Validate(ctx context.Context, v Validation) (ValidateReply, error) {
	log, err := store.OpenLog(ctx, v.Root)
	if fault.Is(err, store.ErrNoStore) && !v.Pins.Empty() {
		err = fault.New(fault.Broken, "checkpoint-mismatch", "there is no ledger in %s to extend the checkpoint", v.Root).
			WithHint("--state-root names another place; if the ledger is gone, `evolve restore BUNDLE` rebuilds it")
	}
	if err != nil {
		return ValidateReply{}, err
	}
	defer log.Close()
	head := log.Head()
	reply := ValidateReply{Status: "VALID", Events: head.Seq, Entries: head.Seq, Head: head.Hash, Replayed: !v.ChainOnly}
	if reply.Unacknowledged, err = log.Unacknowledged(); err != nil {
		return reply, err
	}
	tree := v.Pins.Tree()
	history, err := replay.Verify(ctx, v.Progress.Tee(log.From(ledger.Head{}), head.Size), head, replay.Options{ChainOnly: v.ChainOnly, Tree: tree})
	if err == nil && tree != nil {
		reply.Checkpoints, err = v.Pins.Check(history, tree, OwnKey(v.Root))
	}
	if err != nil {
		return reply, err
	}
	reply.Kinds = history.Kinds
	if v.ChainOnly || v.Run == "" && history.Kinds[state.Init.Name] != 1 {
		return reply, nil
	}
	run, err := history.State.PickRun(v.Run)
	reply.RunID, reply.Contract, reply.Events = run.Run, run.Digest, history.Runs[run.Run]
	return reply, err
}
