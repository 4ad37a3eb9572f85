// Package seqplan is the rule that rules 2 apply to measured results: a sequential
// test, as the ledger keeps it. Package sequential does the arithmetic; this one
// freezes its terms in a plan, and turns its finding into a decision. It is pure.
//
// Read it in order: request.go, plan.go, progress.go, decide.go, assess.go.
package seqplan

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/schemas"
	"evolve/trials"
	"evolve/trials/sequential"
	"evolve/trials/stats"
)

// A Request asks for a sequential test of a candidate.
type Request struct {
	CandidateID string          `json:"candidate_id"`
	Baseline    trials.Baseline `json:"baseline"`
	Terms
}

// Terms are what the asker chooses. The zero Terms are the defaults.
type Terms struct {
	Goal     trials.Goal  `json:"goal,omitzero"`
	Margin   *stats.Ratio `json:"margin,omitzero"`
	MustKeep []string     `json:"must_keep,omitempty"` // ids of cases in which any fall counts
	// Runner makes the runs. If it is zero, any reviewer independent of the proposer may.
	Runner contracts.Actor `json:"by,omitzero"`
	// Sample, if set, keeps the test as small as a fixed plan with so many cases a
	// phase: twice as many drawn at random, and the baseline's three best.
	Sample int `json:"cases,omitzero"`
	// Repeats, if set, makes every batch hold so many pairs of each case.
	Repeats int `json:"repeats,omitzero"`
	// Setting identifies what else makes the runs alike, such as their harness and
	// judge. With another, the same cases make another test.
	Setting contracts.Digest `json:"setting_sha256,omitzero"`
	trials.Commits
}

func (t Terms) goal() trials.Goal { return cmp.Or(t.Goal, trials.GoalBetter) }

func (t Terms) margin() stats.Ratio {
	if t.Margin == nil {
		return sequential.DefaultMargin
	}
	return *t.Margin
}

// ParseMargin reads a margin in points, as 5 or 5%, or as a share of the full
// score, as 0.05 or 1/20.
func ParseMargin(text string) (stats.Ratio, error) {
	number, percent := strings.CutSuffix(strings.TrimSpace(text), "%")
	margin, err := stats.ParseRatio(strings.TrimSpace(number))
	if percent || margin.Cmp(fullScore) >= 0 {
		margin = margin.Scale(1, 100)
	}
	if err != nil || !validMargin(margin) {
		return margin, errors.New("a margin is from 0 to under 100 points, such as 5 or 0.05")
	}
	return margin, nil
}

var fullScore = stats.NewRatio(1, 1)

func validMargin(margin stats.Ratio) bool { return margin.Sign() >= 0 && margin.Cmp(fullScore) < 0 }

// Check refuses a request that no candidate could be tested under.
func (r Request) Check() error {
	if !validMargin(r.margin()) {
		return fault.Refuse("schema-value", "must be at least 0, and below 1").In("margin")
	}
	if len(r.Baseline.Cases) == 0 {
		return fault.Refuse("no-cases", "a test needs at least one case")
	}
	offered := map[string]bool{}
	for _, c := range r.Baseline.Cases {
		offered[c.ID] = true
	}
	for _, id := range r.MustKeep {
		if !offered[id] {
			return fault.Refuse("unknown-case", "%s must be kept, but is not one of the test's cases", id).In("must_keep")
		}
	}
	return nil
}

// SameTest reports whether two requests ask for the same terms on the same
// cases. The draw, the commits and the runs that the cases came from may differ.
func (r Request) SameTest(other Request) bool { return r.essence() == other.essence() }

func (r Request) essence() string {
	var conditions []contracts.Digest
	for _, c := range r.Baseline.Cases {
		conditions = append(conditions, contracts.DigestOf(c.Test))
	}
	slices.Sort(conditions)
	mustKeep := slices.Compact(slices.Sorted(slices.Values(r.MustKeep)))
	return schemas.Hash([]any{r.CandidateID, r.goal(), r.margin(), mustKeep, r.Runner, r.Sample, r.Repeats, r.Setting, conditions})
}
