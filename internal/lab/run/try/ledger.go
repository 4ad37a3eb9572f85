package try

import (
	"cmp"
	"slices"
	"strings"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/internal/evals/evidence"
	"evolve/internal/lab/run"
	"evolve/internal/service"
	"evolve/internal/text/plain"
	"evolve/trials"
)

// A ledger is one test's side of the store. Each request borrows it once.
type ledger struct {
	lend   service.Lender
	later  service.Lender // or nil
	by     contracts.Actor
	budget trials.Budget
	target service.Target
	plan   service.PlanReply
}

// start opens the test, or finds it open, and returns where it stands.
func (l *ledger) start(request service.StartRequest) (trials.Assessment, error) {
	return service.Ask(l.lend, func(s service.Session) (a trials.Assessment, err error) {
		if l.plan, err = s.Start(request); err != nil {
			return a, err
		}
		l.target = service.Target{Run: l.plan.Plan.Entry.Run, Candidate: l.plan.CandidateID}
		l.budget = bounded(l.budget, l.plan.Runs, l.plan.Assessment.Runs)
		return l.standing(s)
	})
}

// bounded gives a test that goes on after NO_GAIN an end: its plan's budget, or
// twice the runs that it has. Without one, a placebo would be run for ever.
func bounded(b trials.Budget, planned, runs int) trials.Budget {
	if b.Resume && b.MaxRuns == 0 {
		b.MaxRuns = max(planned, 2*runs)
	}
	return b
}

// record adds runs to the test, and returns where it then stands.
func (l *ledger) record(baseline, candidate evals.List) (trials.Assessment, error) {
	return l.recordWith(l.lend, baseline, candidate)
}

// recordSoon is record by way of the deferring lender, if there is one. Only the
// ledger itself may say that the test is over.
func (l *ledger) recordSoon(baseline, candidate evals.List) (trials.Assessment, error) {
	if l.later == nil {
		return l.record(baseline, candidate)
	}
	a, err := l.recordWith(l.later, baseline, candidate)
	if err != nil || len(a.Owed) > 0 {
		return a, err
	}
	return service.Ask(l.lend, l.standing)
}

func (l *ledger) recordWith(lend service.Lender, baseline, candidate evals.List) (trials.Assessment, error) {
	offer := evidence.Offer{
		By: l.by, MadeByLab: true,
		Baseline: evals.Arm{Rows: baseline, Name: run.Baseline}, Candidate: evals.Arm{Rows: candidate, Name: run.Candidate},
	}
	return service.Ask(lend, func(s service.Session) (trials.Assessment, error) {
		if err := l.checkCurrent(s); err != nil {
			return trials.Assessment{}, err
		}
		if _, err := s.RecordRows(l.target, offer); err != nil {
			return trials.Assessment{}, err
		}
		return l.standing(s)
	})
}

func (l *ledger) standing(s service.Session) (trials.Assessment, error) {
	todo, err := s.Todo(l.target, l.by, l.budget)
	return todo.Assessment, err
}

// checkCurrent keeps runs from a test that has taken this one's place.
func (l *ledger) checkCurrent(s service.Session) error {
	c, err := s.Candidate(l.target)
	if err != nil {
		return err
	}
	current, err := c.PlanOf(l.by)
	if err != nil || current.ID == l.plan.PlanID {
		return err
	}
	return fault.Refuse("test-replaced", "%s has started another test of the same edit, which takes the place of this one", l.by).
		WithHint("try one suite, goal or model at a time")
}

func (l *ledger) decide() (service.DecideReply, error) {
	return service.Ask(l.lend, func(s service.Session) (service.DecideReply, error) { return s.Decide(l.target) })
}

// pairCounts returns how many pairs of each case a test has on record.
func pairCounts(a trials.Assessment) map[string]int {
	counts := map[string]int{}
	for _, c := range a.Cases {
		counts[c.ID] = len(c.Pairs) + c.Unscored
	}
	return counts
}

// pairsIn returns how many pairs a test has on record, those with an absent run too.
func pairsIn(a trials.Assessment) (n int) {
	for _, count := range pairCounts(a) {
		n += count
	}
	return n
}

// request asks for the test of these cases.
func (t *Test) request(cases []service.StartCase) (r service.StartRequest, err error) {
	baseline, candidate := t.Runner.Arms[0], t.Runner.Arms[1]
	r = service.StartRequest{
		Skill: t.name, Baseline: cmp.Or(baseline.Digest(), contracts.NoSkill), Candidate: candidate.Digest(),
		Proposer: t.Proposer, Cases: cases, Terms: t.Terms,
	}
	r.Commits, r.Setting = trials.Commits{Baseline: t.Baseline.Commit, Candidate: t.Candidate.Commit}, t.setting()
	if t.BaselineModel != "" {
		r.Upgrade = trials.Upgrade{From: evals.Slug("model", baseline.Model), To: evals.Slug("model", candidate.Model)}
	}
	r.MustKeep = nil
	if len(cases) == 0 { // for a preview, before a Command has named them
		r.Cases = []service.StartCase{{ID: "unknown"}}
		return r, nil
	}
	for _, name := range t.MustKeep {
		id, err := t.caseCalled(name, cases)
		if err != nil {
			return r, err
		}
		r.MustKeep = append(r.MustKeep, id)
	}
	return r, r.Check()
}

// setting identifies what makes a test's runs alike, besides its cases. With another, it is another test.
func (t *Test) setting() contracts.Digest {
	return contracts.DigestOf([]any{t.makers(), t.commandFiles.digest()})
}

// makers says who runs and grades the cases.
func (t *Test) makers() []any {
	makers := []any{t.Command, t.Model, t.BaselineModel, t.Judge.Agent.Name, t.Judge.Model, t.Judge.Command}
	if agent := t.Runner.Agent; agent != nil {
		makers = append(makers, agent.Name, agent.Access, t.Agent.Extra)
	}
	return makers
}

func (t *Test) suiteCases() (cases []service.StartCase) {
	for _, c := range t.Runner.Suite.Cases {
		cases = append(cases, service.StartCase{ID: c.StoredID(), Content: c.Digest})
	}
	return cases
}

// caseCalled returns the stored id of the case that has this id, name or prompt.
func (t *Test) caseCalled(name string, cases []service.StartCase) (string, error) {
	at := slices.IndexFunc(cases, func(c service.StartCase) bool {
		names := []string{c.ID, t.Label(c.ID)}
		if own := t.cases[c.ID]; own != nil {
			names = append(names, own.ID, own.Name, own.Prompt)
		}
		return slices.ContainsFunc(names, func(known string) bool { return known != "" && strings.EqualFold(known, name) })
	})
	if at < 0 {
		return "", fault.Refuse("unknown-case", "no case is called %q", name).In("--must-keep").
			WithHint("give a case's id, such as %s", plain.Quote(cases[0].ID))
	}
	return cases[at].ID, nil
}
