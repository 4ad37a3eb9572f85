package state

import (
	"slices"
	"strings"

	"evolve/contracts/fault"
	"evolve/patterns"
	"evolve/trials"
)

// A RunView is all that the ledger says of one run, for reports.
type RunView struct {
	Run
	Patterns   []patterns.Pattern // of the latest compile
	Candidates []CandidateView
	Attempts   []Attempt   // on this skill, in any run
	Lab        []LabRecord // of the baseline
	Timeline   []Stamp     // every entry of the run but its receipts
}

// A CandidateView is all that the ledger says of one candidate.
type CandidateView struct {
	Candidate
	// Assessment is where the evidence stands now. It is on record only if
	// Recorded is true; otherwise `evolve decide` has yet to be run on it.
	Assessment   trials.Assessment
	Recorded     bool
	Cited        map[string]patterns.Pattern
	Results      []Record[trials.Result, Recorded]
	Measurements []Record[trials.Measurement, Recorded]
	Lab          []LabRecord
	Trials       []Trial // of its digest, in any run
}

// View gathers a run.
func (s *State) View(run Run) RunView {
	compiled, _ := s.Compiled(run.Run)
	v := RunView{
		Run: run, Patterns: compiled.Outcome.Patterns,
		Attempts: s.Attempts(run.Contract.Skill), Lab: s.LabRecords(run.Contract.Baseline),
	}
	for _, c := range s.Candidates(run) {
		a := s.Assess(c)
		latest, decided := c.Decision()
		v.Candidates = append(v.Candidates, CandidateView{
			Candidate: c, Assessment: a, Recorded: decided && equal(latest.Outcome, a.Decision),
			Cited: s.Cited(run.Run, c.PatternIDs), Results: s.Results(c), Measurements: s.Measurements(c),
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

// PickRun returns the run with this id. Without an id it is the only open run
// or, if none is open, the latest.
func (s *State) PickRun(id string) (Run, error) {
	if id != "" {
		return s.Run(id)
	}
	runs := s.Runs()
	if len(runs) == 0 {
		return Run{}, ErrNoRun()
	}
	return pickRun(runs)
}

// PickRunOf is PickRun that, without an id, looks only at the skill's own runs
// if it has any.
func (s *State) PickRunOf(id, skill string) (Run, error) {
	if runs := s.RunsOf(skill); id == "" && len(runs) > 0 {
		return pickRun(runs)
	}
	return s.PickRun(id)
}

func pickRun(runs []Run) (Run, error) {
	return pick(runs, "run", func(r Run) (string, bool) { return "--run-id " + r.Run, !r.Closed })
}

// ErrNoRun is the refusal of a store in which no run was ever opened.
func ErrNoRun() *fault.Error {
	return fault.Refuse("run-not-found", "this store has no run yet").WithHint("evolve init --skill DIR --by ACTOR@LINEAGE")
}

// PickCandidate returns the candidate that the ids name. Either may be empty if
// only one open candidate fits; if none is open, it is the latest that fits,
// unless a newer run is still waiting for its first.
func (s *State) PickCandidate(runID, id string) (Candidate, error) {
	const register = "evolve register --skill EDITED-DIR --by ACTOR@LINEAGE"
	latest, err := s.PickRun(runID)
	runs := []Run{latest}
	if runID == "" {
		runs = s.Runs()
	} else if err != nil {
		return Candidate{}, err
	}
	var fits []Candidate
	for _, run := range runs {
		fits = append(fits, slices.DeleteFunc(s.Candidates(run), func(c Candidate) bool { return id != "" && c.ID != id })...)
	}
	switch {
	case len(runs) == 0:
		return Candidate{}, err
	case len(fits) == 0 && id != "":
		return s.Candidate(runs[len(runs)-1].Run, id)
	case len(fits) == 0:
		return Candidate{}, fault.Refuse("candidate-not-found", "no candidate is registered yet").WithHint(register)
	}
	c, err := pick(fits, "candidate", func(c Candidate) (string, bool) {
		return "--run-id " + c.Run.Run + " --candidate-id " + c.ID, !c.Final()
	})
	// An earlier edit's verdict must not answer for the work that has begun since.
	if newest := runs[len(runs)-1]; id == "" && c.Final() && !newest.Closed {
		return Candidate{}, fault.Refuse("candidate-not-found", "%s has no candidate yet", newest.Run).
			WithHint("%s\nfor the last decided one, add --run-id %s", register, c.Run.Run)
	}
	return c, err
}

func pick[T any](all []T, noun string, describe func(T) (flags string, open bool)) (T, error) {
	picked := all[len(all)-1]
	var choices []string
	for _, item := range all {
		if flags, open := describe(item); open {
			picked, choices = item, append(choices, flags)
		}
	}
	if len(choices) > 1 {
		const most = 8
		return picked, fault.Refuse("ambiguous-"+noun, "%d %ss are open", len(choices), noun).
			WithHint("say which:\n  %s", strings.Join(choices[max(0, len(choices)-most):], "\n  "))
	}
	return picked, nil
}
