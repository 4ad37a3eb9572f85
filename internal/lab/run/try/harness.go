package try

import (
	"cmp"
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/lab/run/agents"
	"evolve/internal/lab/run/graders"
	"evolve/internal/lab/run/suites"
	"evolve/internal/text/plain"
)

// findHarness finds the agent, and the judge if the suite needs one.
func (t *Test) findHarness() (err error) {
	r := t.Runner
	if t.Agent.Name == "" {
		if t.Agent.Name, err = agents.Find(); err != nil {
			return err
		}
	}
	if t.Agent.Access == "" {
		t.Agent.Access = agents.Write
		if r.Suite.Only(suites.Opened) || r.Suite.Only(suites.Markers) { // no file is graded
			t.Agent.Access = agents.Read
		}
	}
	if r.Agent, err = agents.New(t.Agent); err != nil {
		return err
	}
	if r.Suite.Count(suites.Words) == 0 {
		t.Judge = graders.JudgeOptions{}
		return nil
	}
	if t.Judge.Command == "" && (t.Judge.Agent.Name == "" || t.Judge.Agent.Name == r.Agent.Name) {
		t.Judge.Agent, t.Judge.Model = r.Agent.Options, cmp.Or(t.Judge.Model, t.Model)
	}
	t.Judge.Timeout = t.Timeout
	r.Judge, err = graders.NewJudge(t.Judge, r.Scratch.Dir)
	return err
}

func (t *Test) checkWorthRunning(changed []part) error {
	r := t.Runner
	explain := "`evolve-lab check " + plain.Quote(t.Skill) + "` says why"
	for _, arm := range []struct {
		version         Version
		role, otherwise string
	}{{t.Candidate, "your version", explain}, {t.Baseline, "the baseline", "it is then as good as no skill: test with --against none"}} {
		warning, err := checkUsable(r, arm.version, arm.role, arm.otherwise)
		if err != nil {
			return err
		}
		if warning != "" {
			t.Warnings = append(t.Warnings, warning)
		}
	}
	if len(r.Suite.Unread) > 0 {
		t.Warnings = append(t.Warnings, "these lists in the suite are not read as checks: "+strings.Join(r.Suite.Unread, ", "))
	}
	if t.MaxCost > 0 && (r.Agent.Name == agents.Codex || t.Judge.Agent.Name == agents.Codex) {
		return fault.Refuse("cost-unknown", "codex does not report what a run costs, so --max-cost could not be kept").WithHint("bound the test with --max-runs")
	}
	if err := checkRunnable(r, t.Baseline, t.Candidate); err != nil {
		return err
	}
	if t.BaselineModel != "" || t.Baseline.Snapshot == nil {
		return nil
	}
	return checkSeen(r, changed)
}
