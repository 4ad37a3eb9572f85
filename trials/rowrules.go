package trials

import (
	"cmp"
	"time"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/trials/stats"
)

// ClockSkew is how far apart two machines' clocks may be.
const ClockSkew = 5 * time.Minute

// RowRules say what makes a row unfit to be a result, under any plan.
type RowRules struct {
	PlannedAt           time.Time
	Now                 time.Time        // zero under rules 1, which take rows from the future
	Baseline, Candidate contracts.Digest // of each arm's skill; the baseline's may be unknown
	Upgrade             bool             // the arms run different models
	Chose               RowSet           // rows that any plan for this skill was made from
	Used                RowSet           // rows recorded for this skill already
}

// A RowSet reports whether it has the row with this id. The nil RowSet has none.
type RowSet func(rowID string) bool

func (set RowSet) has(rowID string) bool { return set != nil && set(rowID) }

// CheckRow refuses a row that is not a new run of the arm's own skill.
func (g RowRules) CheckRow(testID string, arm Arm, r Row) *fault.Error {
	const nameTheRun = "if this is a new run, give the table a `run` column with a value that no earlier table had"
	own, other := g.Baseline, g.Candidate
	if arm == CandidateArm {
		own, other = other, own
	}
	switch {
	case g.Chose.has(r.ID):
		return fault.Refuse("rows-chose-cases", "this %s row of case %s helped to choose the plan's cases, so it is older than the plan", arm, testID).
			WithHint("use runs made after the plan\n" + nameTheRun)
	case g.Used.has(r.ID):
		return fault.Refuse("rows-reused", "this %s row of case %s has been counted before", arm, testID).
			WithHint("each run counts once, in one phase of one test\n" + nameTheRun)
	case r.Cached:
		return fault.Refuse("rows-cached", "this %s row of case %s was served from a cache, so it is not a new run", arm, testID).
			WithHint("turn the eval tool's cache off, and run the case again")
	case r.Skill != "" && r.Skill != own && r.Skill == other:
		return fault.Refuse("skill-mismatch", "this %s row of case %s has the other arm's skill_sha256", arm, testID).
			WithHint("the baseline comes first, then the candidate")
	case r.Skill != "" && own != "" && r.Skill != own:
		return fault.Refuse("skill-mismatch", "this row of case %s ran skill %s, but the %s is %s", testID, r.Skill.Short(), arm, own.Short()).
			WithHint("run the very folder that was registered, or test the edited one as a new candidate")
	}
	return g.checkDate(testID, arm, r)
}

// ClockBehind reports whether the clock says that the plan has yet to be made.
func (g RowRules) ClockBehind() bool {
	return !g.Now.IsZero() && g.Now.Before(g.PlannedAt.Truncate(time.Second))
}

func (g RowRules) checkDate(testID string, arm Arm, r Row) *fault.Error {
	spell := func(t time.Time) string { return t.UTC().Format(time.RFC3339) }
	latest := g.Now.Add(ClockSkew)
	if bareDate(r.Time) {
		latest = g.Now.Add(14 * time.Hour) // the day begins that much earlier in the first time zone
	}
	early := g.Dated(r) && r.Time.Before(g.PlannedAt.Truncate(time.Second))
	switch {
	case early && g.ClockBehind():
		return fault.Refuse("clock-behind-plan", "this machine's clock says %s, and the plan is dated %s, so every new run looks older than the plan",
			spell(g.Now), spell(g.PlannedAt)).
			WithHint("if this clock is wrong, set it right and run the cases again")
	case early:
		return fault.Refuse("rows-predate-plan", "this %s row of case %s is dated %s, before the plan of %s", arm, testID, spell(r.Time), spell(g.PlannedAt)).
			WithHint("only runs made after the plan count: run the case again. If this one was, first set the clock right where it ran")
	case !g.Now.IsZero() && r.Time.After(latest):
		return fault.Refuse("rows-in-future", "this %s row of case %s is dated %s, and the time is only %s", arm, testID, spell(r.Time), spell(g.Now)).
			WithHint("set the clock right, here or where the runs were made; a time without a zone is read in this machine's")
	}
	return nil
}

// Dated reports whether r can be placed before or after the plan. A bare date
// on the plan's own day, in some time zone, cannot.
func (g RowRules) Dated(r Row) bool {
	sameDay := bareDate(r.Time) && r.Time.Before(g.PlannedAt) && g.PlannedAt.Sub(r.Time) < 36*time.Hour
	return !r.Time.IsZero() && !sameDay
}

func bareDate(t time.Time) bool {
	return t.Hour() == 0 && t.Minute() == 0 && t.Second() == 0 && t.Nanosecond() == 0
}

// CheckPair refuses a pair unless it is two new runs of the test that differ
// only in what the candidate changes.
func (g RowRules) CheckPair(t Test, pair MeasuredPair) *fault.Error {
	if pair.Baseline.ID == pair.Candidate.ID {
		return fault.Refuse("rows-reused", "both arms of case %s are the very same row", t.ID).
			WithHint("give each arm its own results; if they are separate runs, give the tables an `arm` column, or `run` columns that differ")
	}
	return cmp.Or(g.CheckRow(t.ID, BaselineArm, pair.Baseline), g.CheckRow(t.ID, CandidateArm, pair.Candidate), g.checkConditions(t, pair))
}

func (g RowRules) checkConditions(t Test, pair MeasuredPair) *fault.Error {
	differ := func(a, b string) bool { return a != "" && b != "" && a != b }
	mismatch := func(format string, args ...any) *fault.Error {
		return fault.Refuse("condition-mismatch", "case "+t.ID+": "+format, args...).
			WithHint("only the skill may differ: run both arms on the planned case, model and runtime")
	}
	b, c := pair.Baseline, pair.Candidate
	for _, r := range []Row{b, c} {
		switch {
		case r.Value != nil && r.Value.Cmp(stats.NewRatio(1, 1)) > 0:
			return fault.Refuse("schema-value", "case %s has a score above 1", t.ID)
		case differ(string(r.Case), string(t.Case)):
			return mismatch("its content has changed since the plan")
		case !t.Fits(r):
			return mismatch("planned for model %s and runtime %s, but run on %s and %s",
				t.ModelFamily, t.Runtime, cmp.Or(r.ModelFamily, Unknown), cmp.Or(r.RuntimeFamily, Unknown))
		}
	}
	switch {
	case differ(string(b.Case), string(c.Case)):
		return mismatch("the arms ran different content")
	case !g.Upgrade && differ(b.Model, c.Model):
		return mismatch("the baseline ran on model %s, the candidate on %s", b.Model, c.Model)
	case differ(b.Runtime, c.Runtime):
		return mismatch("the baseline ran in runtime %s, the candidate in %s", b.Runtime, c.Runtime)
	}
	return nil
}
