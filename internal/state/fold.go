package state

import (
	"cmp"
	"time"

	"evolve/trials"
)

// A fold is a READY plan with its results. Each is added once, when it is first needed.
type fold struct {
	progress trials.Progress
	tests    map[string]trials.Test
	folded   int // entries
	measured []trials.Measurement
}

func resultsStream(planKey string) string { return "results/" + planKey }

func (s *State) foldOf(c Candidate, p Plan) *fold {
	f := s.folds[p.Entry.Seq]
	if f == nil {
		f = &fold{progress: p.frozen.start(c.rowRules(p)), tests: p.ByID()}
		s.folds[p.Entry.Seq] = f
	}
	for record := range s.stream(resultsStream(p.key), f.folded) {
		f.add(record)
		f.folded++
	}
	return f
}

func (f *fold) add(record any) {
	switch r := record.(type) {
	case MeasurementRecord:
		f.progress.Add(r.Request)
		f.measured = append(f.measured, r.Request)
	case StatementRecord:
		addStatement(f.progress, r)
	}
}

// Owed lists the pairs that one of the candidate's plans needs next.
func (s *State) Owed(c Candidate, p Plan, budget trials.Budget) []trials.Owed {
	if p.State != PlanOpen {
		return nil
	}
	return s.foldOf(c, p).progress.Owed(budget)
}

// FindingOf returns what the results of one of the candidate's plans show. It is
// empty under rules 1, and for a plan that is not READY.
func (s *State) FindingOf(c Candidate, p Plan) trials.Finding {
	if !p.Ready() || p.Entry.Rules == 1 {
		return ""
	}
	if p.Sequential && p.Decision.Seq > s.lastActive(p) { // which spares reading the results
		return p.Decision.Outcome.Basis.Finding
	}
	return s.foldOf(c, p).progress.Finding()
}

// lastActive returns the number of the plan's latest entry: a result, or itself.
func (s *State) lastActive(p Plan) int64 {
	return cmp.Or(s.topic(resultsStream(p.key)).lastSeq(), p.Entry.Seq)
}

// Intake returns what rows offered at this time for a plan are held
// against: the plan, and every row that has served its skill in any run. It is good
// only while the State is.
func (s *State) Intake(c Candidate, p Plan, now time.Time) trials.Intake {
	if !p.Ready() {
		return trials.Intake{}
	}
	f, rules := s.foldOf(c, p), c.rowRules(p)
	rules.Chose, rules.Used = s.choosingRows(c.Skill).has, s.usedRows(c.Skill).has
	if c.Run.Rules > 1 {
		rules.Now = now
	}
	return trials.Intake{Plan: p.Plan, Progress: f.progress, Tests: f.tests, Rules: rules, Measured: f.measured}
}

func (c Candidate) rowRules(p Plan) trials.RowRules {
	return trials.RowRules{PlannedAt: p.Since, Baseline: c.Run.Contract.Baseline, Candidate: c.Digest, Upgrade: c.Upgrade != trials.Upgrade{}}
}
