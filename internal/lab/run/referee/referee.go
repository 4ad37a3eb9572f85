// Package referee has a judge review a blind packet. It puts each case to the
// judge twice, with the answers in either order, and abstains where the order
// changed the judge's mind.
package referee

import (
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/lab/run/graders"
	"evolve/trials/blind"
)

// A Referee is a judge, and the name under which it signs.
type Referee struct {
	Judge   graders.Judge
	Actor   contracts.Actor
	Jobs    int    // cases at a time
	WorkDir string // an empty folder, since the answers come with no files
}

// Begin returns the evaluation to fill in: earlier, if that is this referee's
// unfinished work on the packet, or a new one if it is nil.
func (r Referee) Begin(p *blind.Packet, earlier *blind.Evaluation) (*blind.Evaluation, error) {
	if p.OutcomeTrial {
		return nil, fault.Refuse("outcome-trial", "this is an outcome trial, and a judge that sees only the answers cannot examine their artifacts").
			WithHint("give it to a person (evolve trial page), or seal a trial without artifacts")
	}
	if p.Panel != nil {
		if err := p.Panel.Admit(r.Actor); err != nil {
			return nil, fault.From(err).WithHint("say with --by which member this judge is")
		}
	}
	switch {
	case earlier == nil:
		return &blind.Evaluation{TrialID: p.TrialID, Commitment: p.Commitment, Condition: p.Condition, Evaluator: r.Actor, Unfinished: true}, nil
	case earlier.Commitment != p.Commitment || !blind.SameReviewer(earlier.Evaluator, r.Actor):
		return nil, fault.Refuse("output-exists", "the output is the evaluation of another packet or reviewer").WithHint("choose another file with --out")
	}
	return earlier, nil
}

// Review judges the cases that e lacks, and calls done after adding each. If the
// judge fails, e keeps what was finished: an outage must not pass for an abstention.
func (r Referee) Review(ctx context.Context, p *blind.Packet, e *blind.Evaluation, done func() error) error {
	reviews := map[string]blind.CaseReview{}
	for _, c := range e.Cases {
		if c.Abstain || c.A.Score != nil && c.B.Score != nil {
			reviews[c.CaseID] = c
		}
	}
	var owed []blind.BlindCase
	for _, c := range p.Cases {
		if reviews[c.ID].CaseID == "" {
			owed = append(owed, c)
		}
	}

	var mu sync.Mutex
	var failed bool // cases under way are paid for, so a failure only stops new ones
	var group errgroup.Group
	group.SetLimit(r.Jobs)
	for _, c := range owed {
		group.Go(func() error {
			mu.Lock()
			skip := failed
			mu.Unlock()
			if skip {
				return nil
			}
			review, err := r.review(ctx, c)
			mu.Lock()
			defer mu.Unlock()
			if err == nil {
				reviews[c.ID] = review
				collect(e, p, reviews)
				err = done()
			}
			if err != nil {
				failed = true
				return fmt.Errorf("case %s: %w", c.ID, err)
			}
			return nil
		})
	}
	return group.Wait()
}

// collect puts the reviews in e, in the packet's order.
func collect(e *blind.Evaluation, p *blind.Packet, reviews map[string]blind.CaseReview) {
	e.Cases = e.Cases[:0]
	for _, c := range p.Cases {
		if review, ok := reviews[c.ID]; ok {
			e.Cases = append(e.Cases, review)
		}
	}
	e.Unfinished = len(e.Cases) < len(p.Cases)
}
