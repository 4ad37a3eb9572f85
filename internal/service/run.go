package service

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/state"
	"evolve/internal/store"
	"evolve/internal/store/ingest"
	"evolve/ledger"
	"evolve/patterns"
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

// NameRun returns an id for a contract that has none: run-SKILL-N, with the first
// N that is free or that an open run holds under these very terms.
func (s Session) NameRun(c contracts.Contract) (id string, err error) {
	err = s.Store.Read(func(st *state.State) error {
		for n := 1; ; n++ {
			c.RunID = fmt.Sprintf("run-%s-%d", c.Skill, n)
			if run, err := st.Run(c.RunID); err != nil || !run.Closed && run.Digest == contracts.DigestOf(c) {
				id = c.RunID
				return nil //nolint:nilerr // the error says that the id is free
			}
		}
	})
	return id, err
}

// Carry copies the receipts of reply.FromRun into the new run, through the same
// rules as any others. Doing it again after an interruption finishes the job.
func Carry(ctx context.Context, q *store.Queue, root string, spell func(string) string, reply *InitReply) error {
	var first, last ledger.Ref
	var some bool
	err := q.Do(func(s *store.Store) error {
		return s.Read(func(st *state.State) error {
			first, last, some = st.ReceiptSpan(reply.FromRun)
			return nil
		})
	})
	if err != nil || !some {
		return err
	}
	log, err := store.OpenLog(ctx, root)
	if err != nil {
		return err
	}
	defer log.Close()
	var refusal error
	job := ingest.Job{Run: reply.RunID, Do: q.Do, Refuse: func(f *fault.Error) { refusal = f }}
	err = job.Drain(ctx, ingest.Texts(func(yield func(ingest.Text, error) bool) {
		err := store.EachReceipt(ctx, log, reply.FromRun, first, last, func(r *state.Receipt) error {
			if !yield(ingest.Text{JSON: r.Canonical}, nil) {
				return context.Canceled
			}
			return nil
		})
		if err != nil && !errors.Is(err, context.Canceled) {
			yield(ingest.Text{}, err)
		}
	}))
	if reply.Carried = job.Summary.Ingested + job.Summary.Duplicates; err != nil || refusal != nil {
		return errors.Join(err, refusal)
	}
	return q.Do(func(s *store.Store) (err error) {
		reply.Footer, err = Session{s, spell}.Footer(Target{Run: reply.RunID}, !reply.Retry || job.Summary.Ingested > 0)
		return err
	})
}

// IngestReply answers a batch of receipts.
type IngestReply struct {
	Status string `json:"status"` // INGESTED, or PARTIAL if any was refused
	ingest.Summary
	Refusals []fault.Wire `json:"refusals,omitempty"` // the first MostRefusals
	Shadow
}

// MostRefusals bounds the refusals that a reply lists. All are counted.
const MostRefusals = 1000

// Refuse adds a refusal to the reply.
func (r *IngestReply) Refuse(f *fault.Error) {
	if len(r.Refusals) < MostRefusals {
		r.Refusals = append(r.Refusals, f.Wire())
	}
}

// Finish sets the reply's counts and status.
func (r *IngestReply) Finish(summary ingest.Summary) {
	if r.Summary, r.Status = summary, "INGESTED"; summary.Refused > 0 {
		r.Status = "PARTIAL"
	}
}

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
		if reply.Patterns = append(reply.Patterns, info); p.Status == patterns.Eligible {
			reply.Eligible++
		}
	}
	reply.Footer, err = s.Footer(Target{Run: run.Run}, added)
	return reply, err
}

// Slug makes a name fit to be a skill or project in a contract.
func Slug(name string) (string, bool) {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	slug := strings.Join(words, "-")
	return slug, len(slug) >= 2 && schemas.Plain(slug) && !schemas.Secret(name)
}
