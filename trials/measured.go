package trials

import (
	"cmp"
	"fmt"
	"time"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/trials/stats"
)

// A Measurement is pairs imported from an eval tool's results.
type Measurement struct {
	SchemaVersion int             `json:"schema_version"`
	ID            string          `json:"result_id"`
	CandidateID   string          `json:"candidate_id"`
	Phase         Phase           `json:"phase"`
	Reviewer      contracts.Actor `json:"reviewer"`
	Pairs         []MeasuredPair  `json:"pairs"`
}

// A MeasuredPair is one run of a case on each arm.
type MeasuredPair struct {
	TestID    string `json:"test_id"`
	Baseline  Run    `json:"baseline"`
	Candidate Run    `json:"candidate"`
}

// A Run is one row of results, as the ledger keeps it. What the source did not
// say is empty.
type Run struct {
	Row string `json:"row"` // the row's identity
	Score
	Spend
	Case          contracts.Digest `json:"case_sha256,omitzero"`
	Model         string           `json:"model,omitzero"`
	Runtime       string           `json:"runtime,omitzero"`
	ModelFamily   string           `json:"model_family,omitzero"`
	RuntimeFamily string           `json:"runtime_family,omitzero"`
	Skill         contracts.Digest `json:"skill_sha256,omitzero"`
	Time          time.Time        `json:"time,omitzero"`
	Cached        bool             `json:"cached,omitzero"`
}

// A Guard knows what makes a row unfit to be a result.
type Guard struct {
	PlannedAt           time.Time
	Baseline, Candidate contracts.Digest // of each arm's skill; the baseline's may be unknown
	Chose               map[string]bool  // rows that any plan for this skill was chosen from
	Used                map[string]bool  // rows recorded for this skill already
}

// An Arm is one side of a pair.
type Arm string

// The arms.
const (
	BaselineArm  Arm = "baseline"
	CandidateArm Arm = "candidate"
)

// CheckRun refuses a row that is not a new run of the arm's own skill.
func (g Guard) CheckRun(testID string, arm Arm, r Run) *fault.Error {
	const rerun = "run the case again; `evolve plan --todo` lists what is owed"
	const nameTheRun = "if this is a new run, give the table a `run` column with a value that no earlier table had"
	own, other := g.Baseline, g.Candidate
	if arm == CandidateArm {
		own, other = other, own
	}
	switch {
	case g.Chose[r.Row]:
		return fault.Refuse("rows-chose-cases", "this %s row of case %s helped to choose the plan's cases, and cases picked for failing look better next time by chance alone", arm, testID).
			WithHint("use runs made after the plan; --where takes a slice of a file that holds both\n" + nameTheRun)
	case g.Used[r.Row]:
		return fault.Refuse("rows-reused", "this %s row of case %s has been counted before", arm, testID).
			WithHint("each run counts once, and preservation cases run anew in each phase\n" + nameTheRun)
	case r.Cached:
		return fault.Refuse("rows-cached", "this %s row of case %s was served from a cache, so it is not a new run", arm, testID).
			WithHint("turn the eval tool's cache off and " + rerun)
	case g.dated(r) && r.Time.Before(g.PlannedAt.Truncate(time.Second)):
		return fault.Refuse("rows-predate-plan", "this %s row of case %s is dated %s, before the plan of %s", arm, testID,
			r.Time.UTC().Format(time.RFC3339), g.PlannedAt.UTC().Format(time.RFC3339)).WithHint(rerun)
	case r.Skill != "" && r.Skill == other:
		return fault.Refuse("skill-mismatch", "this %s row of case %s has the other arm's skill_sha256", arm, testID).
			WithHint("the baseline comes first, then the candidate")
	case r.Skill != "" && own != "" && r.Skill != own:
		return fault.Refuse("skill-mismatch", "this row of case %s ran skill %s, but the %s is %s", testID, r.Skill.Short(), arm, own.Short()).
			WithHint("run the very folder that was registered, or register the edited one as a new candidate")
	}
	return nil
}

// dated reports whether r can be placed before or after the plan. A bare date
// on the plan's own day, in some time zone, cannot.
func (g Guard) dated(r Run) bool {
	bare := r.Time.Hour() == 0 && r.Time.Minute() == 0 && r.Time.Second() == 0 && r.Time.Nanosecond() == 0
	sameDay := bare && r.Time.Before(g.PlannedAt) && g.PlannedAt.Sub(r.Time) < 36*time.Hour
	return !r.Time.IsZero() && !sameDay
}

// Fits reports whether r ran on the test's model family and runtime, as far as both say.
func (t Test) Fits(r Run) bool {
	fits := func(ran, planned string) bool { return ran == "" || planned == Unknown || ran == planned }
	return fits(r.ModelFamily, t.ModelFamily) && fits(r.RuntimeFamily, t.Runtime)
}

// AddPair records one measured pair, which the test must want, and marks its
// rows as used in g.
func (p *Progress) AddPair(g Guard, phase Phase, m MeasuredPair) *fault.Error {
	if !p.Wants(m.TestID, phase) {
		return fault.Refuse("duplicate-phase", "case %s is owed no more runs in the %s phase", m.TestID, phase).
			WithHint("`evolve plan --todo` lists what is owed")
	}
	if m.Baseline.Row == m.Candidate.Row {
		return fault.Refuse("rows-reused", "both arms of case %s are the very same row", m.TestID).
			WithHint("give each arm its own results; if they are separate runs, give the tables an `arm` column, or `run` columns that differ")
	}
	c := p.byID[m.TestID]
	for _, err := range []*fault.Error{g.CheckRun(c.ID, BaselineArm, m.Baseline), g.CheckRun(c.ID, CandidateArm, m.Candidate), m.check(c.Test)} {
		if err != nil {
			return err
		}
	}
	g.Used[m.Baseline.Row], g.Used[m.Candidate.Row] = true, true
	checked := g.Baseline != "" && m.Baseline.Skill != "" && m.Candidate.Skill != "" && g.dated(m.Baseline) && g.dated(m.Candidate)
	p.asserted = p.asserted || !checked
	p.usage.Add(m.Baseline.Spend, m.Candidate.Spend)

	pair, present := Match(m.Baseline.Score, m.Candidate.Score)
	c.measured = true
	c.take(phase, pair, present)
	p.checkRegression(c, phase)
	return nil
}

// AddMeasurement records every pair of m.
func (p *Progress) AddMeasurement(g Guard, m Measurement) error {
	if err := p.CheckOrder(m.Phase); err != nil {
		return err
	}
	for i, pair := range m.Pairs {
		if err := p.AddPair(g, m.Phase, pair); err != nil {
			return err.In(fmt.Sprintf("pairs[%d]", i))
		}
	}
	return nil
}

func (m MeasuredPair) check(t Test) *fault.Error {
	differ := func(a, b string) bool { return a != "" && b != "" && a != b }
	mismatch := func(format string, args ...any) *fault.Error {
		return fault.Refuse("condition-mismatch", "case "+t.ID+": "+format, args...).
			WithHint("only the skill may differ: run both arms on the planned case, model and runtime")
	}
	b, c := m.Baseline, m.Candidate
	for _, r := range []Run{b, c} {
		switch {
		case r.Value != nil && r.Value.Cmp(stats.NewRatio(1, 1)) > 0:
			return fault.Refuse("schema-value", "case %s has a score above 1", t.ID)
		case differ(string(r.Case), string(t.Case)):
			return mismatch("its content has changed since the plan")
		case !t.Fits(r):
			return mismatch("planned for model %s and runtime %s, but run on %s and %s", t.ModelFamily, t.Runtime, cmp.Or(r.ModelFamily, Unknown), cmp.Or(r.RuntimeFamily, Unknown))
		}
	}
	switch {
	case differ(string(b.Case), string(c.Case)):
		return mismatch("the arms ran different content")
	case differ(b.Model, c.Model):
		return mismatch("the baseline ran on model %s, the candidate on %s", b.Model, c.Model)
	case differ(b.Runtime, c.Runtime):
		return mismatch("the baseline ran in runtime %s, the candidate in %s", b.Runtime, c.Runtime)
	}
	return nil
}

// Unknown is the family of a model or runtime that the source does not name.
const Unknown = "unknown"
