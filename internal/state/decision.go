package state

import (
	"slices"

	"evolve/trials"
)

// A DecisionRequest names the candidate to decide on.
type DecisionRequest struct {
	CandidateID string `json:"candidate_id"`
}

// A DecisionRecord is a stored decision.
type DecisionRecord = Record[DecisionRequest, trials.Decision]

// Decide applies the decision rule to the evidence so far.
var Decide = Kind[DecisionRequest, trials.Decision]{
	Name: "decision", Schema: "decision-request",
	keys: func(r DecisionRecord) []string {
		keys := []string{candidateKey(r.Run, r.Request.CandidateID)}
		if r.Outcome.Final() {
			keys = append(keys, "final:"+r.Run)
		}
		return keys
	},
}

func judgeDecide(s *State, req Request, ask DecisionRequest) (trials.Decision, error) {
	c, err := s.Candidate(req.Run, ask.CandidateID)
	if err != nil {
		return trials.Decision{}, err
	}
	decision := s.Assess(c).Decision
	if latest, ok := c.Decision(); ok && equal(latest.Outcome, decision) {
		return latest.again()
	}
	return decision, nil
}

// Assess applies the decision rule without recording anything. A final decision
// stands as it was made; [State.LateVetoes] has any veto that came later.
func (s *State) Assess(c Candidate) trials.Assessment {
	if latest, _ := c.Decision(); c.Final() {
		a := trials.Decide(c.ID, s.Progress(c), trials.Outside{Vetoes: latest.Outcome.Vetoes})
		a.Decision = latest.Outcome
		return a
	}
	return trials.Decide(c.ID, s.Progress(c), s.Outside(c))
}

// LateVetoes returns the vetoes recorded since the candidate's final decision.
func (s *State) LateVetoes(c Candidate) []trials.Veto {
	if !c.Final() {
		return nil
	}
	d, _ := c.Decision()
	return slices.DeleteFunc(s.Outside(c).Vetoes, func(v trials.Veto) bool { return slices.Contains(d.Outcome.Vetoes, v) })
}

// Outside returns what bears on the candidate now, besides its plan's results.
func (s *State) Outside(c Candidate) trials.Outside {
	outside := s.trialEvidence(c)
	outside.Vetoes = append(outside.Vetoes, s.labVetoes(c)...)
	return outside
}
