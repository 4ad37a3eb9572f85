package state

import (
	"cmp"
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
		plan := planKey(r.Run, r.Request.CandidateID, r.Outcome.PlanID)
		keys := []string{candidateKey(r.Run, r.Request.CandidateID), plan}
		if r.Outcome.Because(trials.Inconclusive) {
			keys = append(keys, "spent:"+plan)
		}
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
	decision := s.decisionOf(c, s.LeadingPlan(c))
	if latest, ok := c.Decision(); ok && equal(latest.Outcome, decision) {
		return latest.again()
	}
	return decision, nil
}

// Assess applies the decision rule without recording anything. A final decision
// stands as it was made; [State.LateVetoes] has any veto that came later.
func (s *State) Assess(c Candidate) trials.Assessment {
	return s.AssessPlan(c, s.LeadingPlan(c))
}

// StandingDecision returns the candidate's latest decision if it is plain, without reading any
// result, that deciding again would give the same and that no runs are owed.
func (s *State) StandingDecision(c Candidate) (trials.Decision, bool) {
	d := c.Latest.Outcome
	if c.Final() {
		return d, true
	}
	p, outside := s.LeadingPlan(c), s.Outside(c)
	current := p.Sequential && p.ID == d.PlanID && c.Latest.Seq > s.lastActive(p)
	waitsForRuns := slices.Equal(d.Reasons, []string{trials.NoGainFound}) || slices.Equal(d.Reasons, []string{trials.ReviewNeeded})
	return d, current && waitsForRuns && len(outside.Vetoes)+len(outside.UnresolvedTrials) == 0
}

// AssessPlan is Assess as if the plan were the candidate's only one.
func (s *State) AssessPlan(c Candidate, p Plan) trials.Assessment {
	if !p.Ready() {
		return trials.Unplanned(c.ID, s.Outside(c))
	}
	a := s.foldOf(c, p).progress.Assess(s.Outside(c))
	a.Decision = s.decisionOf(c, p)
	if p.State != PlanOpen {
		a.Owed = nil
	}
	return a
}

// decisionOf adds to a plan's own verdict what only the ledger knows.
func (s *State) decisionOf(c Candidate, p Plan) trials.Decision {
	switch {
	case !p.Ready():
		return trials.Unplanned(c.ID, s.Outside(c)).Decision
	case c.Final() && c.Latest.Outcome.PlanID == p.ID:
		return c.Latest.Outcome
	}
	d := s.foldOf(c, p).progress.Decide(s.Outside(c))
	if c.Run.Rules > 1 && p.Decision.Outcome.Because(trials.Inconclusive) && d.Because(trials.TrialUnresolved) {
		d.Reasons = append(d.Reasons, trials.Inconclusive) // a trial sealed since can only add a veto
	}
	if d.Verdict != trials.ShadowAccepted {
		return d
	}
	if _, supported := s.Support(c, p); !supported {
		d.Verdict, d.Reasons = trials.NeedsEvidence, []string{trials.PatternNeeded}
	}
	return d
}

// LeadingPlan returns the plan that the candidate's decision rests on: one that
// found it WORSE, else a reviewer's with a good finding, else the one last worked on.
func (s *State) LeadingPlan(c Candidate) Plan {
	if c.Final() {
		return c.Plan(c.Latest.Outcome.PlanID)
	}
	if len(c.Plans) < 2 {
		return c.LatestPlan()
	}
	weight := func(p Plan) int {
		switch finding := s.FindingOf(c, p); {
		case finding == trials.Worse:
			return 2
		case finding.Good() && p.Independent:
			return 1
		}
		return 0
	}
	return slices.MaxFunc(c.Plans, func(a, b Plan) int {
		return cmp.Or(weight(a)-weight(b), cmp.Compare(s.lastActive(a), s.lastActive(b)))
	})
}

// LateVetoes returns the vetoes recorded since the candidate's final decision.
func (s *State) LateVetoes(c Candidate) []trials.Veto {
	if !c.Final() {
		return nil
	}
	return slices.DeleteFunc(s.Outside(c).Vetoes, func(v trials.Veto) bool { return slices.Contains(c.Latest.Outcome.Vetoes, v) })
}

// Outside returns what bears on the candidate now, besides its plan's results.
func (s *State) Outside(c Candidate) trials.Outside {
	outside := s.trialEvidence(c)
	outside.Vetoes = append(outside.Vetoes, s.labVetoes(c)...)
	return outside
}
