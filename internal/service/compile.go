package service

import (
	"evolve/internal/state"
	"evolve/internal/store"
	"evolve/patterns"
)

// CompileReply answers Compile.
type CompileReply struct {
	Status   string        `json:"status"`
	Count    int           `json:"pattern_count"`
	Eligible int           `json:"eligible_count"`
	Receipts int64         `json:"evidence_count"`
	Patterns []PatternInfo `json:"patterns"`
	Shadow
	Footer
}

// PatternInfo is a pattern with what it still lacks.
type PatternInfo struct {
	patterns.Pattern
	Lacks    []string           `json:"lacks"`
	NearMiss *patterns.NearMiss `json:"near_miss,omitzero"`
}

// Compile groups a run's receipts into patterns.
func (s Session) Compile(runID string) (CompileReply, error) {
	run, err := s.Run(runID)
	if err != nil {
		return CompileReply{}, err
	}
	r, added, err := store.SubmitValue(s.Store, state.Compile, run.Run, struct{}{})
	if err != nil {
		return CompileReply{}, err
	}
	all := r.Outcome.Patterns
	reply, misses := CompileReply{Status: "PATTERNS_COMPILED", Count: len(all), Receipts: r.Outcome.Receipts}, patterns.NearMisses(all)
	for _, p := range all {
		info := PatternInfo{Pattern: p, Lacks: p.Lacks()}
		if miss, ok := misses[p.ID]; ok {
			info.NearMiss = &miss
		}
		reply.Patterns = append(reply.Patterns, info)
		if p.Status == patterns.Eligible {
			reply.Eligible++
		}
	}
	reply.Footer, err = s.Footer(Target{Run: run.Run}, added)
	return reply, err
}
