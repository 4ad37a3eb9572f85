package state

import (
	"cmp"
	"slices"

	"evolve/contracts/fault"
	"evolve/trials"
)

// PickRun returns the run with this id. Without an id it is the only open run
// or, if none is open, the latest.
func (s *State) PickRun(id string) (Run, error) {
	if id != "" {
		return s.Run(id)
	}
	runs := s.Runs()
	if len(runs) == 0 {
		return Run{}, fault.Refuse("run-not-found", "this store has no run yet")
	}
	return s.pickRun(runs)
}

// PickRunOf is PickRun that, without an id, looks only at the skill's own runs
// if it has any.
func (s *State) PickRunOf(id, skill string) (Run, error) {
	if runs := s.RunsOf(skill); id == "" && len(runs) > 0 {
		return s.pickRun(runs)
	}
	return s.PickRun(id)
}

func (s *State) pickRun(runs []Run) (Run, error) {
	newest := runs[len(runs)-1]
	return pick(runs, "run", func(r Run) (Target, bool) { return Target{Run: r.Run}, !r.Closed }, func(r Run) bool {
		all := s.Candidates(r)
		return r.Rules < newest.Rules || len(all) > 0 && !slices.ContainsFunc(all, func(c Candidate) bool { return !s.hasFinding(c) })
	})
}

// PickCandidate returns the candidate that the ids name. Either may be empty if
// only one open candidate fits; if none is open, it is the latest that fits,
// unless a newer run is still waiting for its first.
func (s *State) PickCandidate(runID, id string) (Candidate, error) {
	latest, err := s.PickRun(runID)
	runs := []Run{latest}
	if runID == "" {
		runs = s.Runs()
	} else if err != nil {
		return Candidate{}, err
	}
	var fits []Candidate
	for _, run := range runs {
		if id == "" {
			fits = append(fits, s.Candidates(run)...)
		} else if r, ok := Register.last(s, candidateKey(run.Run, id)); ok {
			fits = append(fits, s.candidateOf(run, r))
		}
	}
	slices.SortFunc(fits, func(a, b Candidate) int { return cmp.Compare(a.Stamp.Seq, b.Stamp.Seq) })
	switch {
	case len(runs) == 0:
		return Candidate{}, err
	case len(fits) == 0 && id != "":
		return s.Candidate(runs[len(runs)-1].Run, id)
	case len(fits) == 0:
		return Candidate{}, fault.Refuse("candidate-not-found", "no candidate is registered yet")
	}
	c, err := pick(fits, "candidate", func(c Candidate) (Target, bool) { return c.Target(), !c.Final() }, func(c Candidate) bool {
		return c.Run.Rules < fits[len(fits)-1].Run.Rules || s.hasFinding(c)
	})
	// An earlier edit's verdict must not answer for the work that has begun since.
	if newest := runs[len(runs)-1]; id == "" && c.Final() && !newest.Closed && len(Register.refs(s, newest.Run)) == 0 {
		return Candidate{}, about(c.Run.Run, fault.Refuse("candidate-not-found", "%s has no candidate yet", newest.Run))
	}
	return c, err
}

// Crowded reports whether there are so many runs or candidates that to pick one without its id, which
// reads them all, costs more than a request about one.
func (s *State) Crowded() bool {
	const most = 20
	if len(Init.refs(s, "all")) > most {
		return true
	}
	candidates := 0
	for _, run := range s.Runs() {
		candidates += len(Register.refs(s, run.Run))
	}
	return candidates > most
}

// hasFinding reports whether every test of the candidate has come to a finding.
func (s *State) hasFinding(c Candidate) bool {
	return len(c.Plans) > 0 && !slices.ContainsFunc(c.Plans, func(p Plan) bool {
		return p.State != PlanSpent && (!p.Sequential || s.FindingOf(c, p) == trials.Open)
	})
}

// pick returns the only open item, or else the last. An open item counts as closed
// if it is not the last and gives way: it has had its answer, or is under older rules.
func pick[T any](all []T, noun string, describe func(T) (t Target, open bool), givesWay func(T) bool) (T, error) {
	picked := all[len(all)-1]
	var choices Targets
	for i, item := range all {
		if target, open := describe(item); open && (i == len(all)-1 || !givesWay(item)) {
			picked, choices = item, append(choices, target)
		}
	}
	if len(choices) > 1 {
		refusal := fault.Refuse("ambiguous-"+noun, "%d %ss are open", len(choices), noun)
		refusal.Err = choices
		return picked, refusal
	}
	return picked, nil
}
