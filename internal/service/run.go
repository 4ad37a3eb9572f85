package service

import (
	"fmt"

	"github.com/go-json-experiment/json"

	"evolve/contracts"
	"evolve/contracts/skill"
	"evolve/internal/state"
	"evolve/internal/store"
	"evolve/schemas"
)

// InitReply answers Init.
type InitReply struct {
	Status   string           `json:"status"`
	Contract contracts.Digest `json:"contract_sha256"`
	Skill    string           `json:"target_skill"`
	Baseline contracts.Digest `json:"baseline_sha256,omitzero"`
	FromRun  string           `json:"from_run_id,omitzero"`
	Carried  int64            `json:"receipts_carried,omitzero"` // those of other runs that it draws on; none is copied
	Shadow
	Footer
}

// Init opens a run under the contract in text.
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
	err = s.Store.Read(func(st *state.State) error {
		run, err := st.Run(c.RunID)
		reply.Carried = st.Evidence(run).Drawn - run.Receipts
		return err
	})
	if err == nil {
		reply.Footer, err = s.footer(Target{Run: c.RunID}, added)
	}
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
	id, err := query(s, func(st *state.State) (string, error) { return idFor(st, c), nil })
	if err != nil {
		return InitReply{}, err
	}
	c.RunID = id
	return s.Init(schemas.Canonical(c))
}

func idFor(st *state.State, c contracts.Contract) string {
	if c.RunID != "" {
		return c.RunID
	}
	for n := 1; ; n++ {
		c.RunID = numberedRun(c.Skill, n)
		if run, err := st.Run(c.RunID); err != nil || !run.Closed && run.Digest == contracts.DigestOf(c) {
			return c.RunID
		}
	}
}

func numberedRun(skillName string, n int) string { return fmt.Sprintf("run-%s-%d", skillName, n) }
