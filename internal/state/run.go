package state

import (
	"evolve/contracts"
	"evolve/contracts/fault"
)

// Opened is the outcome of opening a run.
type Opened struct {
	Contract         contracts.Digest      `json:"contract_sha256"`
	ReleaseAuthority contracts.NoAuthority `json:"release_authority"`
}

// Init opens a run under a frozen contract.
var Init = Kind[contracts.Contract, Opened]{
	Name: "contract", Schema: "contract",
	keys: func(r Record[contracts.Contract, Opened]) []string {
		return []string{"all", r.Run, "skill:" + r.Request.Skill, versionOf(r.Request)}
	},
}

func judgeInit(s *State, req Request, c contracts.Contract) (Opened, error) {
	opened := Opened{Contract: contracts.Sum(req.Body)}
	if c.RunID != req.Run {
		return opened, fault.Refuse("target-mismatch", "the contract is for %s, not %s", c.RunID, shown(req.Run)).In("run_id")
	}
	if old, exists := Init.last(s, c.RunID); exists && old.Outcome == opened {
		return old.again()
	} else if exists {
		return opened, fault.Refuse("run-exists", "%s already has another contract, and a contract never changes", c.RunID).
			In("run_id").WithHint("give the new run an id of its own")
	}
	if c.FromRun != "" {
		if err := s.checkFromRun(c.FromRun, c.Skill); err != nil {
			return opened, err
		}
	}
	return opened, contracts.CheckAlpha(c.Alpha())
}

// checkFromRun refuses to draw on a run that is not about the skill.
func (s *State) checkFromRun(fromRun, skill string) error {
	from, err := s.Run(fromRun)
	if err == nil && from.Contract.Skill != skill {
		return fault.Refuse("target-mismatch", "%s is about the skill %s, not %s", fromRun, from.Contract.Skill, shown(skill)).
			WithHint("a run draws only on receipts of its own skill")
	}
	return err
}

// A Run is one contract and how far the work under it has come.
type Run struct {
	Stamp
	Contract contracts.Contract
	Digest   contracts.Digest // of the contract
	Receipts int64            // of its own; [State.Evidence] has all that it draws on
	Closed   bool             // a decision is final, so the run takes no more receipts
}

// Run returns the run with this id.
func (s *State) Run(id string) (Run, error) {
	if r, ok := Init.last(s, id); ok && r.Run == id {
		return s.runOf(r), nil
	}
	return Run{}, fault.Refuse("run-not-found", "there is no run %s in this store", shown(id))
}

// Runs returns every run, oldest first.
func (s *State) Runs() []Run { return s.runsUnder("all") }

// RunsOf returns the runs about one skill, oldest first.
func (s *State) RunsOf(skill string) []Run { return s.runsUnder("skill:" + skill) }

func (s *State) runsUnder(key string) (runs []Run) {
	for _, r := range Init.find(s, key) {
		runs = append(runs, s.runOf(r))
	}
	return runs
}

func (s *State) runOf(r Record[contracts.Contract, Opened]) Run {
	return Run{
		Stamp: r.Stamp, Contract: r.Request, Digest: r.Outcome.Contract, Receipts: s.receipts(r.Run).Count,
		Closed: Decide.lastSeq(s, "final:"+r.Run) > 0,
	}
}

// skillOf returns the skill that a run is about.
func (s *State) skillOf(run string) string {
	contract, _ := Init.last(s, run)
	return contract.Request.Skill
}
