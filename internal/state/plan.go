package state

import (
	"slices"
	"time"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/trials"
)

// A PlanState says whether a plan takes results.
type PlanState int

// The states. A plan leaves PlanOpen for good.
const (
	NoPlan        PlanState = iota
	PlanDeficient           // it lacks tests, and locks nothing
	PlanOpen
	PlanSpent   // a decision found it inconclusive, or a later plan took its place
	PlanDecided // its candidate's decision is final
)

// A Plan is a frozen plan under any rule, and how far it has come.
type Plan struct {
	trials.Plan
	Entry    Stamp     // that froze it
	Since    time.Time // rows dated earlier are older than the plan
	State    PlanState
	Decision DecisionRecord // the latest under this plan; its Seq is 0 if there is none

	key    string // what its results and decisions are filed under
	frozen frozenPlan
}

// A frozenPlan is the entry of a plan, whatever its kind.
type frozenPlan interface {
	stamp() Stamp
	summary() trials.Plan
	// source returns the cases that the plan was made from.
	source() []trials.BaselineCase
	start(trials.RowRules) trials.Progress
}

func frozenPlanOf(record any) (frozenPlan, bool) {
	switch r := record.(type) {
	case FixedPlanRecord:
		return fixedPlan(r), true
	case SequentialPlanRecord:
		return sequentialPlan(r), true
	}
	return nil, false
}

func planKey(run, candidateID, planID string) string {
	return candidateKey(run, candidateID) + "/" + planID
}

// planStreams files a plan with its candidate's others, and with its skill's.
func planStreams(s *State, run, candidateID string) []string {
	return []string{"plans/" + candidateKey(run, candidateID), skillStream(s.skillOf(run))}
}

func (s *State) plansOf(c Candidate) (plans []Plan) {
	for record := range s.stream("plans/"+c.key(), 0) {
		frozen, _ := frozenPlanOf(record)
		p := Plan{Plan: frozen.summary(), Entry: frozen.stamp(), Since: frozen.stamp().Time, frozen: frozen}
		p.key = planKey(c.Run.Run, c.ID, p.ID)
		if i := slices.IndexFunc(plans, func(old Plan) bool { return old.Ready() && old.Digest == p.Digest }); i >= 0 {
			plans[i].Since = p.Since // the same plan, dated again after the clock was set back
			continue
		}
		for i, old := range plans {
			if old.State == PlanOpen && old.Runner == p.Runner && p.Ready() {
				plans[i].State = PlanSpent
			}
		}
		p.Decision, _ = Decide.last(s, p.key)
		p.State = s.stateOf(c, p)
		plans = append(plans, p)
	}
	return plans
}

func (s *State) stateOf(c Candidate, p Plan) PlanState {
	switch {
	case !p.Ready():
		return PlanDeficient
	case c.Final():
		return PlanDecided
	case Decide.lastSeq(s, "spent:"+p.key) > 0:
		return PlanSpent
	}
	return PlanOpen
}

// Plan returns the candidate's latest plan with this id, or the zero Plan.
func (c Candidate) Plan(id string) Plan { return c.latest(func(p Plan) bool { return p.ID == id }) }

// LatestPlan returns the plan that was made last, which may be deficient.
func (c Candidate) LatestPlan() Plan { return c.latest(func(Plan) bool { return true }) }

func (c Candidate) latest(fits func(Plan) bool) Plan {
	for _, p := range slices.Backward(c.Plans) {
		if fits(p) {
			return p
		}
	}
	return Plan{}
}

// current returns the latest plan that fits and is open, else the latest that fits.
func (c Candidate) current(fits func(Plan) bool) Plan {
	if open := c.latest(func(p Plan) bool { return p.State == PlanOpen && fits(p) }); open.State == PlanOpen {
		return open
	}
	return c.latest(fits)
}

// planNaming returns the current plan that names this runner, or that names none if runner is zero.
func (c Candidate) planNaming(runner contracts.Actor) Plan {
	return c.current(func(p Plan) bool { return p.Runner == runner })
}

// PlanOf returns the plan that an actor's results belong to: the latest that
// names them, or that is for any reviewer if they can be one.
func (c Candidate) PlanOf(actor contracts.Actor) (Plan, error) {
	reviewer := actor.IndependentOf(c.Proposer)
	p := c.current(func(p Plan) bool { return p.Runner == actor || p.Runner == contracts.Actor{} && reviewer })
	switch latest := c.LatestPlan(); {
	case p.State != NoPlan:
		return p, nil
	case latest.State == NoPlan || c.Final():
		return p, c.CheckTakesResults(p)
	case !reviewer && latest.Independent:
		return p, c.CheckReviewer(actor)
	default:
		return p, fault.Refuse("plan-not-found", "%s has no test of %s; the runs of its latest are made by %s", actor, c.ID, latest.Runner)
	}
}

// CheckTakesResults says why one of the candidate's plans takes no results, if it takes none.
func (c Candidate) CheckTakesResults(p Plan) error {
	switch {
	case c.Final():
		return c.checkOpen()
	case p.State == NoPlan:
		return fault.Refuse("plan-not-found", "%s has no plan, and results count only against a plan frozen before them", c.ID)
	case p.State == PlanDeficient:
		return fault.Refuse("plan-not-ready", "the plan of %s lacks tests", c.ID)
	case p.State == PlanSpent:
		return fault.Refuse("plan-final", "the plan of %s was inconclusive and takes no more results", c.ID).WithHint("plan again, with fresh cases")
	}
	return nil
}

// CheckTakesRows is CheckTakesResults for rows that this program collects, which
// it does as the latest rules keep them.
func (c Candidate) CheckTakesRows(p Plan) error {
	if c.Run.Rules < Rules && !c.Final() {
		return ErrOldRules(c.Run.Run, "rows as this release reads them")
	}
	return c.CheckTakesResults(p)
}

// needsNewDate reports whether the clock has been set back to before an open
// plan. Asking for that plan again then gives it the present date, and is no attempt.
func (p Plan) needsNewDate(req Request) bool {
	return req.rules > 1 && p.State == PlanOpen && trials.RowRules{PlannedAt: p.Since, Now: req.Time}.ClockBehind()
}

// checkPlannable refuses another plan for the runner: the zero actor, for any reviewer.
func (s *State) checkPlannable(c Candidate, runner contracts.Actor) error {
	if err := c.checkOpen(); err != nil {
		return err
	}
	if current := c.planNaming(runner); current.State == PlanOpen && !current.Sequential {
		return fault.Refuse("plan-final", "%s has a frozen plan, %s, and it must be seen through", c.ID, current.ID).
			WithHint("another plan can follow if this one is inconclusive")
	}
	if worse := c.latest(func(p Plan) bool { return s.FindingOf(c, p) == trials.Worse }); worse.State != NoPlan {
		return fault.Refuse("found-worse", "%s has been found WORSE, in %s, and no other test can undo that in this run", c.ID, worse.ID)
	}
	return nil
}
