package state

import (
	"cmp"
	"slices"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/ledger"
	"evolve/trials"
)

// Recorded is the outcome of recording results.
type Recorded struct {
	PlanID string `json:"plan_id"`
}

// Result records a phase as a reviewer states it.
var Result = Kind[trials.Result, Recorded]{
	Name: "result", Schema: "result",
	keys: func(r Record[trials.Result, Recorded]) []string {
		return []string{candidateKey(r.Run, r.Request.CandidateID), resultKey(r.Run, r.Request.ID)}
	},
}

// Measure records pairs imported from an eval tool.
var Measure = Kind[trials.Measurement, Recorded]{
	Name: "measurement", Schema: "measurement",
	keys: func(r Record[trials.Measurement, Recorded]) []string {
		return []string{candidateKey(r.Run, r.Request.CandidateID), resultKey(r.Run, r.Request.ID)}
	},
}

func resultKey(run, resultID string) string { return "id:" + run + "/" + resultID }

func judgeResult(s *State, req Request, r trials.Result) (Recorded, error) {
	if old, ok := Result.last(s, resultKey(req.Run, r.ID)); ok && old.asks(r) {
		return old.again()
	}
	_, progress, err := s.Recording(req.Run, r.CandidateID, r.ID, r.Reviewer)
	if err != nil {
		return Recorded{}, err
	}
	return Recorded{progress.Plan.ID}, progress.AddResult(r)
}

func judgeMeasure(s *State, req Request, m trials.Measurement) (Recorded, error) {
	if old, ok := s.Measurement(req.Run, m.ID); ok && old.asks(m) {
		return old.again()
	}
	c, progress, err := s.Recording(req.Run, m.CandidateID, m.ID, m.Reviewer)
	if err != nil {
		return Recorded{}, err
	}
	return Recorded{progress.Plan.ID}, progress.AddMeasurement(s.Guard(c), m)
}

// Measurement returns the run's measurement with this result id.
func (s *State) Measurement(run, resultID string) (Record[trials.Measurement, Recorded], bool) {
	return Measure.last(s, resultKey(run, resultID))
}

// Recording returns the plan that a reviewer's new result would go into, or
// says why there can be no such result.
func (s *State) Recording(run, candidateID, resultID string, reviewer contracts.Actor) (Candidate, *trials.Progress, error) {
	c, err := s.Candidate(run, candidateID)
	if err == nil {
		err = cmp.Or(c.CheckTesting(), c.CheckReviewer(reviewer))
	}
	if key := resultKey(run, resultID); err == nil && Result.lastSeq(s, key)+Measure.lastSeq(s, key) > 0 {
		err = fault.Refuse("duplicate-result", "this run already has a different result called %s", resultID).
			In("result_id").WithHint("give the new result an id of its own")
	}
	if err != nil {
		return c, nil, err
	}
	return c, s.Progress(c), nil
}

// CheckTesting says why the candidate takes no results, if it takes none.
func (c Candidate) CheckTesting() error {
	const replan = "evolve plan --results BASELINE-RUNS, or --catalog FILE"
	plan, planned := c.Plan()
	switch {
	case c.Testing():
		return nil
	case c.Final():
		return c.checkOpen()
	case !planned:
		return fault.Refuse("plan-not-found", "%s has no plan, and results count only against a plan frozen before them", c.ID).WithHint(replan)
	case !plan.Outcome.Ready():
		return fault.Refuse("plan-not-ready", "the plan of %s lacks tests", c.ID).WithHint("plan again with more cases: " + replan)
	}
	return fault.Refuse("plan-final", "the plan of %s was inconclusive and takes no more results", c.ID).WithHint("plan again with fresh cases: " + replan)
}

// Progress returns the candidate's current plan with its results, or nil if that
// plan is not READY. The caller may add to it.
func (s *State) Progress(c Candidate) *trials.Progress {
	plan, _ := c.Plan()
	if !plan.Outcome.Ready() {
		return nil
	}
	progress, guard := trials.NewProgress(plan.Outcome), c.guard()
	stated := Result.refs(s, c.key())
	all := slices.Concat(stated, Measure.refs(s, c.key()))
	slices.SortFunc(all, func(a, b ledger.Ref) int { return cmp.Compare(a.Seq, b.Seq) })
	for _, ref := range all {
		var err error
		switch {
		case ref.Seq < plan.Seq || s.err != nil:
		case slices.Contains(stated, ref):
			err = progress.AddResult(Result.Load(s, ref).Request)
		default:
			err = progress.AddMeasurement(guard, Measure.Load(s, ref).Request)
		}
		if err != nil {
			s.ok(refusedOnReplay(&ledger.Entry{Ref: ref, Kind: Result.Name}, err))
		}
	}
	return progress
}

// guard knows only the candidate's own plan.
func (c Candidate) guard() trials.Guard {
	plan, _ := c.Plan()
	return trials.Guard{
		PlannedAt: plan.Time, Baseline: c.Run.Contract.Baseline, Candidate: c.Digest,
		Chose: map[string]bool{}, Used: map[string]bool{},
	}
}

// Guard returns what new rows for the candidate are held against: its plan, and
// every row that has served its skill in any run.
func (s *State) Guard(c Candidate) trials.Guard {
	g := c.guard()
	for _, other := range s.candidatesOf(c.Skill) {
		for _, plan := range other.Plans {
			if baseline := plan.Request.Baseline; baseline != nil {
				for _, c := range baseline.Cases {
					for _, row := range c.Rows {
						g.Chose[row] = true
					}
				}
			}
		}
		for _, m := range s.Measurements(other) {
			for _, pair := range m.Request.Pairs {
				g.Used[pair.Baseline.Row], g.Used[pair.Candidate.Row] = true, true
			}
		}
	}
	return g
}

// Results returns the candidate's stated results, under any plan, oldest first.
func (s *State) Results(c Candidate) []Record[trials.Result, Recorded] {
	return Result.find(s, c.key())
}

// Measurements returns the candidate's imported results, under any plan, oldest first.
func (s *State) Measurements(c Candidate) []Record[trials.Measurement, Recorded] {
	return Measure.find(s, c.key())
}
