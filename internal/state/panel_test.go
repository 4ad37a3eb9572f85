package state_test

import (
	"bytes"
	"slices"
	"testing"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/state"
	"evolve/internal/store"
	"evolve/schemas"
	"evolve/trials/blind"
	"evolve/trials/blind/blindtest"
)

// A panelTrial is the requests of a trial whose three reviewers each give A a 3 and B a 7.
type panelTrial struct {
	pledge     blind.Pledge
	ballots    []blind.Ballot
	disclosure blind.Disclosure
}

func (b *trialBench) panel(salt blind.Salt) panelTrial {
	spec := blindtest.Spec(8)
	spec.Panel = blindtest.Panel(3)
	p, s, err := blind.Seal(spec, salt, contracts.DefaultAlpha(), new(b.binding))
	b.check(err)
	count, err := blind.NewCount(p, s)
	b.check(err)
	for _, member := range spec.Panel {
		e := &blind.Evaluation{TrialID: p.TrialID, Commitment: p.Commitment, Evaluator: member}
		for _, c := range p.Cases {
			e.Cases = append(e.Cases, blind.CaseReview{CaseID: c.ID, A: blind.Review{Score: new(3.0)}, B: blind.Review{Score: new(7.0), Critical: c.ID == "case-1"}})
		}
		b.check(count.Add(e))
	}
	_, d, err := count.Resolve(nil)
	b.check(err)
	return panelTrial{s.Pledge(), count.Ballots(), *d}
}

func submit[Req, Out any](b *trialBench, kind state.Kind[Req, Out], request Req) (payload []byte, err error) {
	r, _, err := store.SubmitValue(b.Store, kind, trialRun, request)
	if err != nil {
		return nil, err
	}
	e, err := b.Log().Entry(r.Ref)
	b.check(err)
	return e.Payload, nil
}

// Whichever way the arms fell, and whether or not a flag is a veto, the same marks
// give the same entries and the same refusals, but for the salted commitment.
func TestLedgerHoldsNothingOfTheMappingUntilTheLastHasMarked(t *testing.T) {
	seen, mappings := map[string]bool{}, map[string]bool{}
	for salt := range byte(6) {
		b := newTrialBench(t)
		trial := b.panel(blind.Salt{salt})
		readable, err := submit(b, state.TrialSeal, trial.pledge)
		b.check(err)
		guess := trial.disclosure
		guess.Opening.Cases = slices.Repeat(guess.Opening.Cases[:1], 8)
		for _, ballot := range trial.ballots {
			for _, early := range []blind.Disclosure{trial.disclosure, guess} {
				if _, err := submit(b, state.TrialResult, early); !fault.Is(err, blind.ErrWaiting) {
					t.Fatalf("an early opening: %v", err)
				}
			}
			payload, err := submit(b, state.TrialBallot, ballot)
			b.check(err)
			readable = slices.Concat(readable, payload)
		}
		for _, digest := range []contracts.Digest{trial.pledge.Commitment, b.binding.Entry} {
			readable = bytes.ReplaceAll(readable, []byte(digest), nil)
		}
		seen[string(readable)], mappings[string(schemas.Canonical(trial.disclosure.Opening.Cases))] = true, true
		_, err = submit(b, state.TrialResult, trial.disclosure)
		b.check(err)
	}
	if len(seen) != 1 || len(mappings) < 4 {
		t.Errorf("%d mappings gave %d different ledgers", len(mappings), len(seen))
	}
}

func TestPanelRefusals(t *testing.T) {
	b := newTrialBench(t)
	trial := b.panel(blind.Salt{1})
	refused := func(code string) func([]byte, error) {
		return func(_ []byte, err error) {
			t.Helper()
			if code == "" && err != nil || code != "" && !fault.Is(err, code) {
				t.Errorf("got %v, want %q", err, code)
			}
		}
	}
	taken := refused("")
	refused("trial-not-found")(submit(b, state.TrialBallot, trial.ballots[0]))
	friends := trial.pledge
	friends.Terms.CandidateProposer = contracts.Actor{ID: "someone", Lineage: "else"}
	friends.Terms.Panel = &blind.Panel{Reviewers: blind.Reviewers{blindtest.Judge(), {ID: "maker", Lineage: "home"}}, Cases: 8}
	refused("self-review")(submit(b, state.TrialSeal, friends))
	taken(submit(b, state.TrialSeal, trial.pledge))

	short, stranger := trial.ballots[0], trial.ballots[0]
	short.Marks, stranger.Evaluator = short.Marks[1:], blindtest.Judge()
	refused("incomplete-evaluation")(submit(b, state.TrialBallot, short))
	refused("not-on-panel")(submit(b, state.TrialBallot, stranger))
	taken(submit(b, state.TrialBallot, trial.ballots[0]))

	alone, closing := trial.disclosure, trial.disclosure
	alone.Ballot = trial.ballots[0]
	refused("schema-keys")(submit(b, state.TrialResult, alone))
	closing.Absent = blindtest.Panel(3)
	refused("not-absent")(submit(b, state.TrialResult, closing))
	closing.Absent = closing.Absent[1:]
	taken(submit(b, state.TrialResult, closing))
	refused("trial-resolved")(submit(b, state.TrialBallot, trial.ballots[1]))
}
