package service

import (
	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/state"
	"evolve/internal/store"
	"evolve/trials/blind"
)

// MarksReply answers ResolveTrial while a bound trial waits for its panel.
type MarksReply struct {
	Status     string           `json:"status"`
	TrialID    string           `json:"trial_id"`
	Commitment contracts.Digest `json:"packet_sha256"`
	Marked     int              `json:"marked"`
	state.Awaited
	Shadow
	Ledger Footer `json:"ledger"`
}

// resolvePanel records the marks that were counted, and opens the seal if they were the last.
func (s Session) resolvePanel(count *blind.Count, absent blind.Reviewers) (reply ResolveReply, err error) {
	pledge := count.Pledge()
	panel, run := pledge.Terms.Panel.Reviewers, pledge.Terms.Binding.RunID
	given := count.Ballots()
	// Whatever can be refused is, before any of the marks are written.
	givenUp, err := s.addRecorded(count)
	if err != nil {
		return reply, err
	}
	if err := panel.CheckAbsent(absent, count.Ballots()); err != nil {
		return reply, err
	}
	anyAdded := false
	for _, ballot := range given {
		_, added, err := store.SubmitValue(s.Store, state.TrialBallot, run, ballot)
		if err != nil {
			return reply, err
		}
		anyAdded = anyAdded || added
	}

	result, disclosure, err := count.Resolve(append(givenUp, absent...))
	if fault.Is(err, blind.ErrWaiting) {
		reply.Waiting = &MarksReply{
			Status: "MARKS_RECORDED", TrialID: pledge.Terms.TrialID, Commitment: pledge.Commitment,
			Marked: len(count.Ballots()), Awaited: state.Awaited{Waiting: panel.Waiting(count.Ballots())},
		}
		reply.Waiting.Ledger, err = s.trialFooter(pledge.Terms.Binding, anyAdded || len(given) == 0)
		return reply, err
	} else if err != nil {
		return reply, err
	}
	footer, err := submitTrial(s, state.TrialResult, pledge.Terms.Binding, *disclosure)
	if result.Reasons[0] == blind.ReasonAbsent && !result.Regression {
		footer.NextSteps = s.commands(step("trial create-packet", Target{Run: run, Candidate: pledge.Terms.Binding.CandidateID},
			"--prompts PROMPTS --baseline OLD --candidate NEW --panel REVIEWERS-WHO-WILL-ANSWER --packet-out PACKET.json --sealed-out SEALED.json"))
	}
	return ResolveReply{Resolution: result, Ledger: footer}, err
}

// addRecorded counts the marks that the ledger has. If the seal is open already,
// it returns whom it was opened without.
func (s Session) addRecorded(count *blind.Count) (givenUp blind.Reviewers, err error) {
	packet := count.Pledge().Commitment
	err = s.Store.Read(func(st *state.State) error {
		givenUp = append(givenUp, st.GivenUp(packet)...)
		for _, ballot := range st.Ballots(packet) {
			if err := count.AddRecorded(ballot); err != nil {
				return err
			}
		}
		return nil
	})
	return givenUp, err
}
