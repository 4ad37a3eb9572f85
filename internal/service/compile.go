package service

import (
	"context"
	"slices"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/contracts/skill"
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
	Advice
	Shadow
	Footer
}

// PatternInfo is a pattern with what fixing it would gain, and what it still lacks.
type PatternInfo struct {
	patterns.Pattern
	Gain     float64            `json:"gain"` // of the mean score over all cases, from 0 to 1
	Lacks    []string           `json:"lacks"`
	NearMiss *patterns.NearMiss `json:"near_miss,omitzero"`
	Names
}

// compile records the run's patterns. It gives advice on the version with this digest, if the run has evidence of it.
func (s Session) compile(runID string, version contracts.Digest) (CompileReply, error) {
	run, err := s.Run(runID)
	if err != nil {
		return CompileReply{}, err
	}
	_, added, err := store.SubmitValue(s.Store, state.Compile, run.Run, struct{}{})
	if err != nil {
		return CompileReply{}, err
	}
	return query(s, func(st *state.State) (CompileReply, error) {
		all := st.Patterns(run)
		reply := compileReply(all, run.Contract.MaxPatterns)
		reply.Advice = advise(st, run, all, version)
		reply.Footer = s.newFooter(run.Run, added, s.guide(st).afterAdvice(run, reply.Advice)...)
		return reply, nil
	})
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

// Compile groups the evidence that a run draws on into patterns, and says what to fix.
// It reads the receipts while others write.
func Compile(ctx context.Context, lend Lender, runID string) (CompileReply, error) {
	return compileEarly(ctx, lend, func(st *state.State) (state.Run, error) { return runToCompile(st, runID) }, "")
}

// runToCompile is [state.State.PickRun], except that tests which were left open do not make the choice ambiguous.
func runToCompile(st *state.State, runID string) (state.Run, error) {
	run, err := st.PickRun(runID)
	if !fault.Is(err, "ambiguous-run") {
		return run, err
	}
	runs := st.Runs()
	if slices.ContainsFunc(runs, func(run state.Run) bool { return !run.Closed && len(testedEdits(st, run)) == 0 }) {
		return run, err
	}
	return runs[len(runs)-1], nil
}

// CompileFolder is [Compile] of the run that says most about a skill's folder.
func CompileFolder(ctx context.Context, lend Lender, id skill.Identity) (CompileReply, error) {
	version, err := Ask(lend, func(s Session) (contracts.Digest, error) { return s.VersionOf(id) })
	if err != nil {
		return CompileReply{}, err
	}
	id.Digest = version
	return compileEarly(ctx, lend, func(st *state.State) (state.Run, error) { return runOfFolder(st, id) }, version)
}

// runOfFolder returns the latest run with evidence of this very content, else the latest about its skill.
func runOfFolder(st *state.State, id skill.Identity) (state.Run, error) {
	name, err := knownSkill(st, id)
	if err != nil {
		return state.Run{}, err
	}
	runs := st.RunsOf(name)
	for _, run := range slices.Backward(runs) {
		isBaseline := run.Contract.Baseline == id.Digest && st.Evidence(run).Latest > 0
		if isBaseline || slices.ContainsFunc(testedEdits(st, run), hasDigest(id.Digest)) {
			return run, nil
		}
	}
	return runs[len(runs)-1], nil
}

func compileEarly(ctx context.Context, lend Lender, pick func(*state.State) (state.Run, error), version contracts.Digest) (CompileReply, error) {
	var run state.Run
	var unread []state.Span
	var root string
	err := lend(func(s Session) error {
		root = s.Store.Root()
		return s.Store.Read(func(st *state.State) (err error) {
			if run, err = pick(st); err != nil {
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
		return s.compile(run.Run, version)
	})
}
