package service

import (
	"slices"
	"strconv"
	"strings"

	"evolve/contracts"
	"evolve/internal/state"
	"evolve/trials"
)

// firstStep is what to do in an empty store.
var firstStep = startStep("EDITED-DIR", "ACTOR@LINEAGE")

func startStep(candidate, by string) Step {
	return step("start", Target{}, "--baseline DIR --candidate "+candidate+" --by "+by+" --cases-from RESULTS")
}

// A guide finds the next steps.
type guide struct {
	*state.State
	namesIn []string // flags that lead to the names of cases, where the ledger has only digests
}

func (s Session) guide(st *state.State) guide { return guide{st, s.NamesIn} }

// steps returns what follows for a run, or for a candidate if t names one.
func (s Session) steps(t Target) ([]Step, error) {
	return query(s, func(st *state.State) ([]Step, error) {
		if t.Candidate == "" {
			run, err := st.Run(t.Run)
			return s.guide(st).forRun(run), err
		}
		c, err := st.Candidate(t.Run, t.Candidate)
		if err != nil {
			return nil, err
		}
		return s.guide(st).forPlan(c, st.LeadingPlan(c)), nil
	})
}

// runIDs returns the run's id, unless it is quick to see that a command would pick that run by itself.
func (g guide) runIDs(run state.Run) Target {
	if g.Crowded() {
		return Target{Run: run.Run}
	}
	if picked, err := g.PickRun(""); err == nil && picked.Run == run.Run {
		return Target{}
	}
	return Target{Run: run.Run}
}

// candidateIDs is runIDs for a candidate.
func (g guide) candidateIDs(c state.Candidate) Target {
	if g.Crowded() {
		return c.Target()
	}
	if picked, err := g.PickCandidate("", ""); err == nil && picked.Stamp.Seq == c.Stamp.Seq {
		return Target{}
	}
	return c.Target()
}

const otherProducer = "--results OTHER-BASELINE-RUNS --by OTHER-ACTOR@OTHER-LINEAGE"

func (g guide) forRun(run state.Run) []Step {
	ids, evidence := g.runIDs(run), g.Evidence(run)
	switch {
	case run.Closed:
		return []Step{step("report", ids, "")}
	case evidence.Latest == 0:
		return []Step{step("ingest", ids, "--results BASELINE-RUNS --by ACTOR@LINEAGE")}
	case !evidence.Compiled:
		return []Step{step("compile", ids, "")}
	case !evidence.Eligible && run.Rules == 1:
		return []Step{step("ingest", ids, otherProducer)}
	}
	return []Step{step("register", ids, "--skill EDITED-DIR --by ACTOR@LINEAGE")}
}

// afterAdvice follows a compile. Whoever has tested an edit tests the next in the same way.
func (g guide) afterAdvice(run state.Run, advice Advice) []Step {
	edits := testedEdits(g.State, run)
	if len(edits) == 0 || run.Rules == 1 {
		return g.forRun(run)
	}
	latest := edits[len(edits)-1]
	plan := g.LeadingPlan(latest)
	switch {
	case !plan.Sequential:
		return g.forRun(run)
	case len(advice.ToFix) == 0:
		return nil
	}
	a := g.AssessPlan(latest, plan)
	a.Plan.Goal = trials.GoalBetter
	return []Step{restart(a, "EDITED-DIR", latest.Proposer.String())}
}

// forPlan returns the steps that follow from one of the candidate's plans, or from its having none.
func (g guide) forPlan(c state.Candidate, p state.Plan) []Step {
	if c.Final() {
		return []Step{step("report", g.runIDs(c.Run), "")}
	}
	ids, a := g.candidateIDs(c), g.AssessPlan(c, p)
	decide := step("decide", ids, "")
	switch {
	case a.Final():
		return []Step{decide}
	case c.Run.Rules < state.Rules && !p.FromCatalog() && !a.Because(trials.TrialUnresolved):
		return []Step{firstStep}
	case p.State != state.PlanOpen:
		return []Step{replan(c, p, ids, a.NextCases)}
	case a.Tried() && (len(a.Owed) > 0 || a.Finding == trials.Open):
		return []Step{tryOn(a, p)}
	case a.Tried() && a.Because(trials.NoGainFound):
		return []Step{restart(a, "EDITED-AGAIN-DIR", runnerOf(p))}
	case len(a.Owed) > 0:
		return []Step{g.todo(c, p, ids), g.record(p, ids, a.Owed[0].Phase)}
	case a.Finding == trials.Open:
		return []Step{g.todo(c, p, ids, largerBudget(a)...), g.record(p, ids, "")}
	case a.Because(trials.NoGainFound):
		resume := []string{"--resume"}
		if len(g.Owed(c, p, trials.Budget{Resume: true})) == 0 {
			resume = append(resume, largerBudget(a)...)
		}
		return []Step{restart(a, "EDITED-AGAIN-DIR", runnerOf(p)), g.todo(c, p, ids, resume...)}
	case a.Because(trials.ReviewNeeded):
		return g.forReviewer(c, a)
	case a.Because(trials.TrialUnresolved):
		return []Step{step("trial resolve", Target{}, "--packet PACKET.json --sealed SEALED.json --evaluation EVALUATION.json")}
	case a.Because(trials.PatternNeeded) && (c.Run.Closed || a.Tried()):
		return []Step{restart(a, "EDITED-DIR", "OTHER-ACTOR@OTHER-LINEAGE")}
	case a.Because(trials.PatternNeeded):
		return []Step{step("ingest", g.runIDs(c.Run), otherProducer), decide}
	}
	return []Step{decide}
}

func largerBudget(a trials.Assessment) []string {
	return []string{"--max-runs", strconv.Itoa(a.Runs + max(a.RunsToGo, a.Runs/2))}
}

// forReviewer follows the author's good finding: a reviewer goes on with their test, or starts one.
func (g guide) forReviewer(c state.Candidate, authors trials.Assessment) []Step {
	for _, p := range slices.Backward(c.Plans) {
		if p.Independent && len(g.Owed(c, p, trials.Budget{})) > 0 {
			return g.forPlan(c, p)
		}
	}
	return []Step{restart(authors, "EDITED-DIR", "REVIEWER@LINEAGE")}
}

// replan follows no plan, one that lacks tests, or one that was inconclusive.
func replan(c state.Candidate, p state.Plan, ids Target, cases int) Step {
	switch {
	case !p.FromCatalog():
		return step("plan", ids, "--results BASELINE-RUNS")
	case p.State == state.PlanDeficient:
		return step("plan", ids, "--catalog CATALOG-WITH-MORE-CASES")
	case cases == 0:
		return step("plan", ids, "--catalog CATALOG-WITH-NEW-CASES")
	}
	return step("plan", ids, "--catalog CATALOG-WITH-NEW-CASES --cases "+strconv.Itoa(min(cases, c.Run.Contract.MaxTestsPerPhase)))
}

// restart is another test with the same goal, and by the lab if this one was.
func restart(a trials.Assessment, candidate, by string) Step {
	s := startStep(candidate, by)
	if a.Tried() {
		s = Step{Lab: true, Verb: "try", Args: []string{candidate, "--by", by}}
	}
	if a.Plan.Goal != trials.GoalBetter {
		s.Args = append(s.Args, "--goal", string(a.Plan.Goal))
	}
	return s
}

// tryOn goes on with a test of the lab. Results recorded by hand would leave it only asserted.
func tryOn(a trials.Assessment, p state.Plan) Step {
	s := restart(a, "EDITED-DIR", runnerOf(p))
	if len(a.Owed) == 0 {
		s.Args = append(s.Args, largerBudget(a)...)
	}
	return s
}

func (g guide) todo(c state.Candidate, p state.Plan, ids Target, more ...string) Step {
	args := slices.Concat([]string{"--todo"}, more, g.namesIn)
	othersTest := slices.ContainsFunc(c.Plans, func(other state.Plan) bool { return other.Runner != p.Runner })
	if othersTest && p.Runner != (contracts.Actor{}) {
		args = append(args, "--by", p.Runner.String())
	}
	return Step{Verb: "plan", Target: ids, Args: args}
}

func (g guide) record(p state.Plan, ids Target, phase trials.Phase) Step {
	if p.FromCatalog() && !slices.ContainsFunc(g.Batches(p), func(b state.Batch) bool { return !b.Stated }) {
		return step("record", ids, "--result "+strings.ToUpper(string(phase))+"-RESULT.json")
	}
	return step("record", ids, "--by "+runnerOf(p)+" BASELINE-RUNS CANDIDATE-RUNS")
}

func runnerOf(p state.Plan) string {
	if p.Runner == (contracts.Actor{}) {
		return "REVIEWER@LINEAGE"
	}
	return p.Runner.String()
}
