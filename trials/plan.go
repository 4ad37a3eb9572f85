package trials

import (
	"errors"
	"strings"

	"evolve/contracts"
	"evolve/trials/stats"
)

// A Plan is what any rule freezes before the first result exists.
type Plan struct {
	ID         string
	Digest     contracts.Digest
	Sequential bool     // it may be looked at after every batch, and has no phases
	Lacks      []string // reason codes; a plan that lacks anything takes no results
	Tests      []Test
	Goal       Goal
	Margin     stats.Ratio // the fall that the goal NoWorse tolerates
	Scope      Scope       // empty under rules 1
	Attempt    int
	Alpha      stats.Ratio // the contract's limit on false acceptance
	Limit      stats.Ratio // the part of it that this attempt may spend
	// Runner makes the runs. If it is zero, anyone independent of the proposer may.
	Runner      contracts.Actor
	Independent bool // whoever makes the runs is independent of the proposer
	Commits     Commits
}

// Ready reports whether the plan was made, and has all the tests that it needs.
func (p Plan) Ready() bool { return p.ID != "" && len(p.Lacks) == 0 }

// ByID returns the plan's tests by their ids.
func (p Plan) ByID() map[string]Test {
	tests := make(map[string]Test, len(p.Tests))
	for _, t := range p.Tests {
		tests[t.ID] = t
	}
	return tests
}

// The statuses of a plan.
const (
	Ready     = "READY"
	Deficient = "NEEDS_EVIDENCE"
)

// Status returns Ready or Deficient, or nothing for the zero Plan.
func (p Plan) Status() string {
	switch {
	case p.Ready():
		return Ready
	case p.ID != "":
		return Deficient
	}
	return ""
}

// Commits are where each version of the skill came from, if anyone said.
type Commits struct {
	Baseline  string `json:"baseline_commit,omitzero"`
	Candidate string `json:"candidate_commit,omitzero"`
}

// A Goal is what a change sets out to show.
type Goal string

// The goals.
const (
	GoalBetter  Goal = "better"
	GoalNoWorse Goal = "no-worse"
)

// ParseGoal reads a goal in any letter case, with - or _.
func ParseGoal(text string) (Goal, error) {
	goal := Goal(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(text)), "_", "-"))
	if goal != GoalBetter && goal != GoalNoWorse {
		return "", errors.New("a goal is better or no-worse")
	}
	return goal, nil
}

// A Scope says whether the change could have been made to suit a plan's cases.
type Scope string

// The scopes.
const (
	Seen   Scope = "seen"   // the ledger may have met some of the cases before
	Unseen Scope = "unseen" // it had met none before this reviewer's test
)

// A Baseline is the cases that a plan is to be made from, with what earlier runs
// of the unchanged skill say of them.
type Baseline struct {
	Seed  string         `json:"seed"`
	Cases []BaselineCase `json:"cases"`
}

// A BaselineCase is a Test with how the baseline did on it.
type BaselineCase struct {
	Test
	Mean stats.Ratio `json:"mean"`
	Runs int         `json:"runs,omitzero"` // behind the mean; with none, a sequential test ignores it
	Rows []string    `json:"rows"`          // digests that tell its rows, which are never to be used as results
}

// Lot returns the test's place in the draw that the seed fixes.
func (b Baseline) Lot(t Test) contracts.Digest {
	return contracts.DigestOf([]string{"evolve/draw/v1", b.Seed, t.ID, t.ModelFamily, t.Runtime})
}
