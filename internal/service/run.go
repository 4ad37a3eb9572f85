package service

import (
	"context"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/state"
	"evolve/internal/store"
	"evolve/internal/store/ingest"
	"evolve/schemas"
)

// InitReply answers Init.
type InitReply struct {
	Status   string           `json:"status"`
	Contract contracts.Digest `json:"contract_sha256"`
	Skill    string           `json:"target_skill"`
	Baseline contracts.Digest `json:"baseline_sha256,omitzero"`
	FromRun  string           `json:"from_run_id,omitzero"`
	Carried  int64            `json:"receipts_carried,omitzero"`
	Shadow
	Footer
}

// Init opens a run under the contract in text. If the contract names a run to
// carry receipts from, Carry does that next.
func (s Session) Init(text []byte) (InitReply, error) {
	req, err := state.Init.Read("", text)
	if err != nil {
		return InitReply{}, err
	}
	var c contracts.Contract
	if err := json.Unmarshal(req.Body, &c); err != nil {
		return InitReply{}, err
	}
	req.Run = c.RunID
	r, added, err := store.Submit(s.Store, state.Init, req)
	if err != nil {
		return InitReply{}, err
	}
	reply := InitReply{Status: "INITIALIZED", Contract: r.Outcome.Contract, Skill: c.Skill, Baseline: c.Baseline, FromRun: c.FromRun}
	reply.Footer, err = s.Footer(Target{Run: c.RunID}, added)
	return reply, err
}

// NewContract returns the default terms of a run about a skill. It lacks only an id.
func NewContract(baseline skill.Identity, by contracts.Actor) contracts.Contract {
	noFile := contracts.Sum(nil)
	return contracts.Contract{
		SchemaVersion: schemas.Version, Mode: contracts.ShadowOnly, CreatedBy: by,
		Skill: baseline.Name, Project: baseline.Name, Baseline: baseline.Digest,
		Planning: noFile, Governance: noFile, Graph: noFile,
		MaxEvidence: 100_000_000, MaxPatterns: 100_000, MaxCandidates: 1000, MaxTestsPerPhase: 1000,
	}
}

// Open is Init for a contract that the program has built. One without an id gets
// run-SKILL-N, with the first N that is free or that an open run holds under these
// very terms.
func (s Session) Open(c contracts.Contract) (InitReply, error) {
	if c.RunID == "" {
		err := s.Store.Read(func(st *state.State) error {
			c.RunID = nameRun(st, c)
			return nil
		})
		if err != nil {
			return InitReply{}, err
		}
	}
	return s.Init(schemas.Canonical(c))
}

func nameRun(st *state.State, c contracts.Contract) string {
	for n := 1; ; n++ {
		c.RunID = fmt.Sprintf("run-%s-%d", c.Skill, n)
		if run, err := st.Run(c.RunID); err != nil || !run.Closed && run.Digest == contracts.DigestOf(c) {
			return c.RunID
		}
	}
}

// CheckCarry refuses a run whose receipts cannot be carried into one about the named skill.
func (s Session) CheckCarry(fromRun, skillName string) error {
	return s.Store.Read(func(st *state.State) error { return st.CheckCarry(fromRun, skillName) })
}

// Carry copies the receipts of reply.FromRun into the new run, through the same
// rules as any others. Doing it again after an interruption finishes the job.
func Carry(ctx context.Context, lend Lender, root string, reply *InitReply) error {
	earlier, err := Ask(lend, func(s Session) (Receipts, error) { return s.Receipts(root, reply.FromRun) })
	if err != nil || earlier.Count == 0 {
		return err
	}
	var refusal error
	job := ingest.Job{Run: reply.RunID, Do: lend.do, Refuse: func(f *fault.Error) { refusal = f }}
	err = job.Drain(ctx, ingest.Texts(func(yield func(ingest.Text, error) bool) {
		err := earlier.each(ctx, func(r *state.Receipt) error {
			if !yield(ingest.Text{JSON: r.Canonical}, nil) {
				return context.Canceled
			}
			return nil
		})
		if err != nil && !errors.Is(err, context.Canceled) {
			yield(ingest.Text{}, err)
		}
	}))
	reply.Carried = job.Summary.Ingested + job.Summary.Duplicates
	if err != nil || refusal != nil {
		return errors.Join(err, refusal)
	}
	reply.Footer, err = lend.footer(Target{Run: reply.RunID}, !reply.Retry || job.Summary.Ingested > 0)
	return err
}
