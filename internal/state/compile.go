package state

import (
	"evolve/contracts/fault"
	"evolve/patterns"
)

// Compiled is the patterns of a run's receipts so far.
type Compiled struct {
	Receipts int64              `json:"evidence_count"`
	Patterns []patterns.Pattern `json:"patterns"` // eligible ones first
}

// Compile groups a run's receipts. It may be repeated as more arrive.
var Compile = Kind[struct{}, Compiled]{
	Name: "compile", Schema: "compile-request",
	keys: func(r Record[struct{}, Compiled]) []string {
		if len(r.Outcome.Patterns) > 0 && r.Outcome.Patterns[0].Status == patterns.Eligible {
			return []string{r.Run, "eligible:" + r.Run}
		}
		return []string{r.Run}
	},
}

func judgeCompile(s *State, req Request, _ struct{}) (Compiled, error) {
	run, err := s.Run(req.Run)
	if err != nil {
		return Compiled{}, err
	}
	if run.Compiled {
		latest, _ := s.Compiled(req.Run)
		return latest.again()
	}
	tally, err := s.tally(req.Run)
	if err != nil {
		return Compiled{}, err
	}
	if limit := run.Contract.MaxPatterns; tally.Len() > limit {
		return Compiled{}, about(req.Run, fault.Refuse("pattern-limit", "the receipts have %d signatures, and the contract allows %d patterns", tally.Len(), limit).
			WithHint("coarser signatures give fewer"))
	}
	all, err := tally.Compile()
	return Compiled{run.Receipts, all}, err
}

// tally groups the run's receipts. It may be shared: do not add to it.
func (s *State) tally(run string) (*patterns.Tally, error) {
	first, last, some := s.ReceiptSpan(run)
	if !some {
		return new(patterns.Tally), nil
	}
	tally, err := s.log.Tally(run, first, last)
	s.ok(err)
	return tally, err
}

// Compiled returns the run's latest compile.
func (s *State) Compiled(run string) (Record[struct{}, Compiled], bool) { return Compile.last(s, run) }

// Cited returns those of the ids that any compile of the run produced. An id
// covers its evidence, so one from an earlier compile still means what it did.
func (s *State) Cited(run string, ids []string) map[string]patterns.Pattern {
	wanted, found := map[string]bool{}, map[string]patterns.Pattern{}
	for _, id := range ids {
		wanted[id] = true
	}
	if len(ids) == 0 {
		return found
	}
	for r := range Compile.newestFirst(s, run) {
		for _, p := range r.Outcome.Patterns {
			if wanted[p.ID] {
				found[p.ID] = p
			}
		}
		if len(found) == len(wanted) {
			break
		}
	}
	return found
}
