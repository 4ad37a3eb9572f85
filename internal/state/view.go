package state

import (
	"evolve/patterns"
	"evolve/trials"
)

// A RunView is all that the ledger says of one run, for reports.
type RunView struct {
	Run
	Evidence
	Patterns     []patterns.Pattern // the leading ones of the latest compile
	PatternCount int                // of all that it found
	Candidates   []CandidateView
	Attempts     []AttemptView // on this skill, in any run
	Lab          []LabRecord   // of the baseline
	Timeline     []Stamp       // every entry of the run but its receipts
}

// An AttemptView is an attempt with what its results show.
type AttemptView struct {
	Attempt
	Finding trials.Finding
}

// A CandidateView is all that the ledger says of one candidate.
type CandidateView struct {
	Candidate
	// Assessment is where the evidence stands now. It is on record only if
	// Recorded is true; otherwise nobody has asked for the decision yet.
	Assessment trials.Assessment
	Recorded   bool
	Cited      []patterns.Pattern // in rank order
	Fixes      []trials.Fix
	Batches    []Batch          // under any plan
	Decisions  []DecisionRecord // oldest first
	Lab        []LabRecord
	Trials     []Trial // of its digest, in any run
}

// View gathers a run.
func (s *State) View(run Run) RunView {
	compiled, count := s.LeadingPatterns(run)
	v := RunView{
		Run: run, Evidence: s.Evidence(run), Patterns: compiled.Patterns, PatternCount: count,
		Lab: s.LabRecords(run.Contract.Baseline),
	}
	for _, a := range s.Attempts(run.Contract.Skill) {
		v.Attempts = append(v.Attempts, AttemptView{a, s.FindingOf(a.Candidate, a.Plan)})
	}
	for _, c := range s.Candidates(run) {
		a := s.Assess(c)
		latest, decided := c.Decision()
		v.Candidates = append(v.Candidates, CandidateView{
			Candidate: c, Assessment: a, Recorded: decided && equal(latest.Outcome, a.Decision),
			Cited: s.Cited(c), Fixes: s.Fixes(c),
			Batches: s.Batches(c.Plans...), Decisions: Decide.find(s, c.key()),
			Lab: s.LabRecords(c.Digest), Trials: s.TrialsOf(c.Digest),
		})
	}
	for _, ref := range s.topic("timeline/" + run.Run).Refs {
		if e, err := s.log.Entry(ref); s.ok(err) {
			v.Timeline = append(v.Timeline, stampOf(e))
		}
	}
	return v
}
