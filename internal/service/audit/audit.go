// Package audit checks a history, and takes no lock to do it. [Validate] replays a
// store. [Audit] and [Restore] take a bundle through the same replay. Each holds
// the history against the verifier's own [Pins].
package audit

import (
	"context"
	"io"
	"slices"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/state"
	"evolve/internal/state/lineage"
	"evolve/internal/state/replay"
	"evolve/ledger"
	"evolve/ledger/bundle"
)

// A Watch is told how many bytes are about to be read, and returns where to tee them.
type Watch func(size int64) io.Writer

// Tee returns r, watched. w may be nil.
func (w Watch) Tee(r io.Reader, size int64) io.Reader {
	if w == nil {
		return r
	}
	return io.TeeReader(r, w(size))
}

// A Request says what to hold a bundle against, and what to ask of it.
type Request struct {
	Name      string // of the file, for messages
	Pins      Pins
	ChainOnly bool
	Skill     skill.Identity // if set, the one version of a skill to answer for
	Progress  Watch
}

// A Proof is what was verified of a bundle.
type Proof struct {
	LedgerID string           `json:"ledger_id"`
	Entries  int64            `json:"entries"`
	Head     ledger.Hash      `json:"head"`
	Replayed bool             `json:"rules_replayed"`
	Kinds    map[string]int64 `json:"kinds,omitempty"`
	Signer   string           `json:"signer"`
	// SignerChecked is false without a pinned key: anyone can sign a bundle.
	SignerChecked    bool                  `json:"signer_checked"`
	Checkpoints      []Extension           `json:"checkpoints,omitempty"`
	ReleaseAuthority contracts.NoAuthority `json:"release_authority"`
}

// A Report is a bundle that verified, and what it says.
type Report struct {
	Status string `json:"status"`
	Proof
	Skill     *lineage.Folder `json:"skill,omitzero"`
	Decisions []Decision      `json:"decisions"` // oldest first; only the skill's, if one was asked about
}

// Audit reads a bundle once, and needs nothing else. An error with the status
// [fault.Broken] means that it does not verify.
func Audit(ctx context.Context, file io.Reader, req Request) (*Report, error) {
	report := &Report{Status: "VALID"}
	history, err := report.prove(ctx, file, req, func(e *ledger.Entry, st *state.State) error {
		if e.Kind != state.Decide.Name {
			return nil
		}
		record := state.Decide.Load(st, e.Ref)
		c, err := st.Candidate(e.Run, record.Request.CandidateID)
		if err == nil && (req.Skill.Digest == "" || slices.Contains(req.Skill.Checkouts(), c.Digest)) {
			report.Decisions = append(report.Decisions, decisionOf(st, c, record))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if !req.ChainOnly {
		for i := range report.Decisions {
			report.Decisions[i].addLateVetoes(history.State)
		}
	}
	if req.Skill.Digest != "" {
		report.Skill = lineage.Place(history.State, req.Skill)
		report.Decisions = slices.DeleteFunc(report.Decisions, func(d Decision) bool { return d.Digest != report.Skill.Digest })
	}
	return report, nil
}

// prove verifies a bundle and fills in p. visit may be nil.
func (p *Proof) prove(ctx context.Context, file io.Reader, req Request, visit replay.Visitor) (*replay.History, error) {
	b, err := bundle.NewReader(file)
	if err != nil {
		return nil, req.blame(err)
	}
	tree := req.Pins.Tree(b.Head.Seq)
	h, err := replay.Verify(ctx, req.Progress.Tee(b.Lines(), b.Head.Size), b.Head, replay.Options{ChainOnly: req.ChainOnly, Tree: tree, Visit: visit})
	var key *ledger.Key
	if err == nil {
		key, err = b.Finish(h.LedgerID, tree)
	}
	if err == nil {
		err = req.Pins.checkSigner(key)
	}
	if err != nil {
		return nil, req.blame(err)
	}
	*p = Proof{
		LedgerID: h.LedgerID, Entries: h.Head.Seq, Head: h.Head.Hash, Replayed: !req.ChainOnly, Kinds: h.Kinds,
		Signer: key.String(), SignerChecked: len(req.Pins.keys) > 0,
	}
	p.Checkpoints, err = req.Pins.Check(h, tree, key)
	return h, err
}

// blame names the bundle in its own faults, and drops advice that is meant for a store.
func (req Request) blame(err error) error {
	f := fault.From(err)
	if f.Exit != fault.Broken {
		return err
	}
	if f.Hint == ledger.WayBack {
		f = f.WithHint("believe nothing in this bundle; ask its owner for another, and to run `evolve validate`")
	}
	return f.At(req.Name, 0)
}
