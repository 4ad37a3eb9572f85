package service

import (
	"cmp"
	"context"

	"github.com/go-json-experiment/json"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/internal/evals/evidence"
	"evolve/internal/evals/transcripts"
	"evolve/internal/state"
	"evolve/internal/store"
	"evolve/internal/store/ingest"
	"evolve/patterns"
)

// IngestReply answers a batch of receipts.
type IngestReply struct {
	Status string `json:"status"` // INGESTED, or PARTIAL if any was refused
	ingest.Summary
	Refusals []fault.Wire `json:"refusals,omitempty"` // the first MostRefusals
	Shadow

	First *fault.Error `json:"-"` // of the refusals
}

// MostRefusals bounds the refusals that a reply lists. All are counted.
const MostRefusals = 1000

// Refuse adds a refusal to the reply.
func (r *IngestReply) Refuse(f *fault.Error) {
	r.First = cmp.Or(r.First, f)
	if len(r.Refusals) < MostRefusals {
		r.Refusals = append(r.Refusals, f.Wire())
	}
}

// Finish sets the reply's counts and status.
func (r *IngestReply) Finish(summary ingest.Summary) {
	r.Summary, r.Status = summary, "INGESTED"
	if summary.Refused > 0 {
		r.Status = "PARTIAL"
	}
}

// A Feed gives a job its receipts, once the run is known.
type Feed func(job *ingest.Job, run state.Run) error

// An Ingestion puts receipts into a run.
type Ingestion struct {
	Store store.Options // to write, or to rehearse
	Run   string        // empty for the only open one
	Feed  Feed
	Spell func(command string) string
	// Refuse hears of each refused receipt. Stored, if set, sees each new one.
	Refuse func(*fault.Error)
	Stored func(canonical []byte)
}

// Ingest runs a feed against the store, which it shares with other writers
// meanwhile. The summary counts what is on disk, also after an error.
func Ingest(ctx context.Context, in Ingestion) (ingest.Summary, Footer, error) {
	if in.Store.Mode != store.Rehearse {
		queue := store.NewQueue(ctx, in.Store)
		defer queue.Close()
		return in.run(LendFrom(queue.Peek, in.Spell), LendFrom(queue.Do, in.Spell))
	}
	rehearsal, err := store.Open(ctx, in.Store)
	if err != nil {
		return ingest.Summary{}, Footer{}, err
	}
	defer rehearsal.Close()
	lend := LendFrom(func(work func(*store.Store) error) error { return work(rehearsal) }, in.Spell)
	return in.run(lend, lend)
}

func (in Ingestion) run(peek, lend Lender) (ingest.Summary, Footer, error) {
	run, err := Ask(peek, func(s Session) (state.Run, error) { return s.Run(in.Run) })
	if err != nil {
		return ingest.Summary{}, Footer{}, err
	}
	job := ingest.Job{Run: run.Run, Do: lend.do, Refuse: in.Refuse, Stored: in.Stored}
	if err := in.Feed(&job, run); err != nil {
		return job.Summary, Footer{}, err
	}
	footer, err := Ask(lend, func(s Session) (Footer, error) { return s.footer(Target{Run: run.Run}, true) })
	return job.Summary, footer, err
}

// A Producer makes receipts of what an eval tool or an agent left.
type Producer struct {
	By        contracts.Actor
	Overrides evidence.Overrides
}

// Rows feeds a receipt for each row of an arm, which must be of the run's baseline.
// It passes over cached rows and lost ones, which say nothing new of the skill.
func (p Producer) Rows(ctx context.Context, choose func(contracts.Contract) (evals.Arm, error), mark evals.PassMark) Feed {
	return func(job *ingest.Job, run state.Run) error {
		arm, err := choose(run.Contract)
		if err != nil {
			return err
		}
		if err := evidence.CheckSource(arm, run.Contract); err != nil {
			return err
		}
		return job.Drain(ctx, ingest.Texts(func(yield func(ingest.Text, error) bool) {
			for row := range arm.All() {
				if row.Cached || row.Lost() {
					continue
				}
				receipt := evidence.Receipt(row, run.Contract.Skill, p.By, mark)
				if run.Rules == 1 {
					receipt = receipt.Anywhere()
				}
				if !yield(p.text(receipt, row.File, row.Line)) {
					return
				}
			}
		}))
	}
}

// Conversations feeds a receipt for each conversation that used the run's skill.
func (p Producer) Conversations(ctx context.Context, all []transcripts.Conversation) Feed {
	return func(job *ingest.Job, run state.Run) error {
		return job.Drain(ctx, ingest.Texts(func(yield func(ingest.Text, error) bool) {
			for _, conversation := range all {
				receipt, used := conversation.Receipt(run.Contract.Skill, p.By)
				if used && !yield(p.text(receipt, conversation.File(), 0)) {
					return
				}
			}
		}))
	}
}

func (p Producer) text(r patterns.Receipt, file string, line int) (ingest.Text, error) {
	p.Overrides.Apply(&r.Signature)
	text, err := json.Marshal(r)
	return ingest.Text{JSON: text, File: file, Line: line}, err
}
