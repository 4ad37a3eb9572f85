package service

import (
	"context"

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
	Cases    int           `json:"case_count"`
	Patterns []PatternInfo `json:"patterns"`                  // ranked
	Omitted  int           `json:"patterns_omitted,omitzero"` // beyond what the contract allows
	Shadow
	Footer
}

// PatternInfo is a pattern with what fixing it would gain, and what it still lacks.
type PatternInfo struct {
	patterns.Pattern
	Gain     float64            `json:"gain"` // of the mean score over all cases, from 0 to 1
	Lacks    []string           `json:"lacks"`
	NearMiss *patterns.NearMiss `json:"near_miss,omitzero"`

	// The user's own words, which only a caller that has their files can fill in.
	CaseName  string `json:"case_name,omitzero"`
	CheckName string `json:"check_name,omitzero"`
}

// Compile groups the evidence that a run draws on into patterns.
func (s Session) Compile(runID string) (CompileReply, error) {
	run, err := s.Run(runID)
	if err != nil {
		return CompileReply{}, err
	}
	_, added, err := store.SubmitValue(s.Store, state.Compile, run.Run, struct{}{})
	if err != nil {
		return CompileReply{}, err
	}
	all, err := query(s, func(st *state.State) (patterns.Ranking, error) { return st.Patterns(run), nil })
	if err != nil {
		return CompileReply{}, err
	}
	reply := compileReply(all, run.Contract.MaxPatterns)
	reply.Footer, err = s.footer(Target{Run: run.Run}, added)
	return reply, err
}

func compileReply(all patterns.Ranking, most int) CompileReply {
	listed, misses := all.Patterns[:min(len(all.Patterns), most)], patterns.NearMisses(all.Patterns)
	reply := CompileReply{
		Status: "PATTERNS_COMPILED", Count: len(all.Patterns), Eligible: all.Eligible(), Receipts: all.Receipts, Cases: all.Cases,
		Omitted: len(all.Patterns) - len(listed),
	}
	for _, p := range listed {
		info := PatternInfo{Pattern: p, Gain: all.Gain(p), Lacks: p.Lacks()}
		if miss, ok := misses[p.ID]; ok {
			info.NearMiss = &miss
		}
		reply.Patterns = append(reply.Patterns, info)
	}
	return reply
}

// Compile is [Session.Compile], but reads the receipts while others write.
func Compile(ctx context.Context, lend Lender, runID string) (CompileReply, error) {
	var run state.Run
	var unread []state.Span
	var root string
	err := lend(func(s Session) error {
		root = s.Store.Root()
		return s.Store.Read(func(st *state.State) (err error) {
			if run, err = st.PickRun(runID); err != nil {
				return err
			}
			if _, whole := st.KeptPatterns(run); !whole {
				unread = st.Evidence(run).Spans
			}
			return nil
		})
	})
	var early *store.EarlyTally
	if err == nil {
		early, err = store.TallyEarly(ctx, root, unread)
	}
	if err != nil {
		return CompileReply{}, err
	}
	return Ask(lend, func(s Session) (CompileReply, error) {
		if err := s.Store.StartFrom(run, early); err != nil {
			return CompileReply{}, err
		}
		return s.Compile(run.Run)
	})
}
